"""Parses one post's HTML as a browser does, within bounds, and finds its elements.

The parser is lexbor. Beautiful Soup serves for the rare selectors that lexbor does not know.
"""

import re

from bs4 import BeautifulSoup, Tag
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from soupsieve import SelectorSyntaxError

from forumbridge.forum import bounds
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.source import tokens
from forumbridge.language import Text
from forumbridge.phrases import phrase

Element = LexborNode

_NEVER_SHOWN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(script|style)(?=[\s/>]).*?(?:</\1[^<>]*>|\Z)", re.I | re.S
)
# Formatting that is left open is copied into each later block.
_MOST_COPIES = 10 * bounds.MAX_ELEMENTS

# A post this short, with few tags and no long one, cannot pass the bounds.
_SHORT_POST = 30_000
_LONG_TAG = re.compile(rf"<[^<>]{{{2 * bounds.MAX_ATTRIBUTES}}}")
_TOO_MANY = phrase("The HTML has too many elements or attributes.")


class PastBounds(Unreadable):
    """Markup that would take too long to parse. Its text suits ``Post.fault``."""


def parse_tree(markup: str) -> Element:
    """Return the ``body`` element, without comments, scripts and styles."""
    limit = bounds.MAX_POST_CHARACTERS
    if len(markup) > limit:
        raise PastBounds(phrase("The HTML is over {limit} characters long.", limit=limit))
    markup = _NEVER_SHOWN.sub("", markup)
    _check_shape(markup)
    # With no doctype, a table would be parsed by the rules of the 1990s.
    body = LexborHTMLParser(f"<!DOCTYPE html><body>{markup}").body
    assert body is not None
    return body


def matches(root: Element, selector: str) -> list[Element]:
    """Find the elements that match a selector, which a user may have typed."""
    try:
        return root.css(selector)
    except SelectolaxError:
        elements = root.css("*")
        return [elements[place] for place in places_matching(root.html or "", selector)]


def first_match(root: Element, selector: str) -> Element | None:
    return next(iter(matches(root, selector)), None)


def class_names(element: Element) -> list[str]:
    return (element.attributes.get("class") or "").split()


def one_line(element: Element) -> str:
    return " ".join(element.text().split())


def ancestors(element: Element) -> list[Element]:
    found = []
    parent = element.parent
    while parent is not None and parent.tag != "body":
        found.append(parent)
        parent = parent.parent
    return found


def _check_shape(markup: str) -> None:
    start_tags = markup.count("<") - markup.count("</")
    if (
        start_tags <= bounds.MAX_DEPTH
        and len(markup) <= _SHORT_POST
        and not _LONG_TAG.search(markup)
    ):
        return
    elements = copies = 0
    for token in tokens(markup):
        elements += bool(token.opens)
        copies += token.open_formatting
        if token.depth > bounds.MAX_DEPTH:
            raise PastBounds(_too_deep())
        if elements > bounds.MAX_ELEMENTS or copies > _MOST_COPIES or token.has_too_many_attributes:
            raise PastBounds(_TOO_MANY)


def _too_deep() -> Text:
    return phrase(
        "The HTML is nested more than {max_depth} levels deep.", max_depth=bounds.MAX_DEPTH
    )


def select_first(root: Tag, selector: str) -> Tag | None:
    return next(iter(select(root, selector, limit=1)), None)


def select(root: Tag, selector: str, limit: int = 0) -> list[Tag]:
    """Find the elements that match a selector, which a user may have typed."""
    try:
        return list(root.select(selector, limit=limit))
    except (SelectorSyntaxError, NotImplementedError, ValueError):
        raise Unreadable(
            phrase(
                '"{selector}" is not a valid CSS selector. Correct it in [theme].',
                selector=selector,
            )
        ) from None


def places_matching(mended: str, selector: str) -> list[int]:
    """Tell where the matches stand among all the elements, as lexbor counts them."""
    root = BeautifulSoup(mended, "html.parser")
    for template in root.find_all("template"):
        template.clear()
    found = {id(tag) for tag in select(root, selector)}
    return [place for place, tag in enumerate(root.find_all(True)) if id(tag) in found]
