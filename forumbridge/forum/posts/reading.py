"""Reads the pieces of a topic page into posts by a theme's selectors, each piece on its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from forumbridge.forum.board import Post
from forumbridge.forum.markup.tree import (
    Element,
    PastBounds,
    ancestors,
    class_names,
    first_match,
    matches,
    parse_tree,
)
from forumbridge.forum.markup.words import (
    BLOCKS,
    PICTURE,
    all_text,
    closes_unopened_quote,
    is_from_bbcode,
    is_left_out,
    is_spoiler,
    words_in,
)
from forumbridge.forum.posts import layouts
from forumbridge.forum.posts.layouts import Layout, PostFormat
from forumbridge.forum.posts.pieces import ADVERT, Piece, count_class
from forumbridge.language import Text

# Some themes set a signature apart by a line of signs, and by nothing else.
_RULE = re.compile(r"^[_=*-]{8}", re.M)

_QUOTE_END = re.compile(r"</blockquote\s*>", re.I)
# Put after each quote's end tag, to see in the parsed tree whether that tag did end the quote.
_QUOTE_END_MARK = "quote-ended"
_CLASS = re.compile(r"\.([\w-]+)")


@dataclass(frozen=True)
class Parts:
    """One of the two at least was found."""

    layout: Layout
    root: Element
    author: Element | None
    body: Element | None
    author_follows: bool

    def joined(self, later: "Parts") -> "Parts":
        """Add the part that a later row of the same post brings."""
        if self.author:
            return replace(later, author=self.author, author_follows=False)
        author = later.author if self.layout.author_may_follow else None
        return replace(self, author=author, author_follows=True)

    @property
    def quotes_end_well(self) -> bool:
        """Quoted HTML can swallow or cut off the words that follow the quote."""
        after = (quote.next for quote in (self.body.css("blockquote") if self.body else ()))
        return all(x is not None and x.tag == "wbr" and _QUOTE_END_MARK in x.attrs for x in after)


def parse_post(markup: str) -> Element:
    return parse_tree(_QUOTE_END.sub(rf"\g<0><wbr {_QUOTE_END_MARK}>", markup))


def find_parts(markup: str, layouts: Sequence[Layout]) -> Parts | None:
    """Use the layout that matches first in the markup: a later match may be the post's own HTML."""
    selectors = {each for layout in layouts for each in (layout.author, layout.body)}
    likely = [selector for selector in selectors if _may_match(selector, markup)]
    if not likely:
        return None
    root = parse_post(markup)
    order = {node.mem_id: place for place, node in enumerate(root.traverse())}
    found = {selector: first_match(root, selector) for selector in likely}
    ranked: list[tuple[list[int], Parts]] = []
    for layout in layouts:
        author, body = found.get(layout.author), found.get(layout.body)
        follows = bool(author and body and order[author.mem_id] >= order[body.mem_id])
        if follows and not layout.author_may_follow:
            author = None
        if places := sorted(order[part.mem_id] for part in (author, body) if part):
            rank = [places[0], -len(places), places[-1]]
            ranked.append((rank, Parts(layout, root, author, body, follows)))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


@cache
def classes_needed(selector: str) -> list[list[str]]:
    """List for each alternative of a selector the classes without which it cannot match."""
    bare = re.sub(r"\[[^\]]*\]|\([^)]*\)", "", selector)
    # An escaped name is not written in the selector as it is in the page.
    return [[] if "\\" in each else _CLASS.findall(each) for each in bare.split(",")]


def _may_match(selector: str, markup: str) -> bool:
    """Spare a parse or a search where a class that the selector needs is plainly absent."""
    return any(all(name in markup for name in names) for names in classes_needed(selector))


_LONGEST_NAME_MARKUP = 400


