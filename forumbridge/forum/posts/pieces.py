"""Cuts a topic page at each post, before any parsing.

Whatever a post leaves open then ends with its own piece, and cannot reach the posts after it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import NamedTuple

from forumbridge.forum.markup.scan import Node, read_attributes, scan
from forumbridge.forum.posts.layouts import Mark, PostFormat

ADVERT = 0

# A real start tag: the words of a post or of a code block have their "<" escaped.
_TAG = re.compile(r"<([a-zA-Z][a-zA-Z0-9-]*)\s([^<>]*)")
_LONGEST_TAG = 4_000
# A parser drops a row or a cell that is in no table.
_CONTEXT = {"tbody": "<table>", "tr": "<table>", "td": "<table><tr>"}
_POST_ELEMENT = re.compile(r"post|message|msg|comment", re.I)


@dataclass(frozen=True)
class Piece:
    post_id: int
    markup: str
    # Where it is unsure where the post starts and ends: a stretch that holds all of it for sure.
    surroundings: str = ""


@dataclass(frozen=True)
class CutPage:
    # All that comes before the first post. No post can write here.
    head: str
    # The last piece runs to the end of the page.
    pieces: tuple[Piece, ...]
    # Cut at the engine's own marker, where the known themes open a post.
    marked: bool = True


class _Found(NamedTuple):
    start: int
    post_id: int


def cut_page(text: str, post_format: PostFormat) -> CutPage:
    markers = list(_find(text, post_format.marker))
    quoted = {each.post_id for each in _find(text, post_format.other_marks[0])}
    # In a theme that has lost the marker, a post could bring one and hide all the others.
    if markers and quoted <= {each.post_id for each in markers} | {ADVERT}:
        starts = [each.start for each in markers]
        return CutPage(text[: starts[0]], _pieces(text, markers, starts))
    return _cut_at_other_marks(text, post_format, quoted)


def markup_by_post(page: CutPage) -> dict[int, str]:
    posts: dict[int, str] = {}
    for piece in page.pieces:
        if piece.post_id != ADVERT:
            posts[piece.post_id] = posts.get(piece.post_id, "") + piece.markup
    return posts


def before_first(text: str, mark: Mark) -> str:
    first = next(_find(text, mark), None)
    return text[: first.start] if first else text


def count_class(markup: str, name: str) -> int:
    """How many start tags have that class, be they in a comment or a ``textarea``."""
    return sum(name in _words_of(tag, "class") for tag in _tags_holding(markup, name))


def _cut_at_other_marks(text: str, post_format: PostFormat, quoted: set[int]) -> CutPage:
    found = _find_all(text, (post_format.marker, *post_format.other_marks))
    weak = (_find_all(text, [mark]) for mark in post_format.weak_marks)
    found = found or next(filter(None, weak), [])
    # The theme's header may use such names for tabs and the like.
    first = next((place for place, each in enumerate(found) if each.post_id in quoted), 0)
    runs = [list(run) for _, run in groupby(found[first:], key=lambda each: each.post_id)]
    if not runs:
        return CutPage(text, ())
    marks = [run[0] for run in runs]
    starts = _outer_starts(text, marks)
    pieces = _pieces(text, marks, starts)
    if len(marks) == 1 or starts != [each.start for each in marks]:
        edges = [0, *(run[-1].start for run in runs[:-1])]
        ends = [*(each.start for each in marks[1:]), len(text)]
        pieces = tuple(
            Piece(piece.post_id, piece.markup, text[edge:end])
            for piece, edge, end in zip(pieces, edges, ends, strict=True)
        )
    return CutPage(text[: starts[0]], pieces, marked=False)


def _outer_starts(text: str, marks: list[_Found]) -> list[int]:
    """For each mark, where its post starts: at the largest element that holds no other mark."""
    nodes = list(scan(text).find_all())
    places = [node.start for node in nodes]
    limits = [-1, *(each.start for each in marks), len(text) + 1]
    outer = []
    for place, mark in enumerate(marks):
        node = nodes[max(bisect_right(places, mark.start) - 1, 0)]
        lineage = [each for each in (node, *node.ancestors()) if each.name]
        own = [x for x in lineage if limits[place] < x.start and x.end <= limits[place + 2]]
        if len(marks) == 1:
            own = _around_a_lone_post(lineage)
        outer.append(own[-1] if own else node)
    # A post may be a run of elements, the marked one among them: each run opens alike.
    before = [_elements_before(node, limit) for node, limit in zip(outer, limits, strict=False)]
    alike = takewhile(lambda row: len(set(map(_look, row))) == 1, zip(*before, strict=False))
    openings = list(alike)[-1:] if len(marks) > 1 else []
    starts = [node.start for node in (openings[0] if openings else outer)]
    return [min(start, mark.start) for start, mark in zip(starts, marks, strict=True)]


def _elements_before(node: Node, limit: int) -> list[Node]:
    """Its siblings that start after ``limit``, the nearest first."""
    siblings = node.parent.children if node.parent else []
    return [x for x in siblings if isinstance(x, Node) and limit < x.start < node.start][::-1]


def _look(node: Node) -> str:
    return re.sub("[0-9]+", "", f"{node.name} {node.get('class')}")


def _around_a_lone_post(lineage: list[Node]) -> list[Node]:
    """With no neighbour to bound it, the outermost element that is named like a post."""
    inside = [x for x in lineage if x.name not in ("html", "body") and not x.find("form")]
    named = [x for x in inside if _POST_ELEMENT.search(f"{x.get('class')} {x.get('id')}")]
    return named or inside


def _pieces(text: str, marks: list[_Found], starts: list[int]) -> tuple[Piece, ...]:
    def markup(start: int, end: int) -> str:
        name = re.match(r"<(\w*)", text[start : start + 8])
        return _CONTEXT.get(name[1].lower() if name else "", "") + text[start:end]

    spans = zip(marks, starts, [*starts[1:], len(text)], strict=True)
    return tuple(Piece(mark.post_id, markup(start, end)) for mark, start, end in spans)


def _find_all(text: str, marks: Iterable[Mark]) -> list[_Found]:
    return sorted(found for mark in marks for found in _find(text, mark))


def _find(text: str, mark: Mark) -> Iterator[_Found]:
    for tag in _tags_holding(text, mark.needle):
        words = _words_of(tag, mark.attribute)
        if match := next(filter(None, map(mark.pattern.fullmatch, words)), None):
            yield _Found(tag.start(), int(match[1]))


def _tags_holding(text: str, needle: str) -> Iterator[re.Match[str]]:
    place = text.find(needle)
    while place >= 0:
        tag = _TAG.match(text, max(text.rfind("<", max(place - _LONGEST_TAG, 0), place), 0))
        holds = tag is not None and tag.start() < place < tag.end()
        if tag and holds:
            yield tag
        # If it stands in no tag, neither does any other before the next tag.
        resume = tag.end() if tag and holds else text.find("<", place)
        place = text.find(needle, resume) if resume >= 0 else -1


def _words_of(tag: re.Match[str], attribute: str) -> list[str]:
    return read_attributes(tag[2]).get(attribute, "").split()
