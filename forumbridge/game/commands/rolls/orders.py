"""A roll as it is asked for, and its terms: the order, checked and completed from the sheets."""

from dataclasses import replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.rolls import order_checks, weapons
from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.fight import states_in
from forumbridge.game.text.folding import tidy
from forumbridge.game.text.vocabulary import label_of
from rules.rulebook import Check, Rulebook
from rules.sheet import stat_named
from storage.dice.roll_terms import Purpose, Target, Terms, difficulty_named
from storage.sheets.characters import Character

_NO_ONE = Target(0, "", 0)


def order_of(terms: Terms) -> RollOrder:
    """The order that gave these terms, for a correction to start from.

    It leaves unsaid what follows from the skill, so that another skill brings its own.
    """
    usual = terms.rulebook.check_for(terms.skill).key, terms.ability and terms.ability.attribute
    order = RollOrder(
        terms.skill,
        terms.character_id,
        terms.character if terms.character_id is None else "",
        terms.rank if terms.rank_given else None,
        terms.difficulty,
        terms.bonus,
        terms.modifier,
        terms.target_id,
        terms.damage,
        terms.raw,
        terms.note,
        terms.secret,
        check=None if terms.skill and terms.check_key == usual[0] else terms.check_key,
        attribute=None if terms.attribute == usual[1] else terms.attribute,
        threshold=terms.given_threshold,
        purpose=terms.purpose,
        dice=terms.dice,
        damage_dice=terms.damage_dice,
        more_target_ids=tuple(target.id for target in terms.more_targets),
        item=terms.item_key,
    )
    return weapons.unarmed(order, terms.rulebook)


def check_of(order: RollOrder, rulebook: Rulebook) -> Check | None:
    if order.purpose is not Purpose.CHECK:
        return None
    return rulebook.checks[order.check] if order.check else rulebook.check_for(order.skill)


def without_unused(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Less the difficulty and the modifiers that its check would not use."""
    check = check_of(order, rulebook)
    used = check.uses(order.threshold is not None) if check else ()
    return replace(
        order,
        rank=order.rank if "rank" in used else None,
        difficulty=order.difficulty if "difficulty" in used else None,
        bonus=order.bonus if "bonus" in used else 0,
        modifier=order.modifier if "mod" in used else 0,
    )


def terms_of(context: CommandContext, order: RollOrder, rulebook: Rulebook | None = None) -> Terms:
    """From the sheets as they are now. A correction gives the rulebook of its roll."""
    rulebook = rulebook or context.rulebook
    order = weapons.armed(order, rulebook)
    order_checks.check_values(order, rulebook)
    check = check_of(order, rulebook)
    order_checks.check_fit(order, check, rulebook)
    used = check.uses(order.threshold is not None) if check else frozenset()
    ability = rulebook.abilities.get(order.skill or "")
    roller = None if order.character_id is None else context.character(order.character_id)
    ids = [id_ for id_ in (order.target_id, *order.more_target_ids) if id_ is not None]
    targets = [Target(c.id, c.name, c.sheet.ac) for c in map(context.character, ids)]
    first, *others = targets or [_NO_ONE]
    difficulty = order.difficulty or rulebook.default_difficulty
    terms = Terms(
        character_id=order.character_id,
        character=roller.name if roller else tidy(order.name),
        skill=stat_named(ability.key) if ability else None,
        rank=_rank(order, roller),
        rank_given=order.rank is not None,
        difficulty=difficulty_named(difficulty) if "difficulty" in used else None,
        bonus=order.bonus,
        penalty=roller.sheet.under(rulebook).penalty if roller and "wound" in used else 0,
        modifier=order.modifier,
        target_id=order.target_id,
        target=first.name,
        target_ac=first.ac if rulebook.armour else 0,
        damage=order.damage,
        raw=order.raw,
        note=tidy(order.note),
        secret=order.secret,
        rulebook=rulebook,
        check_key=check.key if check else None,
        purpose=order.purpose,
        dice=order.dice,
        attribute=order.attribute or (ability.attribute if ability else None),
        given_threshold=order.threshold,
        damage_dice=order.damage_dice,
        more_targets=tuple(others),
        item_key=order.item,
        states=_states(context, order) if "mod" in used else (),
    )
    return replace(terms, values=_values(context, terms, roller, used))


def _states(context: CommandContext, order: RollOrder) -> tuple[tuple[str, int], ...]:
    topic_id = context.origin.topic_id if order.topic_id is None else order.topic_id
    if topic_id is None or order.character_id is None:
        return ()
    states = states_in(context.db, topic_id, order.character_id)
    return tuple((state.name, state.modifier) for state in states if state.modifier)


def _rank(order: RollOrder, roller: Character | None) -> int:
    if roller is None or order.skill is None:
        return order.rank or 0
    if order.rank is None:
        return roller.sheet[order.skill]
    # The GM may give a topic's NPC a skill that its declaration left out.
    if roller.topic_id is None or roller.sheet[order.skill]:
        raise has_a_sheet(roller.name)
    return order.rank


def has_a_sheet(name: str) -> GameError:
    return refusal(
        "{name} a déjà son rang sur sa fiche : « rang » est pour un nom sans fiche.",
        "{name}'s rank is on the sheet already: “rank” is for a name with no sheet.",
        name=name,
    ).about("rank", fix="")


def _values(
    context: CommandContext, terms: Terms, roller: Character | None, used: frozenset[str]
) -> tuple[tuple[str, int], ...]:
    """Those of the roller's sheet that the roll reads. With no sheet, it may read none."""
    rulebook, ability, check = terms.rulebook, terms.ability, terms.check
    parts = (terms.expression, terms.weapon, ability and terms.targets and ability.heals)
    names = used.union(*(part.names for part in parts if part))
    wanted = {name for name in names if rulebook.is_on_sheets(name)}
    if roller is None:
        _check_needs_no_sheet(terms, wanted, "rank" in names)
        values = {}
    else:
        # The armour's ``ac`` is read when the blow falls.
        wanted |= set(ability.armour.names) - {"ac"} if ability and ability.armour else set()
        wanted |= {terms.attribute} if terms.attribute else set()
        values = roller.sheet.under(rulebook).names(filter(rulebook.is_on_sheets, wanted))
    if check and "tie_succeeds" in (*check.dice.names, *getattr(check.threshold, "names", ())):
        values["tie_succeeds"] = int(context.game.house_rules.tie_succeeds)
    return tuple(sorted(values.items()))


def _check_needs_no_sheet(terms: Terms, sheet_names: set[str], uses_rank: bool) -> None:
    is_named = bool(terms.character)
    if (uses_rank and not terms.rank_given) or (terms.rank_given and not is_named):
        raise refusal(
            "Choisissez un personnage, ou donnez un nom et un rang.",
            "Choose a character, or give a name and a rank.",
        ).about("rank" if is_named else "character_id")
    if sheet_names:
        raise refusal(
            "Ces dés lisent {stat} sur la fiche de qui les lance : écrivez le nombre, ou "
            "faites-les lancer par un personnage qui a une fiche.",
            "These dice read {stat} on their roller's sheet: write the number, or have a character "
            "with a sheet roll them.",
            stat=label_of(min(sheet_names), terms.rulebook),
        )
