"""The fields of a member's profile or character sheet, and how a value goes into one."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from forumbridge.forum.board import Form
from forumbridge.forum.markup.render import full_width

_NO_FORM = Form("", ())
_FRACTION = re.compile(r"(-?\d+)\s*/\s*(\d+)")
# Entities would not read back as they were sent.
_MARKUP_SIGNS = re.compile(r"[\[\]<>&@{]")


class Place(StrEnum):
    """Each is also the name of its table under ``[sync]``."""

    PROFILE = "profile"
    RPG_SHEET = "rpg_sheet"


class FieldType(StrEnum):
    INTEGER = "integer"
    TEXT = "text"
    BAR = "bar"
    # A list, a date, a picture: never written.
    OTHER = "other"
    # The page offers the bot no input for it.
    READ_ONLY = "read_only"


@dataclass(frozen=True)
class MemberField:
    id: int
    name: str
    type: FieldType
    # As a visitor reads it.
    shown: str
    inputs: tuple[tuple[str, str], ...] = ()
    max_length: int | None = None
    # The board changes it by itself, as it does a count of posts.
    is_automatic: bool = False

    @property
    def content(self) -> str:
        """All that it would take to type it in again."""
        if self.type in (FieldType.READ_ONLY, FieldType.OTHER) and self.shown:
            return self.shown
        return "/".join(value for _, value in self.inputs if value)

    def holds_the_same_as(self, other: "MemberField") -> bool:
        if self.inputs and other.inputs:
            return _tidy(self.inputs) == _tidy(other.inputs)
        return self.shown == other.shown

    def holding(self, value: int | str, maximum: int | None, text: str) -> "MemberField | None":
        """Return this field with the value in it, or None if it cannot hold it.

        A text gets ``text``.
        """
        typed: list[str]
        if self.type is FieldType.TEXT:
            typed = [_MARKUP_SIGNS.sub(lambda sign: full_width(sign[0]), text)]
        elif isinstance(value, str) or self.type not in (FieldType.INTEGER, FieldType.BAR):
            return None
        else:
            typed = self._bar(value, maximum) if self.type is FieldType.BAR else [str(value)]
        if len(typed) != len(self.inputs) or max(map(len, typed)) > (self.max_length or 10**6):
            return None
        names = (name for name, _ in self.inputs)
        return replace(self, shown="/".join(typed), inputs=tuple(zip(names, typed, strict=True)))

    def _bar(self, value: int, maximum: int | None) -> list[str]:
        """A value with no maximum of its own leaves the bar's as it is."""
        held = [each for _, each in self.inputs]
        if len(held) != 2:
            fraction = _FRACTION.fullmatch(held[0])
            return [f"{value}/{maximum or fraction[2]}" if fraction else str(value)]
        shown = _FRACTION.search(self.shown)
        shows_reversed = shown and shown[1] != shown[2] and held == [shown[2], shown[1]]
        ends_first = bool(shows_reversed) or "max" in self.inputs[0][0].lower()
        end = (held[0 if ends_first else 1] or value) if maximum is None else maximum
        return [str(end), str(value)] if ends_first else [str(value), str(end)]


@dataclass(frozen=True)
class FieldPage:
    place: Place
    account_id: int
    fields: dict[int, MemberField]
    # What must go with any field that is saved.
    form: Form = _NO_FORM


def _tidy(inputs: tuple[tuple[str, str], ...]) -> list[tuple[str, list[str]]]:
    return [(name, value.split()) for name, value in inputs]
