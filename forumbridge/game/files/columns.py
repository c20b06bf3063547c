"""The columns of a file of sheets. Only this module says which ones exist."""

import re
from enum import StrEnum
from functools import lru_cache

from forumbridge.folding import fold
from forumbridge.game import vocabulary
from forumbridge.language import Language, Text
from forumbridge.phrases import phrase
from rules.rulebook import HP, Rulebook
from rules.sheet import Sheet, Stat, Tally, stats_of
from storage.characters import Detail


class Computed(StrEnum):
    """It follows from other values, so a file may show it and cannot set it."""

    LEVEL = "level"
    MAX_HP = "max_hp"

    def on(self, sheet: Sheet) -> int:
        return sheet.level if self is Computed.LEVEL else sheet.max_hp


class Held(StrEnum):
    """A whole inventory in one cell."""

    ITEMS = "items"


Column = Detail | Held | Stat
AnyColumn = Column | Computed

_LONGEST_HEADING = 100

# Headings that people use whatever the rulebook calls the thing.
_USUAL: dict[str, AnyColumn] = {
    **dict.fromkeys(("argent", "bourse", "monnaie", "money", "cash"), Tally.CREDITS),
    **dict.fromkeys(
        ("classe d'armure", "armure", "armour class", "armor class", "armour", "armor"), Tally.AC
    ),
}


def columns_of(rulebook: Rulebook) -> list[Column]:
    """Return the columns that every export has. A file can also set items and portraits."""
    return [*(each for each in Detail if each is not Detail.PORTRAIT), *stats_of(rulebook)]


def all_columns_of(rulebook: Rulebook) -> list[AnyColumn]:
    computed = {Computed.LEVEL: rulebook.levels, Computed.MAX_HP: rulebook.hp}
    return [
        *columns_of(rulebook),
        Held.ITEMS,
        Detail.PORTRAIT,
        *(c for c, part in computed.items() if part),
    ]


def headings_of(rulebook: Rulebook) -> list[str]:
    return [word for column in columns_of(rulebook) for word in _spellings(column, rulebook)]


def _spellings(column: AnyColumn, rulebook: Rulebook) -> tuple[str, ...]:
    if column is Held.ITEMS:
        return ("objets", "items", "inventaire", "inventory", "équipement", "equipment")
    if column is Computed.LEVEL:
        return ("niveau", "niv", "level")
    if column is Computed.MAX_HP:
        forms = ("{} max", "{} maximum", "max {}")
        return tuple(form.format(hp) for hp in _spellings(HP, rulebook) for form in forms)
    return vocabulary.spellings_of(column, rulebook)


def _key(heading: str) -> str:
    words = re.findall(r"[^\W_]+", fold(heading[:_LONGEST_HEADING]))
    return "".join(word.removesuffix("s") for word in words)


@lru_cache(maxsize=8)
def _by_heading(rulebook: Rulebook) -> dict[str, AnyColumn]:
    """A rulebook's keys are headings too, where no name is written so."""
    # A skill called Équipement keeps its heading.
    columns = sorted(all_columns_of(rulebook), key=lambda x: x not in (Held.ITEMS, Detail.PORTRAIT))
    names = {_key(w): c for c in columns for w in _spellings(c, rulebook)}
    usual = {_key(word): column for word, column in _USUAL.items() if column in columns}
    return usual | {_key(stat): stat for stat in stats_of(rulebook)} | names


def any_column_of(heading: str, rulebook: Rulebook) -> AnyColumn | None:
    return _by_heading(rulebook).get(_key(heading))


def column_of(heading: str, rulebook: Rulebook) -> Column | None:
    """Find the column of this heading, among those that a file can set."""
    column = any_column_of(heading, rulebook)
    return None if isinstance(column, Computed) else column


def label_of(column: AnyColumn, rulebook: Rulebook) -> Text:
    if column is Held.ITEMS:
        return phrase("Items")
    if column is Computed.LEVEL:
        return phrase("Level")
    if column is Computed.MAX_HP:
        return phrase("Max {hp}", hp=vocabulary.label_of(HP, rulebook))
    return vocabulary.label_of(column, rulebook)


def heading_of(column: Column, language: Language, rulebook: Rulebook) -> str:
    """Return the column's heading as an export writes it."""
    attribute = rulebook.attributes.get(column)
    if language == Language.FR and attribute and attribute.key in map(fold, attribute.words):
        return attribute.key
    if column is Detail.NOTE:
        return "note"
    label = label_of(column, rulebook).say(language)
    return label if column in rulebook.skills else label.lower()
