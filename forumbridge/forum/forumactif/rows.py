"""Finds the rows of the index and of listings from their links, whatever the theme."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from forumbridge.forum.board import Section
from forumbridge.forum.forumactif.links import Kind, Link
from forumbridge.forum.markup.scan import Node

NO_POSTS = "0"

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


@dataclass(frozen=True)
class SectionRow:
    node: Node
    # The section's own link comes first, then those of its sub-forums.
    sections: list[Link]
    post_ids: list[int]


class LinksUnder:
    """For each element, the given links that it holds, in page order."""

    def __init__(self, links: Iterable[Link]) -> None:
        self._under: dict[Node, list[Link]] = defaultdict(list)
        for link in links:
            for node in (link.node, *link.node.ancestors()):
                self._under[node].append(link)

    def __call__(self, node: Node) -> list[Link]:
        return self._under.get(node, [])


def is_title(link: Link) -> bool:
    """Whether the link heads a row, as against one in a breadcrumb or a last-post cell."""
    node = link.node
    if link.post_id or link.offset or node.has_class("nav"):
        return False
    if any(node.has_class(name) for name in ("forumtitle", "forumlink", "topictitle")):
        return True
    in_heading = any(parent.name in _HEADINGS for parent in islice(node.ancestors(), 2))
    return in_heading and (link.kind is Kind.SECTION or not node.get("title"))


def section_rows(links: list[Link], fences: Iterable[Link] = ()) -> list[SectionRow]:
    """``fences`` are links that lie outside every section's row."""
    sections = LinksUnder(x for x in links if x.kind is Kind.SECTION and x.node.text)
    posts = LinksUnder(x for x in links if x.post_id)
    titles = [x for x in links if x.kind is Kind.SECTION and x.node.text and is_title(x)]
    borders = LinksUnder([*titles, *fences])
    owners = {_widen(title, borders, posts): title for title in titles}
    # A theme that marks no titles: a row is what joins a last post to a section.
    titled = set(owners)
    for link in links:
        if link.post_id and titled.isdisjoint(link.node.ancestors()):
            node = next((each for each in link.node.ancestors() if sections(each)), None)
            if node and not borders(node):
                owners[node] = sections(node)[0]
    wrappers = {wrapper for node in owners for wrapper in node.ancestors()}
    return [
        SectionRow(
            node,
            [owner, *(other for other in sections(node) if other.id != owner.id)],
            sorted({link.post_id or 0 for link in posts(node)}),
        )
        for node, owner in owners.items()
        if node not in wrappers
    ]


def _widen(title: Link, borders: LinksUnder, posts: LinksUnder) -> Node:
    row = title.node
    for parent in title.node.ancestors():
        whole = row.name in ("tr", "li") and posts(row)
        if whole or any((x.kind, x.id) != (title.kind, title.id) for x in borders(parent)):
            break
        row = parent
    return row


def sections_of(rows: list[SectionRow], parent_id: int | None = None) -> dict[int, Section]:
    """A sub-forum with no row of its own takes the stamp of every row that links to it."""
    # With no last post in any row, the rows may have been cut too short to hold one.
    blank = NO_POSTS if any(row.post_ids or _is_whole(row) for row in rows) else None
    found: dict[int, tuple[Link, int | None, set[int]]] = {}
    for row in rows:
        own = row.sections[0]
        found.setdefault(own.id, (own, parent_id, set()))[2].update(row.post_ids)
    with_row = set(found)
    for row in rows:
        owner, *others = row.sections
        # Several last posts and no title: not one section's row, but a flat run of them.
        above = owner.id if is_title(owner) or len(row.post_ids) == 1 else parent_id
        for link in others:
            if link.id not in with_row:
                found.setdefault(link.id, (link, above, set()))[2].update(row.post_ids)
    return {
        key: Section(key, link.node.text, ",".join(map(str, sorted(ids))) or blank, above)
        for key, (link, above, ids) in found.items()
    }


def _is_whole(row: SectionRow) -> bool:
    return row.node.name not in ("a", "span", *_HEADINGS)
