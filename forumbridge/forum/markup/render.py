"""Writes a reply as BBCode, in the GM's frame and in as many parts as the board needs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.bbcode import read_source
from forumbridge.message import PICTURE_ADDRESS, Accent, Block, Line, Message, Span, Style
from forumbridge.phrases import bound

Escape = Callable[[str], str]

# Middle tones, which can be read on a light theme and on a dark one.
ACCENTS = {
    Accent.BLUE: "#3d86d1",
    Accent.TEAL: "#1c958f",
    Accent.GOLD: "#ab7f14",
    Accent.COPPER: "#c96c34",
    Accent.ROSE: "#d1588c",
    Accent.VIOLET: "#936cdb",
}
_GREY = "[color=#888888]{}[/color]"
DATA_MARK = "#fb."
_INERT_BRACKETS = str.maketrans("[]", "⟦⟧")
_ASCII_ENTITY = re.compile(r"&#(3[3-9]|[4-9]\d|1[01]\d|12[0-6]);")


@dataclass(frozen=True)
class Markup:
    """How one board writes a reply."""

    escape: Escape
    small: str = "{}"
    # With a ``{title}`` and a ``{text}``. Without one, the working is in small type.
    spoiler: str = ""
    accent: Accent = Accent.BLUE
    # The address of the sheets topic. Without one, the dice button is told nothing.
    data_address: str = ""

    @cached_property
    def forms(self) -> dict[Style, str]:
        """Give the BBCode around a text, for every style but a picture."""
        return {
            Style.PLAIN: "{}",
            Style.STRONG: "[b]{}[/b]",
            Style.GOOD: "[b][color=#2e9e5b]{}[/color][/b]",
            Style.BAD: "[b][color=#e0524d]{}[/color][/b]",
            Style.QUIET: _GREY,
            Style.ACCENT: f"[b][color={ACCENTS[self.accent]}]{{}}[/color][/b]",
            Style.SMALL: self.small.format(_GREY),
        }

    @cached_property
    def written(self) -> Callable[[Span], str]:
        """Write a span once, though a reply is measured before it is written."""
        return cache(partial(_span, markup=self))


def render(message: Message, markup: Markup) -> str:
    shown = [_block(each, markup) for each in message.blocks]
    working = "\n".join(_block(each, markup) for each in message.working)
    if working and markup.spoiler:
        shown.append(markup.spoiler.format(title=message.working_title, text=working))
    elif working:
        shown.append(markup.forms[Style.SMALL].format(working))
    return "\n\n".join(shown)


def render_for_a_person(message: Message, markup: Markup) -> str:
    """Write BBCode for the GM to post.

    The bot obeys the GM, so an example in it must not read as a tag.
    """
    inert = replace(markup, escape=lambda text: markup.escape(text.translate(_INERT_BRACKETS)))
    bbcode = render(message, replace(inert, data_address=""))
    # A board's visual editor would post a pasted entity as typed.
    return _ASCII_ENTITY.sub(lambda entity: full_width(chr(int(entity[1]))), bbcode)


def full_width(sign: str) -> str:
    """Return the look-alike of an ASCII sign, which means nothing to a board."""
    return chr(ord(sign) - ord("!") + ord("！"))


def split(
    message: Message, markup: Markup, max_bytes: int, max_pictures: int = 100
) -> list[Message]:
    """Split the message into parts of at most ``max_bytes``, between blocks if it can."""
    parts: list[tuple[list[Block], list[Block]]] = [([], [])]
    room, pictures = max_bytes, 0
    for kind, blocks in enumerate((message.blocks, message.working)):
        for piece, size in (x for block in blocks for x in _fitting(block, markup, max_bytes)):
            own = sum(span.style is Style.PICTURE for spans in piece for span in spans)
            if (size > room or (own and pictures + own > max_pictures)) and any(parts[-1]):
                parts.append(([], []))
                room, pictures = max_bytes, 0
            parts[-1][kind].append(piece)
            room, pictures = room - size, pictures + own
    return [replace(message, blocks=tuple(shown), working=tuple(rest)) for shown, rest in parts]


def _block(block: Block, markup: Markup) -> str:
    return "\n".join("".join(map(markup.written, spans)) for spans in block)


def _span(span: Span, markup: Markup) -> str:
    if not span.text:
        return ""
    # An address cannot be escaped, so one that could be anything else stays text.
    if span.style is Style.PICTURE and PICTURE_ADDRESS.fullmatch(span.text):
        return f"[img]{span.text}[/img]"
    text = markup.forms.get(span.style, "{}").format(markup.escape(bound(span.text)))
    has_data = span.data and markup.data_address
    link = f"{markup.data_address}{DATA_MARK}{span.data}" if has_data else span.link
    return f"[url={link}]{text}[/url]" if link else text


def _size(block: Block, markup: Markup) -> int:
    # A form sends each line break as two bytes.
    return len((_block(block, markup) + "\n\n").replace("\n", "\r\n").encode())


def _fitting(block: Block, markup: Markup, max_bytes: int) -> Iterator[tuple[Block, int]]:
    """Cut a block until each piece fits, and give the pieces with their sizes."""
    if (size := _size(block, markup)) <= max_bytes:
        yield block, size
        return
    if len(block) > 1:
        halves = [block[: len(block) // 2], block[len(block) // 2 :]]
    else:
        halves = [(spans,) for spans in _halves(block[0])]
    for half in halves:
        yield from _fitting(half, markup, max_bytes)


def _halves(spans: Line) -> tuple[Line, Line]:
    if len(spans) > 1:
        return spans[: len(spans) // 2], spans[len(spans) // 2 :]
    (span,) = spans
    span = span._replace(link="", data="")
    middle = len(span.text) // 2
    return (span._replace(text=span.text[:middle]),), (span._replace(text=span.text[middle:]),)


PLACE = "{reply}"
LONGEST_FRAME = 2_000


def is_a_frame(frame: str) -> bool:
    """Tell whether it has one place for the reply, and closes all that it opens."""
    if frame.count(PLACE) != 1 or len(frame) > LONGEST_FRAME:
        return False
    try:
        words = read_source(f"{frame}\nafter")
    except Unreadable:
        return False
    return words.text.endswith("after") and not words.breaks_quotes


def fitted(frame: str, room: int) -> tuple[str, int]:
    """Return the frame to use, and the bytes that it leaves.

    One that would take half is left out.
    """
    size = len(frame.replace(PLACE, "").replace("\n", "\r\n").encode())
    return (frame, room - size) if frame and 2 * size < room else (PLACE, room)
