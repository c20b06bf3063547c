"""Cuts a topic page at each post, before any parsing.

Whatever a post leaves open then ends with its own piece, and cannot reach the posts after it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.markup.source import read_attributes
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


@lru_cache(maxsize=1)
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
    """Tell how many start tags have that class, be they in a comment or a ``textarea``."""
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
    """Find where each mark's post starts: at the largest element that holds no other mark."""
    root = parse_page(text, with_offsets=True)
    at = {node.offset: node for node in root.find_all()}
    lineages = [_lineage(at[mark.start]) if mark.start in at else [] for mark in marks]
    limits = [-1, *(each.start for each in marks)]
    outer: list[Node | None] = []
    for lineage, limit, following in zip(lineages, limits, [*lineages[1:], []], strict=False):
        own = [x for x in lineage if limit < (x.offset or 0) and x not in following]
        if len(marks) == 1:
            own = _around_a_lone_post(lineage)
        outer.append(next(iter([*own[-1:], *lineage]), None))
    # A post may be a run of elements, the marked one among them: each run opens alike.
    before = [_elements_before(node, limit) for node, limit in zip(outer, limits, strict=False)]
    alike = takewhile(lambda row: len(set(map(_look, row))) == 1, zip(*before, strict=False))
    openings = list(alike)[-1:] if len(marks) > 1 else []
    firsts = zip(openings[0] if openings else outer, marks, strict=True)
    return [min((node and node.offset) or mark.start, mark.start) for node, mark in firsts]


def _lineage(node: Node) -> list[Node]:
    """Return the element and those around it, less the ones that the parser added."""
    return [each for each in (node, *node.ancestors()) if each.offset is not None]


def _elements_before(node: Node | None, limit: int) -> list[Node]:
    """Return its earlier siblings that start after ``limit``, the nearest first."""
    siblings = node.parent.children if node and node.parent else []
    earlier = takewhile(lambda each: each != node, siblings)
    return [x for x in earlier if isinstance(x, Node) and limit < (x.offset or 0)][::-1]


def _look(node: Node) -> str:
    return re.sub("[0-9]+", "", f"{node.name} {node.get('class')}")


def _around_a_lone_post(lineage: list[Node]) -> list[Node]:
    """Find the outermost element that is named like a post, since no neighbour bounds it."""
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
