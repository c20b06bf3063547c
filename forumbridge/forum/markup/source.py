"""HTML before it is parsed: its tags, and how much work they would give the parser.

The parser cannot be stopped once it runs, and its time grows with the square of the depth.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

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
_VOID_ELEMENTS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"}
_VOID_ELEMENTS |= {"source", "wbr"}
# Their end tags may be left out. Each is ended by the next of its group.
_ENDED_BY_NEXT = {
    **dict.fromkeys(("td", "th"), ("td", "th", "p")),
    **dict.fromkeys(("dd", "dt"), ("dd", "dt", "p")),
    "tr": ("tr", "td", "th", "p"),
    "li": ("li", "p"),
    "p": ("p",),
    "option": ("option",),
}
# The parser copies these into each later block for as long as they are left open.
FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike"}
FORMATTING |= {"strong", "tt", "u"}


class Token(NamedTuple):
    """A tag or a comment, with what may be open after it."""

    match: re.Match[str]
    # Empty unless it is a start tag.
    opens: str
    depth: int
    open_formatting: int

    @property
    def has_too_many_attributes(self) -> bool:
        source = self.match["attributes"] or ""
        limit = bounds.MAX_ATTRIBUTES
        return len(source) > 2 * limit - 2 and len(read_attributes(source)) > limit


def tokens(markup: str) -> Iterator[Token]:
    """Go through the tags. An element counts as open until it is closed in the right order."""
    open_names: list[str] = []
    formatting = 0
    for match in TOKEN.finditer(markup):
        name = (match["name"] or "").lower()
        if match["end"]:
            formatting -= _closes(open_names, name) and name in FORMATTING
        elif name:
            while open_names and open_names[-1] in _ENDED_BY_NEXT.get(name, ()):
                open_names.pop()
            if name not in _VOID_ELEMENTS and not _is_empty_drawing(name, match[0]):
                open_names.append(name)
                formatting += name in FORMATTING
        # What looks like an attribute here may be tags to the parser, as after a textarea.
        formatting += match[0].count("<", 1)
        yield Token(match, "" if match["end"] else name, len(open_names), formatting)


def _closes(open_names: list[str], name: str) -> bool:
    while open_names and open_names[-1] != name and open_names[-1] in _ENDED_BY_NEXT:
        open_names.pop()
    return open_names[-1:] == [name] and bool(open_names.pop())


def _is_empty_drawing(name: str, tag: str) -> bool:
    return tag.endswith("/>") and name in ("path", "circle", "rect", "line", "polygon", "use")


def read_attributes(source: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, double, single, bare in _ATTRIBUTE.findall(source):
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), double or single or bare)
        attributes.setdefault(name.lower(), value)
    return attributes


def unescape(text: str) -> str:
    """Read the entities. Python refuses a number of thousands of digits, and one may hold that."""
    return html.unescape(_ENDLESS_NUMBER.sub("\ufffd", text))
