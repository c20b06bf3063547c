"""A roll as the GM asks for it, and its terms once it is checked and completed from the sheets."""

from dataclasses import dataclass, replace

from forumbridge.folding import tidy
from forumbridge.game import limits
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.fight_state import states_in
from forumbridge.game.vocabulary import bonus_label, label_of, lacks
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, phrase
from rules import checks
from rules.rulebook import Check, Rulebook
from storage.characters import Character
from storage.roll_terms import Purpose, Target, Terms


@dataclass(frozen=True)
class RollOrder:
    """By ``character_id``, by a ``name`` with no sheet, or by nobody.

    Skills, checks and the like are given by their keys. What is None follows from the rulebook.
    """

    skill: str | None = None  # or the attribute that is rolled
    character_id: int | None = None
    name: str = ""
    rank: int | None = None
    difficulty: str | None = None
    bonus: int = 0
    modifier: int = 0
    target_id: int | None = None
    damage: int | None = None
    raw: bool = False
    note: str = ""
    secret: bool = False
    check: str | None = None
    attribute: str | None = None  # beside the skill
    threshold: int | None = None  # the final one
    purpose: Purpose = Purpose.CHECK
    dice: str = ""  # for any purpose but a check
    damage_dice: str = ""  # in the place of ``damage``
    more_target_ids: tuple[int, ...] = ()
    item: str | None = None
    topic_id: int | None = None  # whose named states count; by default, where it is made
    label: str = ""  # what is rolled, where the game has no such skill
    goal: str = ""  # how the total of free dice is compared with the threshold, such as ">="
    apart: int | None = None  # the topic apart whose gauges count; by default, where it is made

    @property
    def has_damage(self) -> bool:
        return self.damage is not None or bool(self.damage_dice)


