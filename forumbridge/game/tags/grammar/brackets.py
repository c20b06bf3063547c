"""Finding what stands in square brackets in a post."""

import re
from collections.abc import Iterator

from forumbridge.game.limits import MAX_TAG_LENGTH
from forumbridge.game.text.folding import DOUBLE_QUOTES

_PLAIN = re.compile(r"\[[^\[\]]*+\]?")
_QUOTES = DOUBLE_QUOTES
# A note may hold brackets, as long as they come in pairs.
_IN_NOTE = rf"(?:[^\[\]{_QUOTES}]|\[[^\[\]]*+\])*+"
_WITH_NOTES = re.compile(rf"\[(?:[^\[\]{_QUOTES}]++|[{_QUOTES}]{_IN_NOTE}[{_QUOTES}])*+\]")
_ROOM = 2 * MAX_TAG_LENGTH
_SHOWN_OF_UNCLOSED = 120


def bracket_at(text: str, start: int) -> str:
    """From the ``[`` at ``start`` to its ``]``. One that is never closed ends with its line."""
    match = _WITH_NOTES.match(text, start, start + _ROOM) or _PLAIN.match(text, start)
    found = match[0] if match else "["
    if not found.endswith("]"):
        return found[:_SHOWN_OF_UNCLOSED].splitlines()[0].rstrip()
    return found


def openings(text: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(r"\[(?![\[\]/])", text))
