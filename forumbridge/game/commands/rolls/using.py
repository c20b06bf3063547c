"""Using an item outside a check: its care, and spending it."""

import re

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import HealthChanged, gauges_moved
from forumbridge.game.commands.rolls import effects
from forumbridge.game.commands.things.inventory import give
from forumbridge.game.commands.things.results import ItemUsed
from forumbridge.game.commands.writer import LedgerWriter
from rules.dice.expressions import Expression
from rules.dice.parsing import parse_expression
from rules.rulebook import Item
from rules.sheet import Sheet
from storage.sheets.ledger import CommandKind


def care_of(item: Item, sheet: Sheet) -> Expression | None:
    """Its ``heals``, where ``rank`` and ``attribute`` are those of its skill on this sheet."""
    if item.heals is None:
        return None
    skill = sheet.rulebook.abilities.get(item.skill or "")
    values = {
        "rank": sheet[item.skill or ""],
        "attribute": sheet[(skill and skill.attribute) or ""],
    }
    text = re.sub(r"\b(?:rank|attribute)\b", lambda name: str(values[name[0]]), item.heals.text)
    return parse_expression(text, dice=True)


def use(
    context: CommandContext, user: int | str, item: Item, target_id: int, reason: str
) -> ItemUsed:
    """An item whose care, if any, has no dice. ``user`` is an id, or a name with no sheet."""
    holder = context.in_play(user) if isinstance(user, int) else None
    sheet = holder.sheet if holder else Sheet(rulebook=context.rulebook)
    target, writer = context.in_play(target_id), LedgerWriter(context, CommandKind.USE, reason)
    moved: list[HealthChanged] = []
    if holder and item.consumed:
        moved += gauges_moved(holder, give(writer, holder, item, -1))
    if care := care_of(item, sheet):
        amount = max(0, care.value(sheet.names(care.names)))
        moved.append(effects.apply(writer, effects.Effect(target_id, amount, is_care=True)))
    return ItemUsed(
        tuple(moved),
        holder.name if holder else str(user),
        item.name,
        "" if target_id == user else target.name,
        bool(holder and item.consumed),
        writer.reason,
    )
