"""A whole page as lexbor parses it, for finding its links and forms.

A post's words are never read here: ``tree`` parses each post apart from the others. A page is not
refused for what one of its posts holds, so markup that would overwork the parser is defused.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumbridge.forum import bounds
from forumbridge.forum.markup.source import FORMATTING, TOKEN, tokens

# With this after its name, the parser takes ``<b>`` for an unknown element, which it never copies.
_PLAIN = "-\uffef"
_MADE_PLAIN = FORMATTING - {"a"}
_FORMATTING_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_MADE_PLAIN))})(?=[\s/>])", re.I)
# A page that is shorter than this parses quickly, whatever it holds.
_SHORT_PAGE = 60_000
# Looser than a post's, since a theme's small slips add up over a page.
_DEEPEST = 10 * bounds.MAX_DEPTH
_KEPT_AT_ANY_DEPTH = {"a", "form", "input", "textarea", "script", "style"}
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")
_OFFSET = "data-source-offset"


class Node:
    """An element. Two nodes are equal if they are the same element of the same page."""

    __slots__ = ("_element", "_order")

    def __init__(self, element: LexborNode, order: dict[int, int]) -> None:
        self._element = element
        # Shared by the page's nodes, and filled when it is first asked for.
        self._order = order

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._element.mem_id == other._element.mem_id

    def __hash__(self) -> int:
        return self._element.mem_id

    @property
    def name(self) -> str:
        return (self._element.tag or "").removesuffix(_PLAIN)

    @property
    def order(self) -> int:
        """Its rank among the page's elements."""
        if not self._order:
            elements = self._element.parser.css("*")
            self._order.update((each.mem_id, rank) for rank, each in enumerate(elements))
        return self._order[self._element.mem_id]

    @property
    def offset(self) -> int | None:
        """Where its start tag is in the markup, if the page was parsed ``with_offsets``."""
        return int(found) if (found := self.get(_OFFSET)) else None

    @property
    def parent(self) -> "Node | None":
        return next(self.ancestors(), None)

    @property
    def children(self) -> list["Node | str"]:
        return [
            Node(child, self._order) if child.is_element_node else _as_typed(child.text_content)
            for child in self._element.iter(include_text=True)
            if child.is_element_node or child.is_text_node
        ]

    @property
    def raw_text(self) -> str:
        """The text with its spaces and line breaks, as a ``textarea`` holds it."""
        return _as_typed(self._element.text())

    @property
    def text(self) -> str:
        return " ".join(self.raw_text.split())

    @property
    def words(self) -> list[str]:
        """The words of its text, where every element's edge ends one."""
        return _as_typed(self._element.text(separator=" ")).split()

    def has(self, attribute: str) -> bool:
        return attribute in self._element.attrs

    def get(self, attribute: str) -> str:
        """Return the attribute's value, which is empty if there is none."""
        return _as_typed(self._element.attrs.get(attribute))

    def has_class(self, name: str) -> bool:
        return name in self.get("class").split()

    def holds(self, other: "Node") -> bool:
        return self in other.ancestors()

    def ancestors(self) -> Iterator["Node"]:
        element = self._element.parent
        while element is not None and element.tag != "html":
            yield Node(element, self._order)
            element = element.parent

    def find_all(self, name: str = "", class_: str = "", **attributes: str) -> Iterator["Node"]:
        selector = (name + _PLAIN * (name in _MADE_PLAIN) or "*") + (class_ and f".{class_}")
        selector += "".join(f'[{key}="{value}"]' for key, value in attributes.items())
        scope = self._scope()
        found = (each for each in scope.css(selector) if each.mem_id != scope.mem_id)
        return (Node(each, self._order) for each in found)

    def find(self, name: str = "", class_: str = "", **attributes: str) -> "Node | None":
        return next(self.find_all(name, class_, **attributes), None)

    def _scope(self) -> LexborNode:
        """A form that opens between a table's rows is left empty, yet owns the table's fields."""
        scope = self._element
        if scope.tag == "form":
            while scope.tag != "table" and scope.parent and scope.parent.tag in _TABLE_PARTS:
                scope = scope.parent
        return scope


def parse_page(markup: str, *, with_offsets: bool = False) -> Node:
    """Return the ``body`` element, with the head's elements in it and no scripts or styles."""
    if with_offsets:
        markup = TOKEN.sub(_with_offset, markup)
    if len(markup) > _SHORT_PAGE:
        markup = "".join(_within_bounds(markup))
    plain = _FORMATTING_TAG.sub(rf"\g<0>{_PLAIN}", markup)
    page = LexborHTMLParser(f"<!DOCTYPE html><body>{plain}")
    page.strip_tags(["script", "style"])
    assert page.body is not None
    return Node(page.body, {})


def _with_offset(token: re.Match[str]) -> str:
    if token["end"] or not token["name"]:
        return token[0]
    return f"<{token['name']} {_OFFSET}={token.start()} {token[0][len(token['name']) + 1 :]}"


def _within_bounds(markup: str) -> Iterator[str]:
    position = 0
    for token in tokens(markup):
        is_too_deep = token.depth > _DEEPEST and token.opens not in _KEPT_AT_ANY_DEPTH
        if (token.opens and is_too_deep) or token.has_too_many_attributes:
            yield markup[position : token.match.start()]
            position = token.match.end()
    yield markup[position:]


def _as_typed(text: str | None) -> str:
    return (text or "").replace(_PLAIN, "")
