"""Damage and care that need no roll.

``batched`` are those of ``ids`` who were named only by their batch, and are passed over at 0.
Their step is kept all the same, since an amendment may change who was standing.
"""

from collections.abc import Collection, Sequence

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import HealthChanged
from forumbridge.game.commands.rolls import effects
from forumbridge.game.commands.writer import LedgerWriter
from forumbridge.game.limits import check_amount
from rules.gauges import Move, Step, level_of
from rules.sheet import Tally
from storage.dice import blows
from storage.sheets.gauge_steps import GaugeStep
from storage.sheets.ledger import CommandKind


def _passes_over(
    writer: LedgerWriter, due: GaugeStep, batched: Collection[int], cause: str | None = None
) -> bool:
    character = writer.context.in_play(due.character_id)
    if character.id not in batched or character.sheet.hp:
        return False
    writer.record(due, level_of(character.sheet, due.gauge), cause)
    return True


def _strike(
    writer: LedgerWriter, due: Sequence[tuple[effects.Effect, str | None]], batched: Collection[int]
) -> list[HealthChanged]:
    house_rules = writer.context.game.house_rules
    return [
        effects.apply(writer, effect, cause)
        for effect, cause in due
        if not _passes_over(writer, effect.step(house_rules), batched, cause)
    ]


def wound(
    context: CommandContext,
    ids: Sequence[int],
    amount: int,
    reason: str,
    batched: Collection[int] = (),
) -> list[HealthChanged]:
    check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    return _strike(writer, [(effects.Effect(id_, -amount), None) for id_ in ids], batched)


def wound_raw(
    context: CommandContext,
    key: str,
    ids: Sequence[int],
    amount: int,
    reason: str,
    batched: Collection[int] = (),
) -> list[HealthChanged]:
    """Less each one's armour, which a roll under the same key may have raised."""
    check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    dealt = [blows.add(context.db, key, id_, context.in_play(id_).sheet.ac, amount) for id_ in ids]
    due = effects.effects_due(context.db, key)
    return _strike(writer, [(due[cause], cause) for cause in map(effects.cause_of, dealt)], batched)


def heal(
    context: CommandContext,
    ids: Sequence[int],
    amount: int | None,
    reason: str,
    batched: Collection[int] = (),
) -> list[HealthChanged]:
    """With no amount, up to the maximum."""
    if amount is not None:
        check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.HEAL, reason)
    results = []
    for before in map(context.in_play, ids):
        step = Step(Move.FILL if amount is None else Move.ADD, amount or 0, before.id in batched)
        if not _passes_over(writer, GaugeStep(before.id, Tally.HP, step), batched):
            after = writer.move(before, Tally.HP, step)
            asked = after.sheet.hp - before.sheet.hp if amount is None else amount
            results.append(HealthChanged(before, after, asked, is_damage=False))
    return results
