"""From a name as typed to its item: the rulebook's, one that is held, or a new plain one."""

import re
from collections.abc import Iterable

from forumbridge.game.commands.things.inventory import holdings, likeness
from forumbridge.game.errors import refusal
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.text.folding import APOSTROPHES, nearest, tidy
from forumbridge.game.text.phrases import quoted
from rules.items import item_of, item_stat
from rules.rulebook import Item
from rules.sheet import Sheet

_ARTICLES = re.compile(
    rf"^(?:(?:une?|des?|du|les?|la|son|sa|ses|an?|the|his|her|their) |[ld][{APOSTROPHES}]){{1,2}}",
    re.IGNORECASE,
)
_NEAR = 0.8


def known_item(typed: str, sheet: Sheet) -> Item | None:
    """Of the rulebook, or held by this sheet."""
    items = [*sheet.rulebook.items.values(), *(item for item, _ in holdings(sheet))]
    by_likeness = {likeness(word): item for item in reversed(items) for word in item.spellings}
    return by_likeness.get(likeness(typed)) or by_likeness.get(likeness(_ARTICLES.sub("", typed)))


def item_named(typed: str, sheet: Sheet, is_held: bool = False) -> Item:
    """A near miss of the rulebook's is refused, and so is one of the sheet's if ``is_held``."""
    if item := known_item(typed, sheet):
        return item
    name = _ARTICLES.sub("", tidy(typed))
    held = [item for item, _ in holdings(sheet)] if is_held else []
    _check_no_near_miss(name, [*sheet.rulebook.items.values(), *held])
    check_spelling(name, "item")
    return item_of(item_stat(name), sheet.rulebook)


def _check_no_near_miss(name: str, items: Iterable[Item]) -> None:
    if guess := nearest(name, (word for item in items for word in item.spellings), _NEAR):
        raise refusal(
            "{typed} n'est pas reconnu. Vouliez-vous dire {guess} ? Pour un autre objet, "
            "allongez son nom.",
            "{typed} is not known. Did you mean {guess}? For another item, give a longer name.",
            typed=quoted(name),
            guess=guess,
        ).about("item", fix=guess)
