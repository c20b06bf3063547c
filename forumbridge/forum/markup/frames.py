"""The GM's own BBCode around each reply."""

from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.bbcode import read_source

PLACE = "{reply}"
LONGEST_FRAME = 2_000


def is_a_frame(frame: str) -> bool:
    """It has one place for the reply, and leaves nothing open that would hide the reference."""
    if frame.count(PLACE) != 1 or len(frame) > LONGEST_FRAME:
        return False
    try:
        words = read_source(f"{frame}\nafter")
    except Unreadable:
        return False
    return words.text.endswith("after") and not words.breaks_quotes


def fitted(frame: str, room: int) -> tuple[str, int]:
    """The frame to use, and the bytes that it leaves. One that would take half is left out."""
    size = len(frame.replace(PLACE, "").replace("\n", "\r\n").encode())
    return (frame, room - size) if frame and 2 * size < room else (PLACE, room)
