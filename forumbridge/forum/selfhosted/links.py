"""Finds links by where they lead, which holds in any language and most themes."""

import re
from collections.abc import Callable, Iterator

from forumbridge.forum.markup.scan import Node

# Gives the id that a link holds, or None for another kind of link.
IdReader = Callable[[str], int | None]
NUMBER = r"([0-9]{1,12})(?![0-9])"


def id_reader(*patterns: str) -> IdReader:
    """The first pattern that matches gives the id, as its first group."""
    compiled = [re.compile(pattern) for pattern in patterns]

    def read(link: str) -> int | None:
        found = (pattern.search(link) for pattern in compiled)
        return next((int(match[1]) for match in found if match), None)

    return read


def parameter(script: str, name: str) -> str:
    """The pattern of a number in a script's query."""
    return rf"(?:^|/){script}\.php\?(?:[^#]{{0,300}}&)?{name}={NUMBER}"


def links(node: Node | None, read_id: IdReader) -> Iterator[tuple[int, Node]]:
    for link in node.find_all("a") if node else ():
        if (found := read_id(link.get("href"))) is not None:
            yield found, link


def first_id(node: Node | None, read_id: IdReader) -> int | None:
    return next((found for found, _ in links(node, read_id)), None)


def count_in(node: Node | None) -> int | None:
    """A count, whatever separates its thousands."""
    digits = re.sub("[^0-9]", "", node.text) if node else ""
    return int(digits) if 0 < len(digits) <= 12 else None
