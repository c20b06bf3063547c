"""Making a roll."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Rolled, RollPlanned
from forumbridge.game.commands.rolls import effects, orders
from forumbridge.game.commands.rolls.roll_order import RollOrder as RollOrder
from forumbridge.game.commands.writer import LedgerWriter
from forumbridge.game.game import Game
from forumbridge.game.names.roster import Roster
from rules import checks
from rules.checks import CheckOdds, Judged
from rules.dice.expressions import Expression, Names
from rules.dice.throwing import Die, FaceOf, keeping, throw
from rules.rulebook import Check
from storage import gauge_steps, rolls
from storage.ledger import CommandKind
from storage.roll_terms import Purpose
from storage.rolls import Event, Terms, Version

# Added to the group of an outcome's own dice, so that none is taken for one of the weapon's.
_OUTCOME_GROUP = 100


def checked_terms(context: CommandContext, order: RollOrder) -> Terms:
    for character_id in (order.character_id, order.target_id, *order.more_target_ids):
        if character_id is not None:
            context.in_play(character_id)
    terms = orders.terms_of(context, order)
    if order.character_id is None and terms.rank_given and Roster(context.db).find(order.name):
        raise orders.has_a_sheet(terms.character)
    return terms


def plan(context: CommandContext, order: RollOrder) -> RollPlanned:
    terms = checked_terms(context, order)
    if terms.check is None:
        return RollPlanned(terms, 0)
    odds = _odds(terms.check, tuple(_names(context.game, terms).items()), terms.threshold)
    return RollPlanned(terms, checks.percent(odds.success), odds)


@lru_cache(maxsize=256)
def _odds(check: Check, names: tuple[tuple[str, int], ...], threshold: int | None) -> CheckOdds:
    return checks.odds(check, dict(names), threshold)


def _names(game: Game, terms: Terms) -> dict[str, int]:
    return {"tie_succeeds": int(game.house_rules.tie_succeeds), **terms.names}


def is_unconscious(context: CommandContext, character_id: int | None) -> bool:
    return character_id is not None and context.character(character_id).sheet.is_down


def cast(game: Game, key: str, place: int, version: Version, earlier: Sequence[Version]) -> Version:
    """This version with the dice that its terms call for. Those of ``earlier`` ones stay."""
    terms, names = version.terms, _names(game, version.terms)
    own = keeping((die for each in earlier for die in each.judged.dice), game.faces(key, place))
    thrown = throw(terms.expression, names, own)
    if terms.check is None:
        amount = None if terms.purpose is Purpose.FREE else max(0, thrown.total)
        judged = Judged(thrown.dice, thrown.die, thrown.total)
        return replace(version, outcome=None, judged=judged, effect_dice=(), amount=amount)
    version = replace(version, judged=checks.judge(terms.check, names, terms.threshold, thrown))
    cast_before = (die for each in earlier for die in each.effect_dice)
    face_of = keeping(cast_before, game.faces(key, place, "effect"))
    dice, amount = _effect(version, names | version.judged.names, face_of)
    outcome = version.row.result if version.row else None
    return replace(version, outcome=outcome, effect_dice=dice, amount=amount)


def _effect(version: Version, names: Names, face_of: FaceOf) -> tuple[tuple[Die, ...], int | None]:
    """The dice and the amount of its care or its damage, if it has any."""
    terms, row = version.terms, version.row
    if row is None or row.gauge not in terms.rulebook.gauges:
        return (), None
    if terms.ability and terms.ability.heals:
        if not (row.succeeds and terms.targets):
            return (), None
        return _amount(terms.ability.heals, names, face_of)
    weapon = terms.weapon if row.takes_weapon else None
    dice, amount = _amount(weapon, names, face_of) if weapon else ((), 0)
    if row.damage:
        more, amount = _amount(row.damage, {**names, "weapon": amount}, face_of, _OUTCOME_GROUP)
        dice += more
    return dice, amount if weapon or dice or amount else None


def _amount(
    expression: Expression, names: Names, face_of: FaceOf, first_group: int = 0
) -> tuple[tuple[Die, ...], int]:
    thrown = throw(expression, names, face_of, first_group)
    return thrown.dice, max(0, thrown.total)


def roll(context: CommandContext, terms: Terms, key: str, place: int) -> Rolled:
    version = Version(context.origin, Event.ROLLED, "", terms, None, False, hidden=terms.secret)
    version = cast(context.game, key, place, version, ())
    made = rolls.add(context.db, key, place, version.judged.die, version)
    causes = effects.causes_of(made)
    for cause in causes:
        gauge_steps.add_moment(context.db, cause, None)
    if not terms.targets or version.amount is None:
        return Rolled((), made)
    due = effects.effects_due(context.db, key)
    writer = LedgerWriter(context, CommandKind.ROLL, terms.note, roll_number=made.number)
    return Rolled(tuple(effects.apply(writer, due[c], c) for c in causes if c in due), made)
