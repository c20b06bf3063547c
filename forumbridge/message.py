"""A reply as neutral lines and emphasis. The game words it; the forum renders and splits it."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

# With no sign that could close a board's [img], open an attribute or hide the true host.
PICTURE_ADDRESS = re.compile(
    r"https://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?/[A-Za-z0-9._~/%+=&?,!-]+"
)


class ReplyStyle(StrEnum):
    COMPACT = "compact"
    DETAILED = "detailed"
    ORNATE = "ornate"  # compact, between two rules


class Accent(StrEnum):
    BLUE = "blue"
    TEAL = "teal"
    GOLD = "gold"
    COPPER = "copper"
    ROSE = "rose"
    VIOLET = "violet"


class Style(StrEnum):
    PLAIN = auto()
    STRONG = auto()
    GOOD = auto()
    BAD = auto()
    QUIET = auto()
    ACCENT = auto()
    SMALL = auto()
    PICTURE = auto()  # the text is its HTTPS address


class Span(NamedTuple):
    """Plain text, never markup: whoever renders it escapes it."""

    text: str
    style: Style = Style.PLAIN
    # It only adorns, and is no part of the plain text.
    is_ornament: bool = False
    # An address of the board's, to which the text leads.
    link: str = ""
    # What the dice button reads. It travels in a link to the sheets topic, and shows nowhere.
    data: str = ""


Line = tuple[Span, ...]
Block = tuple[Line, ...]


@dataclass(frozen=True)
class Message:
    """Blocks are set apart by a blank line, and a long reply is split between them."""

    blocks: tuple[Block, ...]
    # Shown after them, folded away where the board can.
    working: tuple[Block, ...] = ()
    working_title: str = ""

    def plain(self) -> str:
        def words(block: Block) -> str:
            lines = ("".join(x.text for x in spans if not x.is_ornament) for spans in block)
            return "\n".join(filter(None, lines))

        return "\n\n".join(filter(None, map(words, self.blocks + self.working)))


def line(*parts: str | Span) -> Line:
    return tuple(Span(part) if isinstance(part, str) else part for part in parts)