def armed(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Give the order its item's damage, unless it has its own or nobody to wound."""
    item, ability = rulebook.items.get(order.item or ""), rulebook.abilities.get(order.skill or "")
    if item is None or item.damage is None or order.has_damage or order.target_id is None:
        return order
    if ability and ability.heals:
        return order
    if item.damage.text.isdigit():
        return replace(order, damage=int(item.damage.text), raw=True)
    return replace(order, damage_dice=item.damage.text, raw=True)


def unarmed(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Take away the damage that the order's item gave it, so that another item brings its own."""
    bare = replace(order, damage=None, damage_dice="", raw=False)
    return bare if armed(bare, rulebook) == order else order


_NO_ONE = Target(0, "", 0)


def order_of(terms: Terms) -> RollOrder:
    """Return the order that gave these terms, for a correction to start from.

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
        label=terms.label,
        goal=terms.goal,
        apart=terms.apart,
    )
    return unarmed(order, terms.rulebook)


def check_of(order: RollOrder, rulebook: Rulebook) -> Check | None:
    if order.purpose is not Purpose.CHECK:
        return None
    return rulebook.checks[order.check] if order.check else rulebook.check_for(order.skill)


def without_unused(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Drop the difficulty and the modifiers that the order's check would not use."""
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
    """Complete an order from the sheets as they are now.

    A correction gives the rulebook of its roll.
    """
    rulebook = rulebook or context.rulebook
    order = armed(order, rulebook)
    check_values(order, rulebook)
    check = check_of(order, rulebook)
    check_fit(order, check, rulebook)
    used = check.uses(order.threshold is not None) if check else frozenset()
    ability = rulebook.abilities.get(order.skill or "")
    apart = context.apart if order.apart is None else order.apart
    roller = context.stored(order.character_id).seen_from(apart) if order.character_id else None
    ids = [x for x in dict.fromkeys((order.target_id, *order.more_target_ids)) if x is not None]
    targets = [Target(c.id, c.name, c.sheet.ac) for c in map(context.character, ids)]
    first, *others = targets or [_NO_ONE]
    difficulty = order.difficulty or rulebook.default_difficulty
    terms = Terms(
        character_id=order.character_id,
        character=roller.name if roller else tidy(order.name),
        skill=ability.key if ability else None,
        rank=_rank(order, roller),
        rank_given=order.rank is not None,
        difficulty=difficulty if "difficulty" in used else None,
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
        label="" if ability else tidy(order.label),
        goal=order.goal,
        apart=apart,
        states=_states(context, order) if "mod" in used else (),
    )
    if terms.secret and terms.cost:
        raise refusal("A secret roll has no cost: the sheet would give it away.").about(
            "secret", fix=""
        )
    values = _values(context, terms, roller, used)
    return replace(terms, values=values) if values else terms


def _states(context: CommandContext, order: RollOrder) -> tuple[tuple[str, int], ...]:
    topic_id = context.origin.topic_id if order.topic_id is None else order.topic_id
    if topic_id is None or order.character_id is None:
        return ()
    states = states_in(context.db, topic_id, order.character_id)
    return tuple((state.name, state.modifier) for state in states if state.modifier)


def _rank(order: RollOrder, roller: Character | None) -> int:
    if roller is None or order.skill is None:
        return order.rank or 0
    if order.rank is None and not roller.sheet.has(order.skill):
        raise lacks(roller, order.skill)
    if order.rank is None:
        return roller.sheet[order.skill]
    # The GM may give a topic's NPC a skill that its declaration left out.
    if roller.topic_id is None or roller.sheet[order.skill]:
        raise has_a_sheet(roller.name)
    return order.rank


def has_a_sheet(name: str) -> GameError:
    return refusal(
        "{name}'s rank is on the sheet already: “rank” is for a name with no sheet.", name=name
    ).about("rank", fix="")


def _values(
    context: CommandContext, terms: Terms, roller: Character | None, used: frozenset[str]
) -> tuple[tuple[str, int], ...]:
    """Copy the values that the roll reads from its roller's sheet.

    With no sheet, it may read none.
    """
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
        raise refusal("Choose a character, or give a name and a rank.").about(
            "rank" if is_named else "character_id"
        )
    if sheet_names:
        raise refusal(
            "These dice read {stat} on their roller's sheet: write the number, or have a character "
            "with a sheet roll them.",
            stat=label_of(min(sheet_names), terms.rulebook),
        )


_MOST = limits.MAX_AMOUNT
_AS_IN_A_TAG = {
    "skill": phrase("skill"),
    "item": phrase("item"),
    "attribute": phrase("attribute"),
    "rank": phrase("rank"),
    "difficulty": phrase("difficulty"),
    "modifier": phrase("mod"),
    "threshold": phrase("threshold"),
    "damage": phrase("damage"),
    "target_id": phrase("on"),
}


def check_values(order: RollOrder, rulebook: Rulebook) -> None:
    for field, known in (
        ("skill", rulebook.abilities),
        ("attribute", rulebook.attributes),
        ("check", rulebook.checks),
        ("item", rulebook.items),
        ("difficulty", rulebook.difficulties),
    ):
        if (key := getattr(order, field)) is not None and key not in known:
            error = refusal("This game has no “{key}”.", key=key)
            raise error.about(field)
    most_bonus = rulebook.bonus.max if rulebook.bonus else 0
    least_rank, most_rank = limits.stat_range(order.skill, rulebook) if order.skill else (0, _MOST)
    for field, low, high, label in (
        ("bonus", 0, most_bonus, capitalised(bonus_label(rulebook))),
        ("modifier", -_MOST, _MOST, phrase("Modifier")),
        ("rank", least_rank, most_rank, phrase("Rank")),
        ("threshold", -_MOST, _MOST, phrase("Threshold")),
        ("damage", 0, _MOST, phrase("Damage")),
    ):
        limits.check_range(getattr(order, field) or 0, low, high, label, field)
    limits.check_length(order.name, limits.MAX_NAME_LENGTH, "name")
    limits.check_length(order.label, limits.MAX_NAME_LENGTH, "label")
    limits.check_length(order.note, limits.MAX_TAG_LENGTH, "note")


def check_fit(order: RollOrder, check: Check | None, rulebook: Rulebook) -> None:
    if check:
        _check_skill(order, check, rulebook)
    _check_all_is_used(order, check, rulebook)
    _check_target(order, rulebook)


def _check_skill(order: RollOrder, check: Check, rulebook: Rulebook) -> None:
    ability = rulebook.abilities.get(order.skill or "")
    if ability and ability.check is None:
        raise refusal("{name} cannot be rolled: name a skill.", name=ability.name).about("skill")
    if ability is None and order.rank is None and "rank" in check.uses(order.threshold is not None):
        raise refusal("The tag lacks the skill.").about("skill")
    if order.threshold is None and check.needs_threshold:
        raise refusal(
            "The check “{check}” needs its threshold, such as “threshold 10”.", check=check.name
        ).about("threshold")


def _check_all_is_used(order: RollOrder, check: Check | None, rulebook: Rulebook) -> None:
    used = check.uses(order.threshold is not None) if check else frozenset()
    ability = rulebook.abilities.get(order.skill or "")
    takes_skill = check and ability and ("rank" in check.uses() or ability.check == check.key)
    rows = check.outcomes if check else ()
    takes_weapon = any(row.takes_weapon and row.gauge in rulebook.gauges for row in rows)
    takes_target = order.purpose not in (Purpose.FREE, Purpose.INITIATIVE)
    takes_threshold = order.goal or (check and check.reads_threshold)
    for field, is_given, is_used in (
        ("skill", ability, takes_skill),
        ("item", order.item, check or order.purpose is Purpose.CARE),
        ("attribute", order.attribute, "attribute" in used),
        ("rank", order.rank is not None, "rank" in used),
        ("difficulty", order.difficulty, "difficulty" in used),
        ("bonus", order.bonus, "bonus" in used),
        ("modifier", order.modifier, "mod" in used),
        ("threshold", order.threshold is not None, takes_threshold),
        ("damage", order.has_damage, takes_weapon),
        ("target_id", order.target_id is not None, takes_target),
    ):
        if is_given and not is_used:
            label = _AS_IN_A_TAG.get(field) or bonus_label(rulebook)
            raise GameError(_unused(label, check, order.threshold is not None), field, "")


def _unused(label: Text, check: Check | None, with_threshold: bool) -> Text:
    if check is None:
        where = phrase("for free dice")
    elif with_threshold and check.reads_threshold and check.threshold:
        where = phrase("with “threshold”, which is final")
    else:
        where = phrase("in the check “{name}”", name=as_text(check.name))
    return phrase("“{label}” would not count {where}: take it out.", label=label, where=where)


def _check_target(order: RollOrder, rulebook: Rulebook) -> None:
    ability = rulebook.abilities.get(order.skill or "")
    if order.secret and order.target_id is not None:
        raise refusal("A secret roll takes no target: its effect would give it away.").about(
            "secret", fix=""
        )
    item = rulebook.items.get(order.item or "")
    if order.secret and item and item.consumed and order.character_id is not None:
        raise refusal("A secret roll spends no item: the inventory would give it away.").about(
            "secret"
        )
    if order.has_damage and order.target_id is None:
        raise refusal("Damage needs a target: add “on” and its name.").about("damage", fix="")
    if order.has_damage and ability and ability.heals:
        raise refusal("{skill} heals, and deals no damage.", skill=ability.name).about(
            "damage", fix=""
        )
    if order.raw and not order.has_damage and order.purpose is not Purpose.DAMAGE:
        raise refusal("“raw” needs damage: raw 12.").about("raw", fix="")


def rolls_under(rulebook: Rulebook) -> bool:
    """Tell whether this game's first check succeeds more often as its threshold rises."""
    check, names = rulebook.first_check, {"tie_succeeds": 0}
    low, high = (checks.odds(check, names, threshold).success for threshold in (2, 12))
    return high > low
