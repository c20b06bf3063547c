"""Finds the author and the body in one post's markup, and so which theme it is in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bs4 import Tag

from forumbridge.forum.forumactif.themes import Layout
from forumbridge.forum.soup import parse, select_first

_QUOTE_END = re.compile(r"</blockquote\s*>", re.I)
# Put after each quote's end tag, to see in the parsed tree whether that tag did end the quote.
_QUOTE_END_MARK = "quote-ended"
_CLASS = re.compile(r"\.([\w-]+)")


@dataclass(frozen=True)
class Parts:
    """One of the two at least was found."""

    layout: Layout
    root: Tag
    author: Tag | None
    body: Tag | None
    author_follows: bool

    @property
    def quotes_end_well(self) -> bool:
        """Quoted HTML can swallow or cut off the words that follow the quote."""
        quotes = self.body.find_all("blockquote") if self.body else []
        after = (quote.next_sibling for quote in quotes)
        return all(isinstance(mark, Tag) and mark.has_attr(_QUOTE_END_MARK) for mark in after)


def find_parts(markup: str, layouts: Sequence[Layout]) -> Parts | None:
    """By the layout that matches first in the markup: a later match may be the post's own HTML."""
    likely = [x for x in layouts if _may_match(x.author, markup) or _may_match(x.body, markup)]
    if not likely:
        return None
    root = parse(_QUOTE_END.sub(rf"\g<0><wbr {_QUOTE_END_MARK}>", markup))
    order = {id(node): place for place, node in enumerate(root.descendants)}
    matches = {
        selector: select_first(root, selector) if _may_match(selector, markup) else None
        for selector in {each for layout in likely for each in (layout.author, layout.body)}
    }
    ranked: list[tuple[list[int], Parts]] = []
    for layout in likely:
        author, body = matches[layout.author], matches[layout.body]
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


def _may_match(selector: str, markup: str) -> bool:
    """Spares a parse or a search where a class that the selector needs is plainly absent."""
    return any(all(name in markup for name in names) for names in classes_needed(selector))