@dataclass(frozen=True)
class Reading:
    """A post, with what is needed to judge how far the page can be believed about it."""

    post: Post
    # A stretch of the page that holds the whole post.
    markup: str
    layout: Layout | None = None
    # Bracketed words in the post's piece, but outside its text, its signature and its links.
    beside: str = ""
    # The text's element holds more than running text: a signature could be part of it.
    has_blocks: bool = False


@dataclass
class _Draft:
    """A post, as far as its rows have been met."""

    post_id: int
    markup: str
    surroundings: str
    parts: Parts | None = None
    fault: Text | None = None
    next_advert: str = ""

    def absorb(self, row: "_Draft") -> bool:
        """A theme may spread a post over several rows, but gives it one author and one body.

        Rows are never parsed together, as the first might be an imitation left open.
        """
        mine, its = self.parts, row.parts
        if row.fault or row.surroundings or (its and (row.post_id != self.post_id or self.fault)):
            return False
        if mine and its:
            if (mine.author and its.author) or (mine.body and its.body):
                return False
            self.parts = mine.joined(its)
        elif its:
            # An empty row may be where the post before has hidden its real author.
            if _count_authors(self.markup, its.layout):
                return False
            self.parts = its
        self.markup += row.markup
        return True


def stretches(pieces: Sequence[Piece]) -> list[tuple[Piece, ...]]:
    """Group each piece that has a new id with the adverts and repeated ids that follow it."""
    found: list[list[Piece]] = []
    seen = {ADVERT}
    for piece in pieces:
        if piece.post_id not in seen:
            found.append([])
        if found:
            found[-1].append(piece)
        seen.add(piece.post_id)
    return [tuple(each) for each in found]


def read_by_layouts(
    stretch: Sequence[Piece], layouts: Sequence[Layout], post_format: PostFormat
) -> list[Reading]:
    """Read the post of one of the ``stretches``, and each imitation in it, in page order."""
    return [_read(draft, post_format) for draft in _drafts(stretch, layouts)]


def _drafts(pieces: Sequence[Piece], layouts: Sequence[Layout]) -> Iterator[_Draft]:
    """Give one post at a time, since each parsed post holds up to a megabyte."""
    draft = None
    for piece in pieces:
        if piece.post_id == ADVERT:
            if draft:
                draft.next_advert += piece.markup
            continue
        row = _draft(piece, layouts)
        if not (draft and draft.absorb(row)):
            if draft:
                yield draft
            draft = row
    if draft:
        yield draft


def post_from(post_id: int, parts: Parts, markup: str, post_format: PostFormat) -> Post:
    # A theme may put the member's rank in the name's element, on a line below.
    lines = words_in(parts.author).text if parts.author else ""
    name = " ".join(lines.partition("\n")[0].split())
    if not (parts.author and name):
        return Post(post_id, "", None, "", fault=layouts.NO_AUTHOR)
    author_id = _author_id(parts.author, parts.author_follows, post_format)
    if parts.body is None:
        return Post(post_id, name, author_id, "", fault=layouts.NO_BODY)
    words = words_in(parts.body, _signatures(parts), post_format.smiley)
    stray = closes_unopened_quote(markup)
    if words.has_quote and (stray or not parts.quotes_end_well):
        return Post(post_id, name, author_id, "", True, True, layouts.BROKEN_QUOTE)
    post = Post(
        post_id,
        name,
        author_id,
        words.text,
        words.has_quote,
        words.breaks_quotes or stray,
        framed=words.framed,
        picture=words.picture,
    )
    post = replace(post, has_hidden_text=True) if words.has_hidden_text else post
    if PICTURE in words.text or _ends_like_a_signature(parts, words.text):
        return replace(post, unsure_words=all_text(parts.body.html or ""))
    return post


def _draft(piece: Piece, layouts: Sequence[Layout]) -> _Draft:
    draft = _Draft(piece.post_id, piece.markup, piece.surroundings)
    try:
        draft.parts = find_parts(piece.markup, layouts)
    except PastBounds as error:
        draft.fault = error.text
    return draft


