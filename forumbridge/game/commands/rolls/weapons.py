"""The item that a roll is made with: what it brings to the roll, and spending it."""

from dataclasses import replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import ItemSpent
from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.commands.things import inventory
from forumbridge.game.commands.writer import LedgerWriter
from rules.rulebook import Item, Rulebook
from storage.dice import rolls
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Roll, Version
from storage.sheets import ledger
from storage.sheets.ledger import Entry


def armed(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """With its item's damage, unless it has its own, or nobody to wound."""
    item, ability = rulebook.items.get(order.item or ""), rulebook.abilities.get(order.skill or "")
    if item is None or item.damage is None or order.has_damage or order.target_id is None:
        return order
    if ability and ability.heals:
        return order
    if item.damage.text.isdigit():
        return replace(order, damage=int(item.damage.text), raw=True)
    return replace(order, damage_dice=item.damage.text, raw=True)


def unarmed(order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Less the damage that its item gave it, so that another item brings its own."""
    bare = replace(order, damage=None, damage_dice="", raw=False)
    return bare if armed(bare, rulebook) == order else order


def consumed_by(terms: Terms) -> Item | None:
    """A name with no sheet has nothing to spend."""
    item = terms.item
    return item if item and item.consumed and terms.character_id is not None else None


def _owed(version: Version | None) -> tuple[int, Item] | None:
    item = consumed_by(version.terms) if version and not version.void else None
    return (version.terms.character_id or 0, item) if version and item else None


def is_still_owed(context: CommandContext, given_back: Entry) -> bool:
    """Whether the roll whose effect was undone still uses this item, and has spent no other."""
    roll = rolls.get(context.db, ledger.spending_roll(given_back))
    owed = _owed(roll.present) if roll else None
    if owed is None or ledger.applied_by(context.db, given_back.change.cause or ""):
        return False
    holder = context.character(owed[0])
    is_same_item = inventory.stat_for(holder.sheet, owed[1]) == given_back.change.field
    return is_same_item and holder.id == given_back.character_id


def settle(writer: LedgerWriter, roll: Roll) -> tuple[ItemSpent, ...]:
    """Spends what the roll now uses, and gives back what it no longer does."""
    was, now = _owed(roll.versions[-2] if roll.versions[1:] else None), _owed(roll.present)
    if was == now:
        return ()
    cause = ledger.spending_cause(roll.number)
    # An undo of the roll's effect may have given it back already.
    is_spent = was is not None and ledger.applied_by(writer.context.db, cause) < 0
    spent = []
    for owed, count in ((was if is_spent else None, 1), (now, -1)):
        if owed:
            holder = writer.context.character(owed[0])
            after = inventory.give(writer, holder, owed[1], count, cause)
            spent.append(ItemSpent(after, owed[1].name, given_back=count > 0))
    return () if roll.present.hidden else tuple(spent)
