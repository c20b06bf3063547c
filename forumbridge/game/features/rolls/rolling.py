"""Making a roll, or giving its odds."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from forumbridge.game.context import CommandContext
from forumbridge.game.features import gauges
from forumbridge.game.features.gauges import WithEffects, effect_lines, gauge_changes_in
from forumbridge.game.features.inventory import check_holds
from forumbridge.game.features.rolls import effects, orders, spending, wording
from forumbridge.game.features.rolls.contests import (
    Contest,
    contest_figures,
    contest_lines,
    contests_of,
    prevails,
)
from forumbridge.game.features.rolls.effects import guarded_armour, takes_effect
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.features.rolls.spending import ItemSpent, spending_lines
from forumbridge.game.features.rolls.wording import (
    attempt_text,
    odds_by_outcome,
    roll_figures,
    roll_lines,
    roll_title,
    threshold_breakdown,
    unconscious,
)
from forumbridge.game.game import Game
from forumbridge.game.names.roster import Roster
from forumbridge.game.results import (
    Lines,
    Part,
    Result,
    heading,
    quiet,
    remark,
    small,
    strong,
    verdict,
)
from forumbridge.game.vocabulary import name_of
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, joined, labelled, phrase, signed
from rules import checks
from rules.checks import CheckOdds, Judged
from rules.dice.expressions import Expression, Names
from rules.dice.throwing import Die, FaceOf, keeping, throw
from rules.rulebook import HP, Check, Outcome
from rules.sheet import Tally
from storage import gauge_steps, rolls
from storage.ledger import CommandKind
from storage.origins import Source
from storage.roll_terms import Opposer, Purpose, Terms
from storage.rolls import Event, Roll, Version


@dataclass(frozen=True)
class Rolled(WithEffects):
    roll: Roll
    items: tuple[ItemSpent, ...] = ()
    beaten: bool = False  # an opposed roll that prevails over nobody

    @property
    def is_a_row(self) -> bool:
        return self.roll.present.terms.purpose is Purpose.INITIATIVE

    def lines(self) -> Lines:
        roll = self.roll
        lines = roll_lines(roll, roll_title(roll.number)) + effect_lines(self.effects)
        lines += spending_lines(self.items)
        return [*lines, [_guard(roll.present.terms)]] if raises_armour(self) else lines

    def compact_lines(self) -> tuple[Lines, Lines]:
        roll, version, terms = self.roll, self.roll.present, self.roll.present.terms
        if version.hidden:
            return self.lines(), []
        effects = effect_lines(replace(change, armour=None) for change in self.effects)
        # An item says which skill is rolled.
        what = as_text(terms.item.name) if terms.item else wording.what_is_rolled(terms)
        if terms.targets and not any(not change.is_a_cost for change in self.effects):
            what = joined(" ", [what, wording.targets_of(terms)])
        title = [*heading(terms.character), " · ", what] if terms.character else heading(what)
        number = phrase("no.\N{NO-BREAK SPACE}{n}", n=str(roll.number))
        amount = None if effects else wording.amount_breakdown(version)
        dealt: list[Part] = [" · ", amount] if amount else []
        guard: Lines = [[_guard(terms)]] if raises_armour(self) else []
        lines: Lines = [
            [*title, " ", small(number)],
            [*_at_a_glance(version), *dealt],
            *remark(terms.note),
            *wording.row_lines(version),
            *effects,
            *spending_lines(self.items),
            *guard,
        ]
        if self.is_a_row:
            total: list[Part] = [labelled(phrase("Initiative"), ""), strong(version.judged.total)]
            lines = [[*heading(terms.character), " · ", *total, " ", small(number)]]
        working = [*wording.working(version), *gauges.armour_met(self.effects)]
        return lines, [[labelled(capitalised(number), joined(" · ", working))]] if working else []

    def figures(self) -> Iterable[object]:
        return (
            self.effects,
            roll_figures(self.roll),
            [item.given_back for item in self.items],
            self.beaten,
        )


@dataclass(frozen=True)
class Contested(WithEffects):
    """It follows the rolls of both sides, and has the effects of the first."""

    contests: tuple[Contest, ...]

    def lines(self) -> Lines:
        return contest_lines(self.contests) + effect_lines(self.effects)

    def compact_lines(self) -> tuple[Lines, Lines]:
        effects = effect_lines(replace(change, armour=None) for change in self.effects)
        return contest_lines(self.contests) + effects, [
            [x] for x in gauges.armour_met(self.effects)
        ]

    def figures(self) -> Iterable[object]:
        return self.effects, contest_figures(self.contests)


@dataclass(frozen=True)
class RollPlanned(Result):
    terms: Terms
    success_percent: int
    odds: CheckOdds | None = None  # None for dice with no check

    def lines(self) -> Lines:
        terms = self.terms
        title = phrase("Secret roll") if terms.secret else phrase("Roll")
        lines: Lines = [[strong(title), " · ", attempt_text(terms)], *remark(terms.note)]
        if terms.threshold is not None:
            lines.append([threshold_breakdown(terms)])
        lines += [[text] for text in odds_lines(self)]
        if stake := _stake(terms):
            lines.append([labelled(phrase("On a success"), stake)])
        return lines


@dataclass(frozen=True)
class RollSkipped(Result):
    """Its roller is down, or cannot pay what it costs."""

    cause: Text

    def lines(self) -> Lines:
        return [[self.cause]]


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


def obstacle(context: CommandContext, terms: Terms) -> RollSkipped | None:
    """Return what keeps this roller from rolling, if anything does."""
    if terms.character_id is None:
        return None
    sheet = context.character(terms.character_id).sheet
    if sheet.is_down:
        return RollSkipped(unconscious(terms.character, name_of(HP, terms.rulebook)))
    unpaid = (gauge for gauge, amount in terms.cost.items() if sheet[gauge] < amount)
    return next((RollSkipped(cannot_pay(terms, gauge)) for gauge in unpaid), None)


def cannot_pay(terms: Terms, gauge: str) -> Text:
    return phrase(
        "{name} makes no roll: it would take {n} {gauge}.",
        name=terms.character,
        n=terms.cost[gauge],
        gauge=name_of(gauge, terms.rulebook),
    )


def cast(game: Game, key: str, place: int, version: Version, earlier: Sequence[Version]) -> Version:
    """Return this version with the dice that its terms call for. Those of ``earlier`` ones stay."""
    terms, names = version.terms, _names(game, version.terms)
    own = keeping((die for each in earlier for die in each.judged.dice), game.faces(key, place))
    thrown = throw(terms.expression, names, own)
    if terms.check is None:
        has_amount = terms.purpose in (Purpose.DAMAGE, Purpose.CARE)
        amount = max(0, thrown.total) if has_amount else None
        judged = Judged(thrown.dice, thrown.die, thrown.total)
        outcome = _against_the_goal(terms, thrown.total)
        judged = replace(judged, threshold=terms.threshold if outcome else None)
        return replace(version, outcome=outcome, judged=judged, effect_dice=(), amount=amount)
    version = replace(version, judged=checks.judge(terms.check, names, terms.threshold, thrown))
    cast_before = (die for each in earlier for die in each.effect_dice)
    face_of = keeping(cast_before, game.faces(key, place, "effect"))
    dice, amount = _effect(version, names | version.judged.names, face_of)
    outcome = version.row.result if version.row else None
    return replace(version, outcome=outcome, effect_dice=dice, amount=amount)


_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _against_the_goal(terms: Terms, total: int) -> Outcome | None:
    if not terms.goal or terms.threshold is None:
        return None
    succeeds = _COMPARISONS[terms.goal](total, terms.threshold)
    return Outcome.SUCCESS if succeeds else Outcome.FAILURE


def _effect(version: Version, names: Names, face_of: FaceOf) -> tuple[tuple[Die, ...], int | None]:
    """Return the dice and the amount of its care or its damage, if it has any."""
    terms, row = version.terms, version.row
    if row is None or terms.defends or row.gauge not in terms.rulebook.gauges:
        return (), None
    if terms.ability and terms.ability.heals:
        if not (row.succeeds and terms.targets):
            return (), None
        return _thrown_amount(terms.ability.heals, names, face_of)
    weapon = terms.weapon if row.takes_weapon else None
    dice, amount = _thrown_amount(weapon, names, face_of) if weapon else ((), 0)
    if row.damage:
        more, amount = _thrown_amount(
            row.damage, {**names, "weapon": amount}, face_of, _OUTCOME_GROUP
        )
        dice += more
    return dice, amount if weapon or dice or amount else None


def _thrown_amount(
    expression: Expression, names: Names, face_of: FaceOf, first_group: int = 0
) -> tuple[tuple[Die, ...], int]:
    thrown = throw(expression, names, face_of, first_group)
    return thrown.dice, max(0, thrown.total)


def _record(context: CommandContext, terms: Terms, key: str, place: int) -> Roll:
    version = Version(context.origin, Event.ROLLED, "", terms, None, False, hidden=terms.secret)
    version = cast(context.game, key, place, version, ())
    number = next(context.game.roll_numbers, None)
    made = rolls.add(context.db, key, place, version.judged.die, version, number)
    for cause in effects.causes_of(made):
        gauge_steps.add_moment(context.db, cause, None)
    return made


def _take_effect(context: CommandContext, made: Roll) -> Rolled:
    terms = made.present.terms
    writer = LedgerWriter(context, CommandKind.ROLL, terms.note, roll_number=made.number)
    spent = spending.settle(writer, made)
    costs = effects.costs_of(context.db, made).items()
    paid = tuple(gauges.apply_effect(writer, effect, cause) for cause, effect in costs)
    if not terms.targets or made.present.amount is None:
        return Rolled(paid, made, spent)
    due = effects.effects_due(context.db, made.key)
    moved = [gauges.apply_effect(writer, due[c], c) for c in effects.causes_of(made) if c in due]
    if terms.more_targets and terms.check:
        # An area says nothing of those who were down already.
        moved = [each for each in moved if each.moved or not each.before.sheet.is_down]
    return Rolled((*moved, *paid), made, spent)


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
        if (skipped := obstacle(context, defence)) is None:
            made.append(_record(context, replace(defence, defends=True), key, at))
            answers.append(_take_effect(context, made[-1]))
        elif len(defences) == 1 and not terms.secret:
            answers.append(skipped)
    rolled = _take_effect(context, attack)
    beaten = not any(prevails(attack, made, opposer.id) for opposer in opposers)
    first = replace(rolled, effects=())
    if beaten and not terms.secret:
        # Its damage is stored for the day of a correction, and not told.
        untold = replace(attack, versions=(replace(attack.present, amount=None),))
        first = replace(first, roll=untold, beaten=True)
    return [first, *answers, Contested(rolled.effects, contests_of(attack, made))]


def _guard(terms: Terms) -> Text:
    armour = name_of(Tally.AC, terms.rulebook)
    at_none, at_five = (guarded_armour(terms, ac) for ac in (0, 5))
    if (at_none, at_five) == (0, 10):
        change = phrase("{x} doubled", x=armour)
    elif at_five - at_none == 5:
        change = joined(" ", [armour, signed(at_none) if at_none else "+0"])
    else:
        change = phrase("{x} reinforced", x=armour)
    return capitalised(change) + phrase("against the next raw blow in this post.")


def raises_armour(result: Rolled) -> bool:
    roll, terms = result.roll, result.roll.present.terms
    # A roll from the page has no post, so no blow can follow it.
    guards = terms.ability and terms.ability.armour and roll.origin.source is not Source.PAGE
    return bool(guards and terms.character_id) and takes_effect(roll.present) and not result.beaten


def odds_lines(planned: RollPlanned) -> list[Text]:
    """Return the chance of success, and those of the outcomes that have their own names."""
    check, odds, lines = planned.terms.check, planned.odds, []
    if check is None:
        return []
    if check.can_succeed:
        n = planned.success_percent
        lines.append(phrase("{n}% chance of success", n=n))
    if odds and any(row.name or not row.result for row in check.outcomes):
        each = (phrase("{x} {n}%", x=x, n=n) for x, n in odds_by_outcome(check, odds))
        lines.append(joined(" · ", each))
    if odds and odds.estimated:
        lines.append(phrase("These odds are estimated."))
    return lines


def _stake(terms: Terms) -> Text | None:
    if weapon := terms.weapon:
        amount = weapon.text if terms.damage is None else terms.damage
        if terms.raw:
            return phrase("raw damage {n}", n=amount)
        return phrase("damage {n}", n=amount)
    heals = terms.ability.heals if terms.ability and terms.target else None
    if heals is None:
        return None
    most = throw(heals, terms.names, lambda draw: draw.sides).total
    hp = name_of(Tally.HP, terms.rulebook)
    return phrase("up to +{n} {hp}", n=most, hp=hp)


_CRITICAL = {Outcome.CRITICAL_SUCCESS: "★", Outcome.CRITICAL_FAILURE: "✗"}


def _at_a_glance(version: Version) -> list[Part]:
    """Return the die beside its threshold, then the outcome."""
    name, judged, terms = wording.outcome_name(version), version.judged, version.terms
    is_one_face = [die.throws for die in judged.dice] == [(judged.total,)]
    parts: list[Part] = [phrase("Die ") if is_one_face else phrase("Total "), strong(judged.total)]
    if judged.threshold is not None:
        goal = f"{wording.goal_sign(terms)} " if terms.goal else ""
        parts += [phrase(", threshold {sign}", sign=goal), strong(judged.threshold)]
    if name is None:
        return parts
    if version.outcome and (sign := _CRITICAL.get(version.outcome)):
        name = joined("\N{NO-BREAK SPACE}", [sign, name])
    return [
        *parts,
        labelled("", ""),
        verdict(name, version.outcome.succeeded) if version.outcome else strong(name),
    ]


@dataclass(frozen=True)
class _GuardUnmet(Result):
    terms: Terms

    def lines(self) -> Lines:
        text = phrase(
            "No blow follows for {name}, so this roll stops nothing. It goes before the blow, in "
            "the same post.",
            name=self.terms.character,
        )
        return [[quiet(text)]]


def with_unmet_guards(results: Sequence[Result]) -> Iterator[Result]:
    """Add a warning after each roll that raises an armour, if no blow follows it in its post."""
    for at, result in enumerate(results):
        yield result
        if isinstance(result, Rolled) and raises_armour(result):
            terms = result.roll.present.terms
            if not any(_is_a_blow(later, terms.character_id) for later in results[at + 1 :]):
                yield _GuardUnmet(terms)


def _is_a_blow(result: Result, target_id: int | None) -> bool:
    """Count a blow that missed too, since a correction may make it hit."""
    if any(each.armour and each.after.id == target_id for each in gauge_changes_in([result])):
        return True
    if not isinstance(result, Rolled):
        return False
    terms = result.roll.present.terms
    is_raw = terms.raw or any(row.damage for row in (terms.check.outcomes if terms.check else ()))
    return is_raw and any(target.id == target_id for target in terms.targets)
