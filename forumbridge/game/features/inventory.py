"""What a character holds: finding an item by its name, giving it, and listing them all."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from forumbridge.folding import APOSTROPHES, DOUBLE_QUOTES, fold, key_of, near_miss, tidy
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import (
    MAX_AMOUNT,
    MAX_ITEM_KINDS,
    MAX_NAME_LENGTH,
    check_item_kinds,
    check_length,
    check_range,
)
from forumbridge.game.tags.faults import did_you_mean
from forumbridge.game.tags.numbers import A_DIE
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Language, Text
from forumbridge.phrases import as_text, joined, phrase, quoted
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
    # An item that the rulebook has dropped goes by its name.
    return next(alike, own if item.key in sheet.rulebook.items else item_stat(item.name.fr))


def count_held(character: Character, item: Item) -> int:
    return character.sheet[stat_for(character.sheet, item)]


def check_holds(character: Character, item: Item, needed: int = 1, promised: int = 0) -> None:
    """``promised`` are counted as gone: rolls that were skipped would have spent them."""
    held = max(0, count_held(character, item) - promised)
    if held >= needed:
        return
    if held:
        error = refusal(
            "{name} has only {held} × {item}, and this takes {needed}.",
            name=character.name,
            held=held,
            item=item.name,
            needed=needed,
        )
    else:
        error = refusal(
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
    check_range(total, 0, MAX_AMOUNT, as_text(item.name) + phrase("(total)"), "item")
    return Change(stat_for(character.sheet, item), count, count, cause=cause)


def give(
    writer: LedgerWriter, character: Character, item: Item, count: int, cause: str | None = None
) -> Character:
    """Give items, or with a minus take them.

    ``character`` must be freshly read, and is returned as changed.
    """
    return writer.write_and_follow(character, [item_change(character, item, count, cause)])


_ARTICLES = re.compile(
    rf"^(?:(?:une?|des?|du|les?|la|son|sa|ses|an?|the|his|her|their) |[ld][{APOSTROPHES}]){{1,2}}",
    re.IGNORECASE,
)


def known_item(typed: str, sheet: Sheet) -> Item | None:
    """Find the item among those of the rulebook and those that this sheet holds."""
    held = [item for item, _ in holdings(sheet)]
    items = [*sheet.rulebook.items.values(), *held]
    by_likeness = {likeness(word): item for item in reversed(items) for word in item.spellings}
    return by_likeness.get(likeness(typed)) or by_likeness.get(likeness(_ARTICLES.sub("", typed)))


def held_item(typed: str, sheet: Sheet) -> Item | None:
    """Find an item that the sheet holds, by its name or by the words that only it opens with."""
    known, opening = known_item(typed, sheet), likeness(_ARTICLES.sub("", typed)) + " "
    if known and sheet[stat_for(sheet, known)]:
        return known
    longer = [
        x for x, _ in holdings(sheet) if any(likeness(w).startswith(opening) for w in x.spellings)
    ]
    return longer[0] if len(longer) == 1 else known


def item_named(typed: str, sheet: Sheet, is_held: bool = False) -> Item:
    """A slip for one of the rulebook's is refused, and for one of the sheet's if ``is_held``."""
    is_quoted = typed[:1] in DOUBLE_QUOTES
    name = tidy(typed).strip(DOUBLE_QUOTES + " ") if is_quoted else _ARTICLES.sub("", tidy(typed))
    if item := (held_item if is_held else known_item)(name if is_quoted else typed, sheet):
        return item
    held = [item for item, _ in holdings(sheet)] if is_held else []
    if not is_quoted:
        _check_is_no_slip(name, sheet, [*sheet.rulebook.items.values(), *held])
    check_length(name, MAX_NAME_LENGTH, "item")
    if not any(map(str.isalpha, name)) or _NEVER_IN_AN_ITEM.search(name):
        raise refusal("{name} is not an item's name.", name=quoted(name)).about("item")
    return item_of(item_stat(name), sheet.rulebook)


_NEVER_IN_AN_ITEM = re.compile(rf"[\[\]|{DOUBLE_QUOTES}]")


def _check_is_no_slip(name: str, sheet: Sheet, items: Iterable[Item]) -> None:
    if A_DIE.match(fold(name)):
        raise refusal("Roll these dice first, then write the number of items.").about("item")
    stem, _, number = name.rpartition(" ")
    if number.isdecimal() and known_item(stem, sheet):
        raise (
            refusal("Is {number} the count, or the end of the name?", number=number)
            .about("item")
            .either(f"{stem} x{number}", f'"{name}"')
        )
    guess = near_miss(name, (word for item in items for word in item.spellings))
    if guess and not any(letter.isdigit() for letter in name):
        text = phrase("Another item is written in quotes.")
        raise GameError(did_you_mean(name, guess) + text, "item", guess)


class Lot(NamedTuple):
    """So many of one item, whose name is as typed. With no count, ``number`` is None."""

    name: str
    number: int | None


_IN_LETTERS = {
    word: number
    for words in ("deux trois quatre cinq six", "two three four five six")
    for number, word in enumerate(words.split(), 2)
}
_COUNT = r"[0-9]{1,3}(?:[ \u00a0\u202f][0-9]{3})+|[0-9]{1,12}"
_COUNTED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<sign>[-+−]?) ?(?P<name>.+?)(?: [x×*] ?|[×*] ?| ?: ?| \([x×]?)(?P<count>{_COUNT})\)?",
        rf"(?P<sign>[-+−]?) ?[x×]?(?P<count>{_COUNT}|{'|'.join(_IN_LETTERS)})"
        r"(?: ?[x×*])? (?P<name>.+)",
        r"(?P<sign>[-+−]) ?(?P<name>.+)(?P<count>)",
    )
)


def lot_in(typed: str, sheet: Sheet) -> Lot:
    """Read an item with its count, which comes first or has an x: "Colt 45" is one Colt."""
    match = next(filter(None, (pattern.fullmatch(typed) for pattern in _COUNTED)), None)
    if match is None or (not match["sign"] and known_item(typed, sheet)):
        return Lot(typed, None)
    count = match["count"].lower()
    number = _IN_LETTERS.get(count) or int("".join(count.split()) or 1)
    return Lot(match["name"], number if match["sign"] in "+" else -number)


ITEMS = "items"
"""The name of that column and of that field."""

_NOTHING = ("-", "0", "aucun", "rien", "none", "nothing")
# A comma in parentheses, in quotes or in "1,5" parts no two items.
_ENTRY = re.compile(r'(?:\([^()\n]{0,200}\)|"[^"\n]{0,200}"|(?<=[0-9]),(?=[0-9])|[^,;|\n])+')
_BULLET = re.compile(r"^[-–—•*·] ")


def listed(sheet: Sheet, language: Language = Language.FR, separator: str = ", ") -> str:
    """Write a sheet's items as text that ``counts_in`` reads back."""
    blank = Sheet(rulebook=sheet.rulebook)

    def written(name: str, count: int) -> str:
        try:
            is_plain = _ENTRY.fullmatch(name) and item_named(name, blank).name.say(language) == name
        except GameError:
            is_plain = False
        name = name if is_plain else f'"{name}"'
        return name if count == 1 and lot_in(name, blank).number is None else f"{name} x{count}"

    return separator.join(written(item.name.say(language), n) for item, n in holdings(sheet))


