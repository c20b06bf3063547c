"""The columns of a file of sheets. Only this module says which ones exist."""

import re
from enum import StrEnum

from forumbridge.game.text.folding import fold
from forumbridge.game.text.vocabulary import FIELDS, spellings
from forumbridge.language import Language, Text
from rules.sheet import STATS, Sheet, Stat
from rules.skills import Attribute, Skill
from storage.characters import Detail


class Computed(StrEnum):
    """It follows from other values, so a file may show it and cannot set it."""

    LEVEL = "level"
    MAX_HP = "max_hp"

    def on(self, sheet: Sheet) -> int:
        return sheet.level if self is Computed.LEVEL else sheet.max_hp


Column = Detail | Stat
AnyColumn = Column | Computed

COLUMNS: tuple[Column, ...] = (*Detail, *STATS.values())
ALL_COLUMNS: tuple[AnyColumn, ...] = (*COLUMNS, *Computed)
HEADINGS = tuple(spelling for column in COLUMNS for spelling in spellings(column))

_COMPUTED_LABELS = {
    Computed.LEVEL: Text("Niveau", "Level"),
    Computed.MAX_HP: Text("PV max", "Max HP"),
}
_COMPUTED_SPELLINGS = {
    Computed.LEVEL: ("niveau", "niv", "level"),
    Computed.MAX_HP: ("pv max", "pv maximum", "max hp", "hp max"),
}
_LONGEST_HEADING = 100


def _key(heading: str) -> str:
    words = re.findall(r"[^\W_]+", fold(heading[:_LONGEST_HEADING]))
    return "".join(word.removesuffix("s") for word in words)


_BY_HEADING: dict[str, AnyColumn] = {
    _key(spelling): column
    for column in ALL_COLUMNS
    for spelling in (
        _COMPUTED_SPELLINGS[column] if isinstance(column, Computed) else spellings(column)
    )
}


def any_column_of(heading: str) -> AnyColumn | None:
    return _BY_HEADING.get(_key(heading))


def column_of(heading: str) -> Column | None:
    """Among those that a file can set."""
    column = any_column_of(heading)
    return None if isinstance(column, Computed) else column


def label_of(column: AnyColumn) -> Text:
    return _COMPUTED_LABELS[column] if isinstance(column, Computed) else FIELDS[column]


def heading_of(column: Column, language: Language = Language.FR) -> str:
    """As an export writes it."""
    if language == Language.FR and isinstance(column, Attribute):
        return column.value
    if column is Detail.NOTE:
        return "note"
    label = label_of(column).say(language)
    return label if isinstance(column, Skill) else label.lower()
