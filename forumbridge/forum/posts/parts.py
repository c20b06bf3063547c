"""Finds the author and the body in one post's markup, and so which theme it is in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from forumbridge.forum.markup.tree import Element, first_match, parse_tree
from forumbridge.forum.posts.layouts import Layout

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
        """With the part that a later row of the same post brings."""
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
    """By the layout that matches first in the markup: a later match may be the post's own HTML."""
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
    """For each alternative of a selector, the classes without which it cannot match."""
    bare = re.sub(r"\[[^\]]*\]|\([^)]*\)", "", selector)
    # An escaped name is not written in the selector as it is in the page.
    return [[] if "\\" in each else _CLASS.findall(each) for each in bare.split(",")]


def _may_match(selector: str, markup: str) -> bool:
    """Spares a parse or a search where a class that the selector needs is plainly absent."""
    return any(all(name in markup for name in names) for names in classes_needed(selector))
