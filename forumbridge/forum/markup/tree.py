"""Parses one post's HTML as a browser does, within bounds. The parser is lexbor."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from forumbridge.forum import bounds
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.rare_selectors import places_matching
from forumbridge.forum.markup.scan import TOKEN, VOID_ELEMENTS, read_attributes
from forumbridge.language import Text

Element = LexborNode

_NEVER_SHOWN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(script|style)(?=[\s/>]).*?(?:</\1[^<>]*>|\Z)", re.I | re.S
)
# Their end tags may be left out. Each is ended by the next of its group.
_ENDED_BY_NEXT = {
    **dict.fromkeys(("td", "th"), ("td", "th", "p")),
    **dict.fromkeys(("dd", "dt"), ("dd", "dt", "p")),
    "tr": ("tr", "td", "th", "p"),
    "li": ("li", "p"),
    "p": ("p",),
    "option": ("option",),
}
_FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike"}
_FORMATTING |= {"strong", "tt", "u"}
# Formatting that is left open is copied into each later block.
_MOST_COPIES = 10 * bounds.MAX_ELEMENTS

_TOO_MANY = Text(
    "Le HTML compte trop d'éléments ou d'attributs.",
    "The HTML has too many elements or attributes.",
)


class PastBounds(Unreadable):
    """Markup that would take too long to parse. Its text suits ``Post.fault``."""


def parse_tree(markup: str) -> Element:
    """The ``body`` element, without comments, scripts and styles."""
    limit = bounds.MAX_POST_CHARACTERS
    if len(markup) > limit:
        raise PastBounds(
            Text(
                f"Le HTML dépasse {limit} caractères.", f"The HTML is over {limit} characters long."
            )
        )
    markup = _NEVER_SHOWN.sub("", markup)
    _check_shape(markup)
    # With no doctype, a table would be parsed by the rules of the 1990s.
    body = LexborHTMLParser(f"<!DOCTYPE html><body>{markup}").body
    assert body is not None
    return body


def matches(root: Element, selector: str) -> list[Element]:
    """For a selector that a user may have typed."""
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
    """The parser cannot be stopped, so its work is judged beforehand, and never too low.

    An element counts as open until it is closed in the right order.
    """
    open_names: list[str] = []
    elements = formatting = copies = 0
    for token in TOKEN.finditer(markup):
        name = (token["name"] or "").lower()
        if len(token[0]) > 2 * bounds.MAX_ATTRIBUTES:
            _check_attributes(token["attributes"] or "")
        if token["end"]:
            formatting -= _closes(open_names, name) and name in _FORMATTING
        elif name:
            while open_names and open_names[-1] in _ENDED_BY_NEXT.get(name, ()):
                open_names.pop()
            elements += 1
            if name not in VOID_ELEMENTS and not _is_empty_drawing(name, token[0]):
                open_names.append(name)
                formatting += name in _FORMATTING
        # What looks like an attribute here may be tags to the parser, as after a textarea.
        formatting += token[0].count("<", 1)
        copies += formatting
        if len(open_names) > bounds.MAX_DEPTH:
            raise PastBounds(_too_deep())
        if elements > bounds.MAX_ELEMENTS or copies > _MOST_COPIES:
            raise PastBounds(_TOO_MANY)


def _closes(open_names: list[str], name: str) -> bool:
    while open_names and open_names[-1] != name and open_names[-1] in _ENDED_BY_NEXT:
        open_names.pop()
    return open_names[-1:] == [name] and bool(open_names.pop())


def _is_empty_drawing(name: str, tag: str) -> bool:
    return tag.endswith("/>") and name in ("path", "circle", "rect", "line", "polygon", "use")


def _check_attributes(source: str) -> None:
    if len(read_attributes(source)) > bounds.MAX_ATTRIBUTES:
        raise PastBounds(_TOO_MANY)


def _too_deep() -> Text:
    return Text(
        f"Le HTML est imbriqué sur plus de {bounds.MAX_DEPTH} niveaux.",
        f"The HTML is nested more than {bounds.MAX_DEPTH} levels deep.",
    )
