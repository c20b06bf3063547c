"""XP, levels, and the points that they bring."""

from collections.abc import Sequence

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.commands.money.payments import portions
from forumbridge.game.commands.results import Trained, XpChanged
from forumbridge.game.commands.writer import LedgerWriter, change_by, with_gauges_following
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.game.text.vocabulary import label_of
from forumbridge.language import Text
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from rules.dice.expressions import held
from rules.rulebook import MAX_LEVELS_AT_ONCE, Rulebook
from rules.sheet import Sheet, Stat, Tally, stat_named
from storage.sheets.ledger import Change, CommandKind


def award_xp(
    context: CommandContext, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[XpChanged]:
    """A negative amount takes XP back, down to 0."""
    context.require(Tally.XP)
    writer = LedgerWriter(context, CommandKind.XP, reason)
    results = []
    for id_, asked in zip(ids, portions(amount, len(ids), split), strict=True):
        before = context.with_sheet(id_)
        applied = kind_of(Tally.XP).clamp(before.sheet, asked)
        changes = [Change(Tally.XP, asked, applied), *points_from_xp(before.sheet, applied)]
        after = writer.write(before, with_gauges_following(before, changes), steps={})
        results.append(XpChanged(before, after, writer.reason))
    return results


def points_from_xp(sheet: Sheet, xp: int) -> list[Change]:
    """The points that come or go with this much XP."""
    levels, old, new = sheet.rulebook.levels, sheet.level, sheet.plus(Tally.XP, xp).level
    if abs(new - old) > MAX_LEVELS_AT_ONCE:
        raise refusal(
            "On ne change que de {most} niveaux à la fois.",
            "One command moves {most} levels at most.",
            most=MAX_LEVELS_AT_ONCE,
        ).about("amount")
    points = levels.points(old, new, {**sheet.values, Tally.AC: sheet.ac}) if levels else (0, 0)
    pools = zip((Tally.SKILL_POINTS, Tally.ATTRIBUTE_POINTS), points, strict=True)
    return [change_by(pool, held(sheet[pool] + n) - sheet[pool]) for pool, n in pools if n]


def points_spent_on(ability: Stat, rulebook: Rulebook = DEFAULT_RULEBOOK) -> Tally:
    return Tally.SKILL_POINTS if ability in rulebook.skills else Tally.ATTRIBUTE_POINTS


def training_cost(sheet: Sheet, ability: Stat, ranks: int) -> int | None:
    """None past the highest rank."""
    rulebook = sheet.rulebook if sheet.rulebook.checks else DEFAULT_RULEBOOK
    levels, reached = rulebook.levels, sheet[ability] + ranks
    if levels is None or reached > rulebook.abilities[ability].max:
        return None
    if ability not in rulebook.skills:
        return ranks
    return levels.cost(sheet[ability], reached, sheet.names(levels.rank_cost.names))


def train(context: CommandContext, character_id: int, ability: Stat, ranks: int) -> Trained:
    check_range(ranks, 1, MAX_AMOUNT, Text("Rangs gagnés", "Ranks gained"), "ranks")
    context.require(Tally.XP)
    context.require(ability)
    before, rulebook = context.with_sheet(character_id), context.rulebook
    sheet, pool = before.sheet, points_spent_on(ability, rulebook)
    cost = training_cost(sheet, ability, ranks)
    if cost is None:
        raise refusal(
            "{name} a déjà {rank} en {ability}, et le maximum est {highest}.",
            "{name} already has {rank} in {ability}, and the most is {highest}.",
            name=before.name,
            rank=sheet[ability],
            ability=label_of(ability, rulebook),
            highest=rulebook.abilities[ability].max,
        ).about("ranks", fix="+1")
    if cost > sheet[pool]:
        raise refusal(
            "{pool} : passer de {old} à {new} en {ability} en coûte {cost}, "
            "et {name} en a {points}.",
            "{pool}: going from {old} to {new} in {ability} costs {cost}, and {name} has {points}.",
            pool=label_of(pool, rulebook),
            old=sheet[ability],
            new=sheet[ability] + ranks,
            ability=label_of(ability, rulebook),
            cost=cost,
            name=before.name,
            points=sheet[pool],
        ).about("ranks", fix="+1")
    changes = [change_by(stat_named(ability), ranks), change_by(pool, -cost)]
    writer = LedgerWriter(context, CommandKind.TRAIN)
    after = writer.write(before, with_gauges_following(before, changes), steps={})
    return Trained(before, after, stat_named(ability), cost)
