"""XP, levels, and the points that they bring."""

from collections.abc import Sequence

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.commands.money.payments import portions
from forumbridge.game.commands.results import Trained, XpChanged
from forumbridge.game.commands.writer import LedgerWriter, change_by
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_AMOUNT, check_range, stat_range
from forumbridge.game.text.vocabulary import FIELDS
from forumbridge.language import Text
from rules import progression
from rules.health import hp_with_strength
from rules.sheet import Sheet, Tally
from rules.skills import Attribute, Skill
from storage.ledger import Change, CommandKind


def award_xp(
    context: CommandContext, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[XpChanged]:
    """A negative amount takes XP back, down to 0."""
    writer = LedgerWriter(context, CommandKind.XP, reason)
    results = []
    for id_, asked in zip(ids, portions(amount, len(ids), split), strict=True):
        before = context.with_sheet(id_)
        applied = kind_of(Tally.XP).clamp(before.sheet, asked)
        changes = [Change(Tally.XP, asked, applied), *points_from_xp(before.sheet, applied)]
        results.append(XpChanged(before, writer.write(before, changes), writer.reason))
    return results


def points_from_xp(sheet: Sheet, xp: int) -> list[Change]:
    """The points that come or go with this much XP."""
    levels = sheet.level, sheet.plus(Tally.XP, xp).level
    changes = [
        change_by(Tally.SKILL_POINTS, progression.skill_points_between(*levels)),
        change_by(Tally.ATTRIBUTE_POINTS, progression.attribute_points_between(*levels)),
    ]
    return [change for change in changes if change.applied]


def points_spent_on(ability: Skill | Attribute) -> Tally:
    return Tally.SKILL_POINTS if isinstance(ability, Skill) else Tally.ATTRIBUTE_POINTS


def training_cost(sheet: Sheet, ability: Skill | Attribute, ranks: int) -> int | None:
    """None past the highest rank."""
    reached = sheet[ability] + ranks
    if reached > stat_range(ability)[1]:
        return None
    return progression.rank_cost(sheet[ability], reached) if isinstance(ability, Skill) else ranks


def train(
    context: CommandContext, character_id: int, ability: Skill | Attribute, ranks: int
) -> Trained:
    check_range(ranks, 1, MAX_AMOUNT, Text("Rangs gagnés", "Ranks gained"), "ranks")
    before = context.with_sheet(character_id)
    sheet, pool = before.sheet, points_spent_on(ability)
    cost = training_cost(sheet, ability, ranks)
    if cost is None:
        raise refusal(
            "{name} a déjà {rank} en {ability}, et le maximum est {highest}.",
            "{name} already has {rank} in {ability}, and the most is {highest}.",
            name=before.name,
            rank=sheet[ability],
            ability=FIELDS[ability],
            highest=stat_range(ability)[1],
        ).about("ranks", fix="+1")
    if cost > sheet[pool]:
        raise refusal(
            "{pool} : passer de {old} à {new} en {ability} en coûte {cost}, "
            "et {name} en a {points}.",
            "{pool}: going from {old} to {new} in {ability} costs {cost}, and {name} has {points}.",
            pool=FIELDS[pool],
            old=sheet[ability],
            new=sheet[ability] + ranks,
            ability=FIELDS[ability],
            cost=cost,
            name=before.name,
            points=sheet[pool],
        ).about("ranks", fix="+1")
    changes = [change_by(ability, ranks), change_by(pool, -cost)]
    if ability is Attribute.STRENGTH and sheet.hp:
        hp = hp_with_strength(sheet.hp, sheet[ability], sheet[ability] + ranks)
        changes.append(change_by(Tally.HP, hp - sheet.hp))
    return Trained(
        before,
        LedgerWriter(context, CommandKind.TRAIN).write(before, changes, steps={}),
        ability,
        cost,
    )
