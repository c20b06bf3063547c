"""The item that a roll uses up, which a correction or a void gives back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from forumbridge.game.context import CommandContext
from forumbridge.game.features import inventory
from forumbridge.game.results import Lines, quiet
from forumbridge.game.tags.definition import RunningPost
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from forumbridge.phrases import phrase
from rules.rulebook import Item, Label
from storage import ledger, rolls
from storage.characters import Character
from storage.ledger import Entry
from storage.roll_terms import Terms
from storage.rolls import Roll, Version


@dataclass(frozen=True)
class ItemSpent:
    holder: Character
    item: Label
    given_back: bool = False


def consumed_by(terms: Terms) -> Item | None:
    """A name with no sheet has nothing to spend."""
    item = terms.item
    return item if item and item.consumed and terms.character_id is not None else None


def _owed(version: Version | None) -> tuple[int, Item] | None:
    item = consumed_by(version.terms) if version and not version.void else None
    return (version.terms.character_id or 0, item) if version and item else None


def is_still_owed(context: CommandContext, given_back: Entry) -> bool:
    """Tell whether the roll whose effect was undone still uses this item, and no other."""
    roll = rolls.get(context.db, ledger.spending_roll(given_back))
    owed = _owed(roll.present) if roll else None
    if owed is None or ledger.applied_by(context.db, given_back.change.cause or ""):
        return False
    holder = context.character(owed[0])
    is_same_item = inventory.stat_for(holder.sheet, owed[1]) == given_back.change.field
    return is_same_item and holder.id == given_back.character_id


def settle(writer: LedgerWriter, roll: Roll) -> tuple[ItemSpent, ...]:
    """Spend what the roll now uses, and give back what it no longer does."""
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


def spending_lines(items: Iterable[ItemSpent]) -> Lines:
    return [[quiet(_spending(spent))] for spent in items]


def _spending(spent: ItemSpent) -> Text:
    name, item = spent.holder.name, spent.item
    if spent.given_back:
        return phrase("{name} gets 1 × {x} back.", name=name, x=item)
    return phrase("{name} spends 1 × {x}.", name=name, x=item)


def check_unspent(post: RunningPost) -> None:
    """Judge a post as if every roll were made, or who fell would decide its refusal."""
    for (character_id, item), count in Counter(post.unspent).items():
        inventory.check_holds(post.context.character(character_id), item, promised=count - 1)