def _read(draft: _Draft, post_format: PostFormat) -> Reading:
    parts, whole = draft.parts, draft.surroundings or draft.markup
    if parts is None:
        fault = draft.fault or layouts.NO_AUTHOR_OR_BODY
        return Reading(Post(draft.post_id, "", None, "", fault=fault), whole)
    post = post_from(draft.post_id, parts, draft.markup, post_format)
    if post.fault in layouts.THEME_FAULTS or parts.body is None:
        return Reading(post, whole)
    if parts.author_follows and _may_be_imitated(draft, parts.layout, post.author_id):
        return Reading(Post(post.id, "", None, "", fault=layouts.AUTHOR_IN_DOUBT), whole)
    blocks = (x for x in _shown_children(parts, parts.body) if x.tag in BLOCKS)
    has_blocks = any(x.tag == "hr" or x.text().strip() for x in blocks) or bool(
        _RULE.search(post.text)
    )
    return Reading(post, whole, parts.layout, _words_beside(parts, parts.body), has_blocks)


def _signatures(parts: Parts) -> list[Element]:
    return matches(parts.root, parts.layout.signature) if parts.layout.signature else []


def _shown_children(parts: Parts, body: Element) -> list[Element]:
    signatures = _signatures(parts)
    children = (child for child in body.iter() if child.is_element_node and child.tag != "br")
    return [child for child in children if not is_left_out(child) and child not in signatures]


def _ends_like_a_signature(parts: Parts, text: str) -> bool:
    """Tell whether a bracket follows the message, in an element not known to be a spoiler."""
    if "[" not in text or parts.body is None:
        return False
    named = (x for x in _shown_children(parts, parts.body) if _has_a_themes_class(x))
    boxes = [words_in(x).text for x in named if not is_spoiler(x.attributes)]
    return bool(boxes) and "[" in boxes[-1] and boxes[-1] != text and text.endswith(boxes[-1])


def _has_a_themes_class(element: Element) -> bool:
    return not all(map(is_from_bbcode, class_names(element)))


def _words_beside(parts: Parts, body: Element) -> str:
    if parts.root.text().count("[") == body.text().count("["):
        return ""
    text = words_in(parts.root, [body, *_signatures(parts), *parts.root.css("a")]).text
    return text if "[" in text else ""


def _author_id(author: Element, follows_body: bool, post_format: PostFormat) -> int | None:
    """Read the id only from the name's own link: a profile field or a body may link to anyone."""
    # Past the body, a link that the post left open would wrap the name.
    around = [] if follows_body else ancestors(author)
    for link in (*author.css("a"), *(each for each in around if each.tag == "a")):
        found = post_format.account_id(link.attributes.get("href") or "")
        if found and "mentiontag" not in class_names(link):
            return found
    avatar = None if follows_body else _previous_element(author)
    if avatar is None or "postprofile-avatar" not in class_names(avatar):
        return None
    return post_format.account_id(f"/u{avatar.attributes.get('data-id')}") or None


def _previous_element(element: Element) -> Element | None:
    node = element.prev
    while node is not None and not node.is_element_node:
        node = node.prev
    return node


def _may_be_imitated(draft: _Draft, layout: Layout, author_id: int | None) -> bool:
    """Where the name follows the body, the body can bring a name and hide the real one.

    It can also open a false advert for the real one to fall into. A true advert has no profile.
    """
    if _count_authors(draft.markup, layout) != 1:
        return True
    advert = draft.next_advert
    if not advert:
        return False
    # The page's last advert runs on into the footer, which links to members too.
    name = advert.partition(classes_needed(layout.author)[-1][-1])[2][:_LONGEST_NAME_MARKUP]
    has_profile = _count_authors(advert, layout) > 1 or re.search(r"/u[0-9]", name)
    return author_id is None or bool(has_profile)


def _count_authors(markup: str, layout: Layout) -> int:
    needed = classes_needed(layout.author)[-1]
    return count_class(markup, needed[-1]) if needed else 0
