"""Finds the author and the body in one post's markup, and so which theme it is in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from bs4 import Tag

from forumbridge.forum.forumactif.themes import Layout
from forumbridge.forum.markup.soup import parse, select_first
from forumbridge.forum.markup.words import classes

_QUOTE_END = re.compile(r"</blockquote\s*>", re.I)
# Put after each quote's end tag, to see in the parsed tree whether that tag did end the quote.
_QUOTE_END_MARK = "quote-ended"
_WORD = re.compile(r"[\w-]+")
_OPENING_CLASS = re.compile(r"\.([\w-]+)((?: >)? [\w >]+)?")
_CLASS = re.compile(r"\.([\w-]+)")
_CHILD = re.compile(r" > ([a-z]+)")


@dataclass(frozen=True)
class Parts:
    """One of the two at least was found."""

    layout: Layout
    root: Tag
    author: Tag | None
    body: Tag | None
    author_follows: bool

    def joined(self, later: "Parts") -> "Parts":
        """With the part that a later row of the same post brings."""
        if self.author:
            return replace(later, author=self.author, author_follows=False)
        author = later.author if self.layout.author_may_follow else None
        return replace(self, author=author, author_follows=True)

    @property
    def quotes_end_well(self) -> bool:
        """Quoted HTML can swallow or cut off the words that follow the quote."""
        quotes = self.body.find_all("blockquote") if self.body else []
        after = (quote.next_sibling for quote in quotes)
        return all(isinstance(mark, Tag) and mark.has_attr(_QUOTE_END_MARK) for mark in after)


def find_parts(markup: str, layouts: Sequence[Layout]) -> Parts | None:
    """By the layout that matches first in the markup: a later match may be the post's own HTML."""
    words = set(_WORD.findall(markup))
    selectors = {each for layout in layouts for each in (layout.author, layout.body)}
    likely = [selector for selector in selectors if _may_match(selector, words)]
    if not likely:
        return None
    root = parse(_QUOTE_END.sub(rf"\g<0><wbr {_QUOTE_END_MARK}>", markup))
    order = {id(node): place for place, node in enumerate(root.descendants)}
    matches = {selector: _first(root, selector) for selector in likely}
    ranked: list[tuple[list[int], Parts]] = []
    for layout in layouts:
        author, body = matches.get(layout.author), matches.get(layout.body)
        follows = bool(author and body and order[id(author)] >= order[id(body)])
        if follows and not layout.author_may_follow:
            author = None
        if places := sorted(order[id(part)] for part in (author, body) if part):
            rank = [places[0], -len(places), places[-1]]
            ranked.append((rank, Parts(layout, root, author, body, follows)))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


@cache
def classes_needed(selector: str) -> list[list[str]]:
    """For each alternative of a selector, the classes without which it cannot match."""
    bare = re.sub(r"\[[^\]]*\]|\([^)]*\)", "", selector)
    # An escaped name is not written in the selector as it is in the page.
    return [[] if "\\" in each else _CLASS.findall(each) for each in bare.split(",")]


def _first(root: Tag, selector: str) -> Tag | None:
    """Searches only around the class that the selector opens with: a search is slow."""
    opening = _OPENING_CLASS.fullmatch(selector)
    if opening is None:
        return select_first(root, selector)
    anchors = (x for x in root.descendants if isinstance(x, Tag) and opening[1] in classes(x))
    anchor = next(anchors, None)
    if anchor is None or not opening[2]:
        return anchor
    if child := _CHILD.fullmatch(opening[2]):
        children = (x for x in anchor.children if isinstance(x, Tag) and x.name == child[1])
        return next(children, None) or select_first(root, selector)
    return select_first(anchor, selector) or select_first(root, selector)


def _may_match(selector: str, words: set[str]) -> bool:
    """Spares a parse or a search where a class that the selector needs is plainly absent."""
    return any(words.issuperset(names) for names in classes_needed(selector))
