"""Making a roll."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Contested, Result, Rolled, RollPlanned, RollSkipped
from forumbridge.game.commands.rolls import effects, orders, weapons
from forumbridge.game.commands.rolls.contests import contests_of, prevails
from forumbridge.game.commands.rolls.roll_order import RollOrder as RollOrder
from forumbridge.game.commands.things.inventory import check_holds
from forumbridge.game.commands.writer import LedgerWriter
from forumbridge.game.game import Game
from forumbridge.game.names.roster import Roster
from rules import checks
from rules.checks import CheckOdds, Judged
from rules.dice.expressions import Expression, Names
from rules.dice.throwing import Die, FaceOf, keeping, throw
from rules.rulebook import HP, Check
from storage.dice import rolls
from storage.dice.roll_terms import Opposer, Purpose, Terms
from storage.dice.rolls import Event, Roll, Version
from storage.sheets import gauge_steps
from storage.sheets.ledger import CommandKind

# Added to the group of an outcome's own dice, so that none is taken for one of the weapon's.
_OUTCOME_GROUP = 100


def checked_terms(context: CommandContext, order: RollOrder) -> Terms:
    for character_id in (order.character_id, order.target_id, *order.more_target_ids):
        if character_id is not None:
            context.in_play(character_id)
    terms = orders.terms_of(context, order)
    if order.character_id is None and terms.rank_given and Roster(context.db).find(order.name):
        raise orders.has_a_sheet(terms.character)
    if terms.item and order.character_id is not None:
        check_holds(context.character(order.character_id), terms.item)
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
        has_amount = terms.purpose in (Purpose.DAMAGE, Purpose.CARE)
        amount = max(0, thrown.total) if has_amount else None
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
    if row is None or terms.defends or row.gauge not in terms.rulebook.gauges:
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


def _record(context: CommandContext, terms: Terms, key: str, place: int) -> Roll:
    version = Version(context.origin, Event.ROLLED, "", terms, None, False, hidden=terms.secret)
    version = cast(context.game, key, place, version, ())
    made = rolls.add(context.db, key, place, version.judged.die, version)
    for cause in effects.causes_of(made):
        gauge_steps.add_moment(context.db, cause, None)
    return made


def _take_effect(context: CommandContext, made: Roll) -> Rolled:
    terms = made.present.terms
    writer = LedgerWriter(context, CommandKind.ROLL, terms.note, roll_number=made.number)
    spent = weapons.settle(writer, made)
    if not terms.targets or made.present.amount is None:
        return Rolled((), made, spent)
    due = effects.effects_due(context.db, made.key)
    moved = [effects.apply(writer, due[c], c) for c in effects.causes_of(made) if c in due]
    if terms.more_targets and terms.check:
        # An area says nothing of those who were down already.
        moved = [each for each in moved if each.moved or not each.before.sheet.is_down]
    return Rolled(tuple(moved), made, spent)


def roll(context: CommandContext, terms: Terms, key: str, place: int) -> Rolled:
    return _take_effect(context, _record(context, terms, key, place))


def oppose(
    context: CommandContext, terms: Terms, key: str, place: int, defences: Mapping[int, Terms]
) -> list[Result]:
    """``defences`` are by place. Every side rolls before anything takes effect."""
    opposers = tuple(Opposer(each.character_id or 0, at) for at, each in defences.items())
    attack = _record(context, replace(terms, opposers=opposers), key, place)
    made, answers = [attack], list[Result]()
    for at, defence in defences.items():
        if not is_unconscious(context, defence.character_id):
            made.append(_record(context, replace(defence, defends=True), key, at))
            answers.append(Rolled((), made[-1]))
        elif len(defences) == 1 and not terms.secret:
            answers.append(RollSkipped(defence.character, context.rulebook.gauges[HP].name))
    rolled = _take_effect(context, attack)
    beaten = not any(prevails(attack, made, opposer.id) for opposer in opposers)
    first = replace(rolled, effects=())
    if beaten and not terms.secret:
        # Its damage is stored for the day of a correction, and not told.
        untold = replace(attack, versions=(replace(attack.present, amount=None),))
        first = replace(first, roll=untold, beaten=True)
    return [first, *answers, Contested(rolled.effects, contests_of(attack, made))]
