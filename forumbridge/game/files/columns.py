"""The columns of a file of sheets."""

import re

from forumbridge.game.text.folding import fold
from forumbridge.game.text.vocabulary import FIELDS, spellings
from rules.sheet import STATS, Stat
from rules.skills import Attribute, Skill
from storage.characters import Detail

Column = Detail | Stat
COLUMNS: tuple[Column, ...] = (*Detail, *STATS.values())


def _key(heading: str) -> str:
    return "".join(word.removesuffix("s") for word in re.findall(r"[^\W_]+", fold(heading)))


_BY_HEADING = {_key(spelling): column for column in COLUMNS for spelling in spellings(column)}
# They follow from XP and Force, so a file may show them and cannot set them.
_DERIVED = {_key(heading) for heading in ("niveau", "level", "pv max", "max hp", "hp max")}
HEADINGS = tuple(spelling for column in COLUMNS for spelling in spellings(column))


def column_of(heading: str) -> Column | None:
    return _BY_HEADING.get(_key(heading))


def is_derived(heading: str) -> bool:
    return _key(heading) in _DERIVED


def heading_of(column: Column) -> str:
    if isinstance(column, Attribute):
        return column.value
    if column is Detail.NOTE:
        return "note"
    return FIELDS[column].fr if isinstance(column, Skill) else FIELDS[column].fr.lower()
