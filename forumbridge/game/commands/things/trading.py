"""Giving, taking, buying, selling and handing over items."""

from collections.abc import Mapping

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.money.payments import check_funds
from forumbridge.game.commands.results import gauges_moved
from forumbridge.game.commands.things.inventory import give, item_change
from forumbridge.game.commands.things.results import ItemsChanged, ItemsHandedOver
from forumbridge.game.commands.writer import LedgerWriter, change_by, with_gauges_following
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.language import Text
from rules.rulebook import Item
from rules.sheet import Tally
from storage.sheets.ledger import CommandKind


def check_count(count: int) -> None:
    check_range(count, 1, MAX_AMOUNT, Text("Quantité", "Count"), "count")


def change_items(
    context: CommandContext, items: Mapping[int, Item], count: int, reason: str
) -> list[ItemsChanged]:
    """``items`` is by character: a plain item keeps the spelling of each one's sheet."""
    check_count(abs(count))
    writer, results = LedgerWriter(context, CommandKind.ITEM, reason), []
    for id_, item in items.items():
        before = context.in_play(id_)
        after = give(writer, before, item, count)
        moved = gauges_moved(before, after)
        results.append(ItemsChanged(moved, after, item.name, count, writer.reason))
    return results


def trade(
    context: CommandContext, character_id: int, item: Item, count: int, price: int, reason: str
) -> ItemsChanged:
    """Buys, or with a minus sells. ``price`` is for them all."""
    context.require(Tally.CREDITS)
    check_count(abs(count))
    check_range(price, 0, MAX_AMOUNT, Text("Prix", "Price"), "price")
    before, paid = context.with_sheet(character_id), price if count > 0 else -price
    try:
        check_funds(before, paid)
    except GameError as error:
        # To offer it for whatever the buyer has would be no mending.
        raise error.about("price") from error
    changes = [item_change(before, item, count), change_by(Tally.CREDITS, -paid)]
    writer = LedgerWriter(context, CommandKind.BUY if count > 0 else CommandKind.SELL, reason)
    after = writer.write(before, with_gauges_following(before, changes), steps={})
    return ItemsChanged(gauges_moved(before, after), after, item.name, count, writer.reason, price)


def hand_over(
    context: CommandContext, giver_id: int, receiver_id: int, item: Item, count: int, reason: str
) -> ItemsHandedOver:
    check_count(count)
    if giver_id == receiver_id:
        raise refusal(
            "Un transfert se fait entre deux personnages différents.",
            "A transfer is between two different characters.",
        ).about("payee_id")
    writer = LedgerWriter(context, CommandKind.TRANSFER, reason)
    before = context.in_play(giver_id), context.in_play(receiver_id)
    after = give(writer, before[0], item, -count), give(writer, before[1], item, count)
    moved = (*gauges_moved(before[0], after[0]), *gauges_moved(before[1], after[1]))
    return ItemsHandedOver(moved, *after, item.name, count, writer.reason)
