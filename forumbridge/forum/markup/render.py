"""Writes a reply as BBCode, in the GM's frame and in as many parts as the board needs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.bbcode import read_source
from forumbridge.message import PICTURE_ADDRESS, Block, Line, Message, Span, Style

Escape = Callable[[str], str]

# Middle tones, which can be read on a light theme and on a dark one.
_MARKUP = {
    Style.PLAIN: "{}",
    Style.STRONG: "[b]{}[/b]",
    Style.GOOD: "[b][color=#2e9e5b]{}[/color][/b]",
    Style.BAD: "[b][color=#e0524d]{}[/color][/b]",
    Style.QUIET: "[color=#888888]{}[/color]",
}
_INERT_BRACKETS = str.maketrans("[]", "⟦⟧")
_ASCII_ENTITY = re.compile(r"&#(3[3-9]|[4-9]\d|1[01]\d|12[0-6]);")


def render(message: Message, escape: Escape, folded: str = "{text}") -> str:
    """Write the message as BBCode.

    ``folded`` is the board's markup for the working, with its ``{title}`` and ``{text}``.
    """
    shown, working = (
        [_block(x, escape) for x in each] for each in (message.blocks, message.working)
    )
    if working:
        shown.append(folded.format(title=message.working_title, text="\n\n".join(working)))
    return "\n\n".join(shown)


def render_for_a_person(message: Message, escape: Escape, folded: str = "{text}") -> str:
    """Write BBCode for the GM to post.

    The bot obeys the GM, so an example in it must not read as a tag.
    """
    bbcode = render(message, lambda text: escape(text.translate(_INERT_BRACKETS)), folded)
    # A board's visual editor would post a pasted entity as typed.
    return _ASCII_ENTITY.sub(lambda entity: full_width(chr(int(entity[1]))), bbcode)


def full_width(sign: str) -> str:
    """Return the look-alike of an ASCII sign, which means nothing to a board."""
    return chr(ord(sign) - ord("!") + ord("！"))


def split(
    message: Message, escape: Escape, max_bytes: int, max_pictures: int = 100
) -> list[Message]:
    """Split the message into parts of at most ``max_bytes``, between blocks where that
    is enough.
    """
    parts: list[tuple[list[Block], list[Block]]] = [([], [])]
    room, pictures = max_bytes, 0
    for kind, blocks in enumerate((message.blocks, message.working)):
        for piece in (x for block in blocks for x in _fitting(block, escape, max_bytes)):
            size = _size(piece, escape)
            own = sum(span.style is Style.PICTURE for spans in piece for span in spans)
            if (size > room or (own and pictures + own > max_pictures)) and any(parts[-1]):
                parts.append(([], []))
                room, pictures = max_bytes, 0
            parts[-1][kind].append(piece)
            room, pictures = room - size, pictures + own
    return [replace(message, blocks=tuple(shown), working=tuple(rest)) for shown, rest in parts]


def _block(block: Block, escape: Escape) -> str:
    return "\n".join("".join(_span(span, escape) for span in spans if span.text) for spans in block)


def _span(span: Span, escape: Escape) -> str:
    # An address cannot be escaped, so one that could be anything else stays text.
    if span.style is Style.PICTURE and PICTURE_ADDRESS.fullmatch(span.text):
        return f"[img]{span.text}[/img]"
    return _MARKUP.get(span.style, "{}").format(escape(span.text))


def _size(block: Block, escape: Escape) -> int:
    # A form sends each line break as two bytes.
    return len((_block(block, escape) + "\n\n").replace("\n", "\r\n").encode())


def _fitting(block: Block, escape: Escape, max_bytes: int) -> Iterator[Block]:
    if _size(block, escape) <= max_bytes:
        yield block
        return
    if len(block) > 1:
        halves = [block[: len(block) // 2], block[len(block) // 2 :]]
    else:
        halves = [(spans,) for spans in _halves(block[0])]
    for half in halves:
        yield from _fitting(half, escape, max_bytes)


def _halves(spans: Line) -> tuple[Line, Line]:
    if len(spans) > 1:
        return spans[: len(spans) // 2], spans[len(spans) // 2 :]
    (span,) = spans
    middle = len(span.text) // 2
    return (replace(span, text=span.text[:middle]),), (replace(span, text=span.text[middle:]),)


PLACE = "{reply}"
LONGEST_FRAME = 2_000


def is_a_frame(frame: str) -> bool:
    """Tell whether it has one place for the reply, and leaves nothing open to hide the
    reference.
    """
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
