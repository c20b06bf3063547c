"""One value of a sheet, changed by its name: a gauge, the armour, the grade or the faction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import HealthChanged, WithEffects, gauges_moved
from forumbridge.game.commands.rolls.effects import replayed
from forumbridge.game.commands.sheets import editing, health
from forumbridge.game.commands.sheets.editing import SheetEdit
from forumbridge.game.commands.writer import LedgerWriter, clean_reason
from forumbridge.game.limits import check_amount
from rules.gauges import Move, Step
from rules.sheet import Stat, Tally
from storage.sheets.characters import Character, Detail
from storage.sheets.ledger import CommandKind, Field


@dataclass(frozen=True)
class ValueSet(WithEffects):
    before: Character
    after: Character
    field: Field
    reason: str


def move_gauge(
    context: CommandContext,
    ids: Sequence[int],
    gauge: Stat,
    step: Step,
    reason: str,
    batched: Collection[int] = (),
) -> list[HealthChanged]:
    """It stops at 0 and at its maximum. Hit points that are added or taken are care or damage."""
    context.require(gauge)
    if gauge == Tally.HP and step.move is Move.ADD:
        command = health.wound if step.amount < 0 else health.heal
        return command(context, ids, abs(step.amount), reason, batched)
    check_amount(abs(step.amount) if step.move is Move.ADD else step.amount, low=0)
    writer, results = LedgerWriter(context, CommandKind.EDIT, reason), []
    for before in map(context.in_play, ids):
        after = writer.move(before, gauge, step)
        if step.move is Move.ADD:
            results.append(HealthChanged(before, after, step.amount, step.amount < 0, gauge=gauge))
        else:
            results.append(replayed(before, after, gauge))
    return results


def _edit(
    context: CommandContext, before: Character, field: Field, edit: SheetEdit, reason: str
) -> ValueSet:
    after = editing.update(context, before, edit, reason)[0]
    return ValueSet(gauges_moved(before, after), before, after, field, clean_reason(reason))


def change_armour(context: CommandContext, character_id: int, step: Step, reason: str) -> ValueSet:
    """The sheet's own, which that of its items adds to."""
    context.require(Tally.AC)
    before = context.in_play(character_id)
    value = step.amount + (before.sheet[Tally.AC] if step.move is Move.ADD else 0)
    return _edit(context, before, Tally.AC, SheetEdit(stats={Tally.AC: value}), reason)


def set_allegiance(
    context: CommandContext, character_id: int, detail: Detail, text: str, reason: str
) -> ValueSet:
    edit = SheetEdit(grade=text) if detail is Detail.GRADE else SheetEdit(faction=text)
    return _edit(context, context.in_play(character_id), detail, edit, reason)
