"""A whole inventory as text, for a cell or a form: ``blaster, grenade x2``."""

import re

from forumbridge.game.commands.things.inventory import holdings, stat_for
from forumbridge.game.commands.things.naming import item_named, known_item
from forumbridge.game.errors import GameError
from forumbridge.game.limits import MAX_AMOUNT, MAX_ITEM_KINDS, check_item_kinds, check_range
from forumbridge.game.text.folding import fold, tidy
from forumbridge.game.text.phrases import as_text
from forumbridge.language import Language
from rules.sheet import Sheet, Stat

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
    """``counts_in`` reads it back."""
    names = [(item.name.say(language), count) for item, count in holdings(sheet)]
    return separator.join(
        name if count == 1 and _split(name) == (name, 1) else f"{name} x{count}"
        for name, count in names
    )


def _split(entry: str) -> tuple[str, int]:
    match = next(filter(None, (pattern.fullmatch(entry) for pattern in _COUNTED)), None)
    return (match["name"], int(match["count"])) if match else (entry, 1)


def counts_in(text: str, sheet: Sheet) -> dict[Stat, int]:
    """The values that leave this sheet with just what is listed."""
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
            check_item_kinds(Sheet(), seen)
    check_item_kinds(sheet, Sheet(counts))
    return counts
