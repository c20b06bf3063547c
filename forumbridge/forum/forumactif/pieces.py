"""Cuts a topic page at each ``post--N``, before any parsing.

Whatever a post leaves open then ends with its own piece, and cannot reach the posts after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from forumbridge.forum.markup.scan import read_attributes

ADVERT = 0

# A real start tag: the words of a post or of a code block have their "<" escaped.
_TAG = re.compile(r"<([a-zA-Z][a-zA-Z0-9-]*)\s([^<>]*)")
_MARKER = re.compile(r"post--([0-9]{1,12})")
# A parser drops a row or a cell that is in no table.
_CONTEXT = {"tbody": "<table>", "tr": "<table>", "td": "<table><tr>"}


@dataclass(frozen=True)
class Piece:
    post_id: int
    markup: str


@dataclass(frozen=True)
class CutPage:
    # All that comes before the first post. No post can write here.
    head: str
    # The last piece runs to the end of the page.
    pieces: tuple[Piece, ...]


def cut(text: str) -> CutPage:
    markers = list(_markers(text))
    edges = [*(tag.start() for tag, _ in markers), len(text)]
    pieces = (
        Piece(post_id, _CONTEXT.get(tag[1].lower(), "") + text[tag.start() : end])
        for (tag, post_id), end in zip(markers, edges[1:], strict=True)
    )
    return CutPage(text[: edges[0]], tuple(pieces))


def markup_by_post(page: CutPage) -> dict[int, str]:
    posts: dict[int, str] = {}
    for piece in page.pieces:
        if piece.post_id != ADVERT:
            posts[piece.post_id] = posts.get(piece.post_id, "") + piece.markup
    return posts


def head_of(text: str) -> str:
    first = next(_markers(text), None)
    return text[: first[0].start()] if first else text


def count_class(markup: str, name: str) -> int:
    """How many start tags have that class, be they in a comment or a ``textarea``."""
    return sum(name in tag[2] and name in _classes(tag) for tag in _TAG.finditer(markup))


def _markers(text: str) -> Iterator[tuple[re.Match[str], int]]:
    if "post--" not in text:
        return
    for tag in _TAG.finditer(text):
        if "post--" in tag[2]:
            marker = next(filter(None, map(_MARKER.fullmatch, _classes(tag))), None)
            if marker:
                yield tag, int(marker[1])


def _classes(tag: re.Match[str]) -> list[str]:
    return read_attributes(tag[2]).get("class", "").split()
