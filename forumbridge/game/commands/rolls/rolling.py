"""Making a roll."""

from dataclasses import dataclass

from forumbridge.game import limits
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Rolled, RollPlanned
from forumbridge.game.commands.rolls import effects
from forumbridge.game.commands.writer import LedgerWriter
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.names.roster import Roster
from forumbridge.game.text.folding import tidy
from forumbridge.language import Text
from rules.roll import MAX_BONUS, Difficulty, outcome, success_percent
from rules.sheet import Tally
from rules.skills import MAX_RANK, Skill
from storage import gauge_steps, rolls
from storage.characters import Character
from storage.ledger import CommandKind
from storage.rolls import Event, Terms, Version


@dataclass(frozen=True)
class RollOrder:
    """A roll as the GM asks for it: by ``character_id``, or by ``name`` and ``rank``."""

    skill: Skill
    character_id: int | None = None
    name: str = ""
    rank: int | None = None
    difficulty: Difficulty = Difficulty.MEDIUM
    bonus: int = 0
    modifier: int = 0
    target_id: int | None = None
    damage: int | None = None
    raw: bool = False
    note: str = ""
    secret: bool = False


def order_of(terms: Terms) -> RollOrder:
    """The order that gave these terms, for a correction to start from."""
    return RollOrder(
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
    )


def _check_numbers(order: RollOrder) -> None:
    limits.check_range(order.bonus, 0, MAX_BONUS, Text("Bonus RP", "RP bonus"), "bonus")
    modifier = Text("Modificateur", "Modifier")
    limits.check_range(order.modifier, -limits.MAX_AMOUNT, limits.MAX_AMOUNT, modifier, "modifier")
    limits.check_range(order.rank or 0, 0, MAX_RANK, Text("Rang", "Rank"), "rank")
    limits.check_range(order.damage or 0, 0, limits.MAX_AMOUNT, Text("Dégâts", "Damage"), "damage")
    limits.check_length(order.name, limits.MAX_NAME_LENGTH, "name")
    limits.check_length(order.note, limits.MAX_TAG_LENGTH, "note")


def _check_target(order: RollOrder) -> None:
    if order.secret and order.target_id is not None:
        raise refusal(
            "Un jet secret n'a pas de cible : son effet le trahirait.",
            "A secret roll takes no target: its effect would give it away.",
        ).about("secret", fix="")
    if order.damage is not None and order.target_id is None:
        raise refusal(
            "Des dégâts demandent une cible : ajoutez « sur » et son nom.",
            "Damage needs a target: add “on” and its name.",
        ).about("damage", fix="")
    if order.damage is not None and order.skill is Skill.FIRST_AID:
        raise refusal(
            "Les premiers secours ne font pas de dégâts.", "First aid deals no damage."
        ).about("damage", fix="")
    if order.raw and order.damage is None:
        raise refusal(
            "« brut » demande des dégâts : brut 12.", "“raw” needs damage: raw 12."
        ).about("raw", fix="")


def _rank(order: RollOrder, roller: Character | None) -> int:
    if roller is None:
        if order.rank is None or not tidy(order.name):
            raise refusal(
                "Choisissez un personnage, ou donnez un nom et un rang.",
                "Choose a character, or give a name and a rank.",
            ).about("rank" if tidy(order.name) else "character_id")
        return order.rank
    if order.rank is None:
        return roller.sheet[order.skill]
    # The GM may give a topic's NPC a skill that its declaration left out.
    if roller.topic_id is None or roller.sheet[order.skill]:
        raise _has_a_sheet(roller.name)
    return order.rank


def _has_a_sheet(name: str) -> GameError:
    return refusal(
        "{name} a déjà son rang sur sa fiche : « rang » est pour un nom sans fiche.",
        "{name}'s rank is on the sheet already: “rank” is for a name with no sheet.",
        name=name,
    ).about("rank", fix="")


def terms_of(context: CommandContext, order: RollOrder) -> Terms:
    """The order, checked and completed from the sheets as they are now."""
    _check_numbers(order)
    _check_target(order)
    roller = None if order.character_id is None else context.character(order.character_id)
    target = None if order.target_id is None else context.character(order.target_id)
    return Terms(
        character_id=order.character_id,
        character=roller.name if roller else tidy(order.name),
        skill=order.skill,
        rank=_rank(order, roller),
        rank_given=order.rank is not None,
        difficulty=order.difficulty,
        bonus=order.bonus,
        penalty=roller.sheet.penalty if roller else 0,
        modifier=order.modifier,
        target_id=order.target_id,
        target=target.name if target else "",
        target_ac=target.sheet[Tally.AC] if target else 0,
        damage=order.damage,
        raw=order.raw,
        note=tidy(order.note),
        secret=order.secret,
    )


def plan(context: CommandContext, order: RollOrder) -> RollPlanned:
    for character_id in (order.character_id, order.target_id):
        if character_id is not None:
            context.in_play(character_id)
    terms = terms_of(context, order)
    if order.character_id is None and Roster(context.db).find(order.name):
        raise _has_a_sheet(terms.character)
    return RollPlanned(terms, success_percent(terms.threshold, context.game.house_rules))


def is_unconscious(context: CommandContext, character_id: int | None) -> bool:
    return character_id is not None and context.character(character_id).sheet.hp == 0


def roll(context: CommandContext, terms: Terms, key: str, place: int) -> Rolled:
    die = context.game.dice(key, place)
    result = outcome(die, terms.threshold, context.game.house_rules)
    version = Version(context.origin, Event.ROLLED, "", terms, result, False, hidden=terms.secret)
    made = rolls.add(context.db, key, place, die, version)
    cause = effects.cause_of(made)
    gauge_steps.add_moment(context.db, cause, None)
    hits = terms.target_id is not None and result.succeeded
    effect = effects.effects_due(context.db, key).get(cause) if hits else None
    if effect is None:
        return Rolled((), made)
    writer = LedgerWriter(context, CommandKind.ROLL, terms.note, roll_number=made.number)
    return Rolled((effects.apply(writer, effect, cause),), made)
