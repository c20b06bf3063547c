"""Finds the rows of the index and of listings from their links, whatever the theme."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import islice, takewhile

from forumbridge.forum.board import Section
from forumbridge.forum.forumactif.links import Kind, Link
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.sections import digest

NO_POSTS = "0"

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


@dataclass(frozen=True)
class SectionRow:
    node: Node
    # The section's own link comes first, then those of its sub-forums.
    sections: list[Link]
    post_ids: list[int]
    # Its words, with those of the rows beside it that belong to no other section.
    words: str = ""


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
    """Tell whether the link heads a row, as against one in a breadcrumb or a last-post cell."""
    node = link.node
    if link.post_id or link.offset or node.has_class("nav"):
        return False
    if any(node.has_class(name) for name in ("forumtitle", "forumlink", "topictitle")):
        return True
    in_heading = any(parent.name in _HEADINGS for parent in islice(node.ancestors(), 2))
    return in_heading and (link.kind is Kind.SECTION or not node.get("title"))


def section_rows(links: list[Link], fences: Iterable[Link] = ()) -> list[SectionRow]:
    """Find the sections' rows. ``fences`` are links that lie outside every one of them."""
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
    rows = []
    for node, owner in owners.items():
        if node not in wrappers:
            parts = [node] if posts(node) else [node, *_beside(node, borders, owners)]
            post_ids = sorted({link.post_id or 0 for part in parts for link in posts(part)})
            others = (other for other in sections(node) if other.id != owner.id)
            words = "" if posts(node) else " ".join(part.text for part in parts)
            rows.append(SectionRow(node, [owner, *others], post_ids, words))
    return rows


def _beside(row: Node, borders: LinksUnder, rows: Container[Node]) -> list[Node]:
    """A theme may give the last post a row of its own, after the title's or before it."""
    siblings = [x for x in (row.parent.children if row.parent else [row]) if isinstance(x, Node)]
    place = siblings.index(row)
    sides = (siblings[place + 1 :], siblings[:place][::-1])
    free = (takewhile(lambda x: not borders(x) and x not in rows, side) for side in sides)
    return [node for side in free for node in side]


def _widen(title: Link, borders: LinksUnder, posts: LinksUnder) -> Node:
    row = title.node
    for parent in title.node.ancestors():
        whole = row.name in ("tr", "li") and posts(row)
        if whole or any((x.kind, x.id) != (title.kind, title.id) for x in borders(parent)):
            break
        row = parent
    return row


def sections_of(
    rows: list[SectionRow], parent_id: int | None = None, links_last_posts: bool = False
) -> dict[int, Section]:
    """A sub-forum with no row of its own takes the stamp of every row that links to it.

    ``links_last_posts``: the theme is known to, so that a row without such a link is empty.
    """
    # With no last post in any row, the theme may show none: that does not make sections empty.
    blank = NO_POSTS if links_last_posts or any(row.post_ids for row in rows) else None
    hints = {link.id: digest([row.words]) for row in rows for link in row.sections if row.words}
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
        key: Section(
            key,
            link.node.text,
            ",".join(map(str, sorted(ids))) or blank,
            above,
            max(ids, default=0),
            hints.get(key, ""),
        )
        for key, (link, above, ids) in found.items()
    }
