"""What a character holds: finding an item by its name, giving it, and listing them all."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from forumbridge.folding import APOSTROPHES, fold, key_of, nearest, tidy
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import MAX_AMOUNT, MAX_ITEM_KINDS, check_item_kinds, check_range
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.writer import LedgerWriter, with_gauges_following
from forumbridge.language import Language, Text
from forumbridge.phrases import as_text, joined, quoted
from rules.rulebook import Item, Label
from rules.sheet import Sheet, Stat, item_of, item_stat
from storage.characters import Character
from storage.ledger import Change

_PLURAL = re.compile(r"(?<=[a-z]{2})[sx]\b")


@lru_cache(maxsize=4096)
def likeness(name: str) -> str:
    """Return a key that is the same however an item's name is typed, singular or plural."""
    return _PLURAL.sub("", key_of(name.replace("-", " ")))


def holdings(sheet: Sheet) -> list[tuple[Item, int]]:
    """Return each item held with its count, by name."""
    held = [(item_of(stat, sheet.rulebook), count) for stat, count in sheet.items.items()]
    return sorted(held, key=lambda each: fold(each[0].name.fr))


def stat_for(sheet: Sheet, item: Item) -> Stat:
    """Find the key under which this sheet counts the item, perhaps by another spelling."""
    if sheet[own := item_stat(item.key)]:
        return own
    spellings = set(map(likeness, item.spellings))
    alike = (s for s in sheet.items if likeness(item_of(s, sheet.rulebook).name.fr) in spellings)
    return next(alike, own)


def count_held(character: Character, item: Item) -> int:
    return character.sheet[stat_for(character.sheet, item)]


def check_holds(character: Character, item: Item, needed: int = 1, promised: int = 0) -> None:
    """``promised`` are counted as gone: rolls that were skipped would have spent them."""
    held = max(0, count_held(character, item) - promised)
    if held >= needed:
        return
    if held:
        error = refusal(
            "{name} n'a que {held} × {item}, et il en faut {needed}.",
            "{name} has only {held} × {item}, and this takes {needed}.",
            name=character.name,
            held=held,
            item=item.name,
            needed=needed,
        )
    else:
        error = refusal(
            "{name} n'a pas « {item} » dans son inventaire. La balise « objet » le lui donne.",
            "{name} has no “{item}” in their inventory. The tag “item” gives one.",
            name=character.name,
            item=item.name,
        )
    raise error.about("item")


def item_change(character: Character, item: Item, count: int, cause: str | None = None) -> Change:
    """Return the change that gives items, or with a minus takes them.

    Refuse to take more than is held.
    """
    check_holds(character, item, -count)
    total = count_held(character, item) + count
    check_range(total, 0, MAX_AMOUNT, as_text(item.name) + Text("(total)", "(total)"), "item")
    return Change(stat_for(character.sheet, item), count, count, cause=cause)


def give(
    writer: LedgerWriter, character: Character, item: Item, count: int, cause: str | None = None
) -> Character:
    """Give items, or with a minus take them.

    ``character`` must be freshly read, and is returned as changed.
    """
    changes = with_gauges_following(character, [item_change(character, item, count, cause)])
    return writer.write(character, changes, steps={})


_ARTICLES = re.compile(
    rf"^(?:(?:une?|des?|du|les?|la|son|sa|ses|an?|the|his|her|their) |[ld][{APOSTROPHES}]){{1,2}}",
    re.IGNORECASE,
)
_NEAR = 0.8


def known_item(typed: str, sheet: Sheet) -> Item | None:
    """Find the item among those of the rulebook and those that this sheet holds."""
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


ITEMS = "items"
"""The name of that column and of that field."""

_NOTHING = ("-", "0", "aucun", "rien", "none", "nothing")
_BULLET = re.compile(r"^[-–—•*·] ")
_COUNTED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<name>.+?)(?: [x×*] ?|[×*] ?| ?: ?| \([x×]?)(?P<count>[0-9]{1,12})\)?",
        r"(?P<count>[0-9]{1,12})(?: ?[x×*])? (?P<name>.+)",
    )
)


def listed(sheet: Sheet, language: Language = Language.FR, separator: str = ", ") -> str:
    """Write a sheet's items as text that ``counts_in`` reads back."""
    names = [(item.name.say(language), count) for item, count in holdings(sheet)]
    return separator.join(
        name if count == 1 and _split(name) == (name, 1) else f"{name} x{count}"
        for name, count in names
    )


def _split(entry: str) -> tuple[str, int]:
    match = next(filter(None, (pattern.fullmatch(entry) for pattern in _COUNTED)), None)
    return (match["name"], int(match["count"])) if match else (entry, 1)


def counts_in(text: str, sheet: Sheet) -> dict[Stat, int]:
    """Return the values that leave this sheet with just what is listed."""
    entries = [_BULLET.sub("", tidy(part)) for part in re.split(r"[,;|\n]", text)]
    counts = dict.fromkeys(sheet.items, 0)
    if fold(text) in _NOTHING:
        return counts
    # It gains each new name, so that two spellings of it make one item.
    seen = sheet
    for entry in filter(None, entries):
        name, count = (entry, 1) if known_item(entry, sheet) else _split(entry)
        try:
            item = item_named(name, seen)
            stat = stat_for(seen, item)
            counts[stat] = counts.get(stat, 0) + count
            check_range(counts[stat], 0, MAX_AMOUNT, as_text(item.name), ITEMS)
        except GameError as error:
            raise error.about(ITEMS) from error
        seen = seen.plus(stat, 1)
        if len(counts) > 2 * MAX_ITEM_KINDS:
            check_item_kinds(Sheet(rulebook=sheet.rulebook), seen)
    check_item_kinds(sheet, replace(sheet, values=counts))
    return counts


INVENTORY_TITLE = Text("Inventaire", "Inventory")


def some(item: Label, count: int) -> Text:
    """A rulebook gives neither the plural nor the gender of an item."""
    return as_text(item) if count == 1 else joined(" ×", [item, count])


def inventory_text(sheet: Sheet) -> Text:
    return joined(", ", [some(item.name, count) for item, count in holdings(sheet)])
