"""Damage and care that need no roll."""

from collections.abc import Sequence

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import HealthChanged
from forumbridge.game.commands.rolls import effects
from forumbridge.game.commands.writer import LedgerWriter, hp_change
from forumbridge.game.limits import check_amount
from rules.sheet import Tally
from storage import blows
from storage.ledger import CommandKind


def wound(
    context: CommandContext, ids: Sequence[int], amount: int, reason: str
) -> list[HealthChanged]:
    check_amount(amount, low=0)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    return [effects.apply(writer, effects.Effect(context.in_play(id_).id, -amount)) for id_ in ids]


def wound_raw(
    context: CommandContext, key: str, ids: Sequence[int], amount: int, reason: str
) -> list[HealthChanged]:
    """Less each one's armour, which a Resistance roll under the same key may have doubled."""
    check_amount(amount, low=0)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    dealt = [
        blows.add(context.db, key, id_, context.in_play(id_).sheet[Tally.AC], amount) for id_ in ids
    ]
    due = effects.effects_due(context.db, key)
    return [effects.apply(writer, due[cause], cause) for cause in map(effects.cause_of, dealt)]


def heal(
    context: CommandContext, ids: Sequence[int], amount: int | None, reason: str
) -> list[HealthChanged]:
    """With no amount, up to the maximum."""
    if amount is not None:
        check_amount(amount, low=0)
    writer = LedgerWriter(context, CommandKind.HEAL, reason)
    results = []
    for before in map(context.in_play, ids):
        asked = before.sheet.max_hp - before.sheet.hp if amount is None else amount
        after = writer.write(before, [hp_change(before.sheet, asked)])
        results.append(HealthChanged(before, after, asked, is_damage=False))
    return results
