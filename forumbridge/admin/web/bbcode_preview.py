"""A rough picture of the GM's frame. Only their board can show it exactly."""

import re
from dataclasses import dataclass

from forumbridge.forum.markup.bbcode import own_words
from forumbridge.forum.markup.frames import PLACE

_QUOTE = re.compile(r"\[/?quote[^\]]*\]|</?blockquote[^>]*>", re.I)


@dataclass(frozen=True)
class FramePreview:
    before: str
    after: str
    is_boxed: bool
    is_centred: bool


def framed_preview(frame: str) -> FramePreview:
    """Its words, never its markup: the page must not run whatever was pasted there."""
    before, _, after = frame.partition(PLACE)
    is_boxed = any(_is_open(name, before) for name in ("quote", "blockquote", "table", "div"))
    is_centred = _is_open("center", before)
    # The reply lies inside the frame's quote, whose words would be left out.
    before, after = (own_words(_QUOTE.sub("", side)) for side in (before, after))
    return FramePreview(before, after, is_boxed, is_centred)


def _is_open(name: str, markup: str) -> bool:
    tags = re.findall(rf"[\[<](/?){name}\b", markup, re.I)
    return tags.count("") > tags.count("/")
