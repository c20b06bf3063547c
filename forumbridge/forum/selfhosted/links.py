"""Finds links by where they lead, which holds in any language and most themes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from forumbridge.forum.markup.nodes import Node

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
    """Return the pattern of a number in a script's query."""
    return rf"(?:^|/){script}\.php\?(?:[^#]{{0,300}}&)?{name}={NUMBER}"


def links(node: Node | None, read_id: IdReader) -> Iterator[tuple[int, Node]]:
    for link in node.find_all("a") if node else ():
        if (found := read_id(link.get("href"))) is not None:
            yield found, link


def first_id(node: Node | None, read_id: IdReader) -> int | None:
    return next((found for found, _ in links(node, read_id)), None)


def count_in(node: Node | None) -> int | None:
    """Read a count, whatever separates its thousands."""
    digits = re.sub("[^0-9]", "", node.text) if node else ""
    return int(digits) if 0 < len(digits) <= 12 else None


@dataclass(frozen=True)
class LinkKinds:
    """How one program writes the links of its index and listings."""

    section_id: IdReader
    topic_id: IdReader
    # Gives a number for a link that may lead to a last post.
    last_post: IdReader


def is_relative(link: Node) -> bool:
    """The programs write their own links so, and members and menus seldom do."""
    return not re.match(r"\w+:|//", link.get("href"))


def plain_links(root: Node, read_id: IdReader) -> list[tuple[int, Node]]:
    """Give those to a section or a topic as a whole, as against a page of it or an action on it."""
    found = [(id_, link) for id_, link in links(root, read_id) if _is_plain(link.get("href"))]
    return [(id_, link) for id_, link in found if is_relative(link)] or found


def parameter_names(link: str) -> set[str]:
    return set(re.findall(r"[?&]([^=&#]+)", link))


def _is_plain(link: str) -> bool:
    has_more = re.search(r"#|-[0-9]+-[\w-]+\.html", link)
    return not has_more and parameter_names(link) <= {"f", "t", "fid", "tid", "sid"}


class IdsUnder:
    """For each element, the ids in the given links that it holds, in page order."""

    def __init__(self, found: Iterable[tuple[int, Node]]) -> None:
        self._under: dict[Node, dict[int, Node]] = defaultdict(dict)
        for value, link in found:
            for node in (link, *link.ancestors()):
                self._under[node].setdefault(value, link)

    def __call__(self, node: Node) -> dict[int, Node]:
        """Return the ids under this element, with the first link to each."""
        return self._under.get(node, {})
