"""Proposes CSS selectors that find an element again in other posts of the same theme."""

import re
from collections.abc import Iterator

from bs4 import Tag

from forumbridge.forum.markup.soup import classes
from forumbridge.forum.markup.words import is_from_bbcode

_POST = '[class*="post--"]'
# A name with a digit varies with the post or the row, and these with the member or the moment.
_STEADY = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_VARYING = re.compile(r"online|offline|color-groups|usr_grp|^group|^(?:odd|even|first|last)$", re.I)
_NAMING_ATTRIBUTES = ("itemprop", "role", "id")


def selectors_for(element: Tag) -> Iterator[str]:
    """The plainest first: by its own names, then by its path from each named element above it."""
    path = ""
    for node in (element, *element.parents):
        for name in names_of(node):
            yield name + path
        if any(name.startswith("post--") for name in classes(node)):
            yield _POST + path
            return
        if node.name == "body":
            yield f"body{path}"
            return
        place = len(node.find_previous_siblings(node.name)) + 1
        path = f" > {node.name}:nth-of-type({place}){path}"


def names_of(element: Tag) -> list[str]:
    """Selectors that rest on the element's own attributes."""
    names = [f".{name}" for name in classes(element) if _is_steady(name)]
    for key, value in element.attrs.items():
        if not (_STEADY.fullmatch(key) and (key.startswith("data-") or key in _NAMING_ATTRIBUTES)):
            continue
        stem = str(value).rstrip("0123456789")
        if _is_steady(stem):
            names.append(f'[{key}{"=" if stem == value else "^="}"{stem}"]')
        elif not value:
            names.append(f"[{key}]")
    return names


def _is_steady(name: str) -> bool:
    return bool(_STEADY.fullmatch(name)) and not (_VARYING.search(name) or is_from_bbcode(name))
