"""A reply as neutral lines and emphasis. The game words it; the forum renders and splits it."""

import re
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

# With no sign that could close a board's [img], open an attribute or hide the true host.
PICTURE_ADDRESS = re.compile(
    r"https://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?/[A-Za-z0-9._~/%+=&?,!-]+"
)


class ReplyStyle(StrEnum):
    COMPACT = "compact"
    DETAILED = "detailed"


class Style(Enum):
    PLAIN = auto()
    STRONG = auto()
    GOOD = auto()
    BAD = auto()
    QUIET = auto()
    PICTURE = auto()  # the text is its HTTPS address


@dataclass(frozen=True)
class Span:
    """Plain text, never markup: whoever renders it escapes it."""

    text: str
    style: Style = Style.PLAIN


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
        return "\n\n".join(
            "\n".join("".join(span.text for span in spans) for spans in block)
            for block in self.blocks + self.working
        )


def line(*parts: str | Span) -> Line:
    return tuple(Span(part) if isinstance(part, str) else part for part in parts)
