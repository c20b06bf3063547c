"""Guesses each post's author and text from the page's structure, in a theme that nobody knows.

Every element of a post gets a score as a name and as a text. The place that scores best over the
whole page wins, so that one post's own HTML does not decide. It remains a guess.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from forumbridge.forum.board import Post
from forumbridge.forum.markup.tree import Element, PastBounds, class_names, one_line
from forumbridge.forum.markup.words import BLOCKS, is_left_out
from forumbridge.forum.posts import layouts
from forumbridge.forum.posts.layouts import Layout, PostFormat
from forumbridge.forum.posts.pieces import ADVERT, Piece
from forumbridge.forum.posts.reading import Parts, Reading, parse_post, post_from

_NAME_CLASS = re.compile(r"name|pseudo|author|auteur|autor|nick|nom\b|nombre|poster", re.I)
_TEXT_CLASS = re.compile(r"mess|mensa|msg|body|conte|entry|text|texte|recit|contpost", re.I)
_OTHER_CLASS = re.compile(r"field|champ|profil|rank|rang|avatar|sign|date|title|titre|vote", re.I)
_LONGEST_NAME = 60
# Prose beyond this length says no more about where the text is.
_ENOUGH_PROSE = 300
# Of one post. The last one runs on into the page's footer.
_MOST_ELEMENTS = 1_000
# More than a real page holds. Imitations may be thousands, and a parsed post takes much memory.
_MOST_COMPARED = 120
_NO_LAYOUT = Layout("", "")


@dataclass(frozen=True)
class _Spot:
    element: Element
    # Alike for the same element of the template in every post.
    place: str
    # The classes of the element, or else those of the nearest named one above it.
    names: str
    parent: "_Spot | None"
    # Of a block: its own text and that of its inline children, links aside.
    prose: str = ""


def infer_posts(pieces: Sequence[Piece], post_format: PostFormat) -> list[Reading]:
    posts = [
        Piece(post_id, "".join(row.markup for row in rows), "".join(x.surroundings for x in rows))
        for post_id, run in groupby(pieces, key=lambda piece: piece.post_id)
        if post_id != ADVERT and (rows := list(run))
    ]
    batches = (posts[at : at + _MOST_COMPARED] for at in range(0, len(posts), _MOST_COMPARED))
    return [reading for batch in batches for reading in _infer_together(batch, post_format)]


def _infer_together(posts: Sequence[Piece], post_format: PostFormat) -> list[Reading]:
    trees = [_spots_of(post.markup) for post in posts]
    avatars = {
        x.element.attributes.get("alt") for tree in trees for x in tree if x.element.tag == "img"
    }
    authors = _elect(trees, lambda spot: _as_name(spot, avatars, post_format))
    above_names = {spot.place for author in authors for spot in _lineage(author)}
    # What several posts show alike is the theme's or a profile's.
    shown = Counter((spot.place, spot.prose) for tree in trees for spot in tree)

    def as_text(spot: _Spot) -> int:
        repeats = shown[spot.place, spot.prose]
        return 0 if spot.place in above_names else _as_text(spot) // repeats**2

    bodies = _elect(trees, as_text)
    return [
        Reading(_post(*found, post_format), found[0].surroundings or found[0].markup)
        for found in zip(posts, trees, authors, bodies, strict=True)
    ]


def _post(
    piece: Piece,
    tree: list[_Spot],
    author: _Spot | None,
    body: _Spot | None,
    post_format: PostFormat,
) -> Post:
    if not (author or body):
        return Post(piece.post_id, "", None, "", fault=layouts.NO_AUTHOR_OR_BODY)
    name, text = (spot.element if spot else None for spot in (author, body))
    parts = Parts(_NO_LAYOUT, tree[0].element, name, text, author_follows=False)
    return replace(post_from(piece.post_id, parts, piece.markup, post_format), unsure_words="")


def _spots_of(markup: str) -> list[_Spot]:
    """List the elements in page order, without quotes, code and signatures."""
    spots: list[_Spot] = []
    with suppress(PastBounds):
        pending = [_Spot(parse_post(markup), "", "", None)]
        while pending and len(spots) < _MOST_ELEMENTS:
            spots.append(pending.pop())
            pending += list(_children(spots[-1]))[::-1]
    return spots


def _children(spot: _Spot) -> Iterator[_Spot]:
    seen: Counter[str] = Counter()
    for child in spot.element.iter():
        if child.is_element_node and not is_left_out(child) and child.tag != "form":
            steady = [name for name in class_names(child) if not re.search(r"\d|line$", name)]
            step = ".".join([child.tag or "", *steady[:1]])
            seen[step] += 1
            names = " ".join(class_names(child)) or ("" if child.tag == "td" else spot.names)
            prose = _running_text(child) if child.tag in BLOCKS else ""
            yield _Spot(child, f"{spot.place}/{step}:{seen[step]}", names, spot, prose)


def _lineage(spot: _Spot | None) -> Iterator[_Spot]:
    while spot:
        yield spot
        spot = spot.parent


def _elect(trees: list[list[_Spot]], score: Callable[[_Spot], int]) -> list[_Spot | None]:
    """Choose in each post the element whose place scores best over all of them.

    If equal, the one whose words vary the most, since a label's do not; and then the first.
    """
    scored = [{spot.place: score(spot) for spot in tree[1:]} for tree in trees]
    totals: Counter[str] = Counter()
    for scores in scored:
        totals.update(scores)
    best = max(totals.values(), default=0)
    tied = (spot for tree in trees for spot in tree[1:] if totals[spot.place] == best > 0)
    variety = Counter(place for place, _ in {(x.place, one_line(x.element)) for x in tied})
    return [
        max(
            (x for x in tree[1:] if totals[x.place] > 0),
            key=lambda x: (totals[x.place], variety[x.place]),
            default=None,
        )
        for tree in trees
    ]


def _as_name(spot: _Spot, avatars: Container[str | None], post_format: PostFormat) -> int:
    element = spot.element
    name = one_line(element)
    if not 0 < len(name) <= _LONGEST_NAME or "[" in name[1:] or re.search(r"\d:\d\d|:$", name):
        return 0
    links = [link for link in element.css("a") if one_line(link) == name]
    is_linked = any(
        post_format.account_id(link.attributes.get("href") or "")
        and "mentiontag" not in class_names(link)
        for link in links
    )
    if links and not is_linked:
        return 0
    own_names = f"{element.tag} {' '.join(class_names(element))}"
    is_avatars = name in avatars
    is_bold = element.tag in ("b", "strong", "h1", "h2", "h3", "h4", "th")
    is_named = bool(_NAME_CLASS.search(own_names))
    # For a guest, a name may be no more than a few words in an element of their own.
    is_bare = not any(element.iter()) and bool(re.fullmatch(r"[^\W\d][^\d.!?]{0,30}", name))
    return 16 * is_linked + 8 * is_avatars + 6 * is_named + 2 * is_bold + is_bare


def _as_text(spot: _Spot) -> int:
    prose = spot.prose
    if spot.element.tag not in BLOCKS or not re.search(r"[^\W\d]", spot.element.text()):
        return 0
    score = min(len(prose), _ENOUGH_PROSE) + _ENOUGH_PROSE // 3 * ("[" in prose)
    if _OTHER_CLASS.search(spot.names) or re.fullmatch(r".{0,30}\d:\d\d.{0,10}", prose):
        return score // 10
    return score + _ENOUGH_PROSE * bool(_TEXT_CLASS.search(spot.names))


def _running_text(element: Element) -> str:
    nodes = (x for x in element.iter(include_text=True) if x.tag not in BLOCKS and x.tag != "a")
    return " ".join("".join(node.text() for node in nodes).split())
