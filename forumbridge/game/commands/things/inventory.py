"""What a character holds, and giving or taking it."""

import re
from functools import lru_cache

from forumbridge.game.commands.writer import LedgerWriter, with_gauges_following
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.game.text.folding import fold, key_of
from forumbridge.game.text.phrases import as_text
from forumbridge.language import Text
from rules.items import item_of, item_stat
from rules.rulebook import Item
from rules.sheet import Sheet, Stat
from storage.sheets.characters import Character
from storage.sheets.ledger import Change

_PLURAL = re.compile(r"(?<=[a-z]{2})[sx]\b")


@lru_cache(maxsize=4096)
def likeness(name: str) -> str:
    """Equal for all the ways to type one item's name, in the singular or the plural."""
    return _PLURAL.sub("", key_of(name.replace("-", " ")))


def holdings(sheet: Sheet) -> list[tuple[Item, int]]:
    """Each item held with its count, by name."""
    held = [(item_of(stat, sheet.rulebook), count) for stat, count in sheet.items.items()]
    return sorted(held, key=lambda each: fold(each[0].name.fr))


def stat_for(sheet: Sheet, item: Item) -> Stat:
    """Where this sheet counts the item: it may have got it under another spelling."""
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
    """Gives, or with a minus takes. Refuses to take more than is held."""
    check_holds(character, item, -count)
    total = count_held(character, item) + count
    check_range(total, 0, MAX_AMOUNT, as_text(item.name) + Text("(total)", "(total)"), "item")
    return Change(stat_for(character.sheet, item), count, count, cause=cause)


def give(
    writer: LedgerWriter, character: Character, item: Item, count: int, cause: str | None = None
) -> Character:
    """Or with a minus, take. ``character`` must be freshly read, and is returned as changed."""
    changes = with_gauges_following(character, [item_change(character, item, count, cause)])
    return writer.write(character, changes, steps={})