def counts_in(text: str, sheet: Sheet) -> dict[Stat, int]:
    """Return the values that leave this sheet with just what is listed."""
    entries = [_BULLET.sub("", tidy(part)) for part in _ENTRY.findall(text)]
    counts = dict.fromkeys(sheet.items, 0)
    if fold(text) in _NOTHING:
        return counts
    # It gains each new name, so that two spellings of it make one item.
    seen = sheet
    for entry in filter(None, entries):
        name, count = lot_in(entry, sheet)
        try:
            item = item_named(name, seen)
            stat = stat_for(seen, item)
            counts[stat] = counts.get(stat, 0) + (1 if count is None else count)
            check_range(counts[stat], 0, MAX_AMOUNT, as_text(item.name), ITEMS)
        except GameError as error:
            raise error.about(ITEMS) from error
        seen = seen.plus(stat, 1)
        if len(counts) > 2 * MAX_ITEM_KINDS:
            check_item_kinds(Sheet(rulebook=sheet.rulebook), seen)
    check_item_kinds(sheet, replace(sheet, values=counts))
    return counts


INVENTORY_TITLE = phrase("Inventory")


def some(item: Label, count: int) -> Text:
    """A rulebook gives neither the plural nor the gender of an item."""
    return as_text(item) if count == 1 else joined(" ×", [item, count])


def inventory_text(sheet: Sheet) -> Text:
    return joined(", ", [some(item.name, count) for item, count in holdings(sheet)])
