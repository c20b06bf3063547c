"""A quick, rough tree of a page, for finding its links and forms. Its time is linear.

It does not mend broken markup as a browser does, so a post's words are read with ``tree``.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from forumbridge.forum import bounds

# Each branch also ends at the end of the text, so that none can fail and be tried again.
TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))|<[!?][^>]*>?"""
    r"""|<(?P<end>/?)(?P<name>[a-zA-Z][^\s/>]*)"""
    r"""(?P<attributes>(?:[^>=]+|=\s*"[^"]*"|=\s*'[^']*'|=)*)>?""",
    re.S,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
# In an attribute, the "&copy" of "?a=1&copy=2" is no entity.
_ENTITY = re.compile(r"&#?\w{1,32};")
_ENDLESS_NUMBER = re.compile(r"&#(?:[0-9]{20,}|[xX][0-9a-fA-F]{20,});?")
_RAW_TEXT_ENDS = {
    name: re.compile(rf"</{name}\b", re.I) for name in ("script", "style", "textarea", "title")
}
VOID_ELEMENTS = {
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "wbr",
}
# A start tag, and the open elements that it ends.
_ENDS = {
    "a": ("a",),
    "p": ("p",),
    "li": ("li", "p"),
    "dd": ("dd", "dt", "p"),
    "dt": ("dd", "dt", "p"),
    "td": ("td", "th", "p"),
    "th": ("td", "th", "p"),
    "tr": ("tr", "td", "th", "p"),
    "option": ("option",),
}
# How far up to look for a cell, so that the time stays linear.
_NEAR = 8


class Node:
    __slots__ = ("_attributes", "children", "end", "name", "parent", "source", "start")

    def __init__(self, name: str, source: str, parent: "Node | None", start: int) -> None:
        self.name = name
        # The attributes as written. Most are never asked for, so they are read on demand.
        self.source = source
        self.parent = parent
        self.children: list[Node | str] = []
        # Where the start tag begins, and where the content stops, in the scanned text.
        self.start = self.end = start
        self._attributes: dict[str, str] | None = None

    @property
    def attributes(self) -> dict[str, str]:
        if self._attributes is None:
            self._attributes = read_attributes(self.source)
        return self._attributes

    def get(self, attribute: str) -> str:
        """The attribute's value; empty if there is none."""
        return self.attributes.get(attribute, "")

    def has_class(self, name: str) -> bool:
        return name in self.source and name in self.get("class").split()

    def walk(self) -> Iterator["Node | str"]:
        """The elements and raw texts inside this one, in page order."""
        pending = self.children[::-1]
        while pending:
            child = pending.pop()
            yield child
            if isinstance(child, Node):
                pending += child.children[::-1]

    def find_all(self, name: str = "", class_: str = "", **attributes: str) -> Iterator["Node"]:
        for node in self.walk():
            if (
                isinstance(node, Node)
                and (not name or node.name == name)
                and (not class_ or node.has_class(class_))
                and all(node.get(key) == value for key, value in attributes.items())
            ):
                yield node

    def find(self, name: str = "", class_: str = "", **attributes: str) -> "Node | None":
        return next(self.find_all(name, class_, **attributes), None)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    @property
    def raw_text(self) -> str:
        """The text with its spaces and line breaks, as a ``textarea`` holds it."""
        return unescape("".join(part for part in self.walk() if isinstance(part, str)))

    @property
    def text(self) -> str:
        return " ".join(self.raw_text.split())


def scan(markup: str) -> Node:
    """The root of the tree. Elements past the depth bound are kept, but not nested further."""
    root = top = Node("", "", None, 0)
    open_names: Counter[str] = Counter()
    depth = position = 0

    def close(at: int) -> str:
        nonlocal top, depth
        closed, top, depth = top, top.parent or root, depth - 1
        closed.end = at
        open_names[closed.name] -= 1
        return closed.name

    while token := TOKEN.search(markup, position):
        start = token.start()
        if start > position:
            top.children.append(markup[position:start])
        position = token.end()
        name = (token["name"] or "").lower()
        if token["end"]:
            is_spare = name == "div" and top.name != "div" and _is_in_a_cell_with_no_div(top)
            while open_names[name] and not is_spare and close(start) != name:
                pass
        elif name:
            while top.name in _ENDS.get(name, ()):
                close(start)
            node = Node(name, token["attributes"], top, start)
            top.children.append(node)
            if name in _RAW_TEXT_ENDS:
                position = _take_raw_text(node, markup, position)
            elif name not in VOID_ELEMENTS and depth <= bounds.MAX_DEPTH:
                top, depth = node, depth + 1
                open_names[name] += 1
    top.children.append(markup[position:])
    _end_at(top, len(markup))
    return root


def _is_in_a_cell_with_no_div(innermost: Node) -> bool:
    """Themes have spare end tags, and a browser lets none reach out of a table's cell."""
    around = (node.name for node in chain([innermost], innermost.ancestors()))
    return next((name for name in islice(around, _NEAR) if name in ("div", "td")), "") == "td"


def _end_at(innermost: Node, end: int) -> None:
    for node in (innermost, *innermost.ancestors()):
        node.end = end


def _take_raw_text(node: Node, markup: str, start: int) -> int:
    end = _RAW_TEXT_ENDS[node.name].search(markup, start)
    node.end = end.start() if end else len(markup)
    if node.name in ("textarea", "title"):
        node.children.append(markup[start : node.end])
    return node.end


def read_attributes(source: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, double, single, bare in _ATTRIBUTE.findall(source):
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), double or single or bare)
        attributes.setdefault(name.lower(), value)
    return attributes


def unescape(text: str) -> str:
    return html.unescape(without_endless_numbers(text))


def without_endless_numbers(markup: str) -> str:
    """Python refuses to read a number of thousands of digits, and an entity may hold one."""
    return _ENDLESS_NUMBER.sub("\ufffd", markup)
