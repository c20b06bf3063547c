"""The sections of a page, which both programs show on three levels: category, row and link.

In a style that has rewritten the rows, they are found from the page's links.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from forumbridge.forum.board import Listing, Section
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.sections import digest
from forumbridge.forum.selfhosted.links import IdsUnder, LinkKinds, links, plain_links
from forumbridge.forum.selfhosted.topic_rows import listed_topics
from forumbridge.phrases import phrase

NO_SECTIONS = phrase("No section was recognised on it.")
NO_LISTING = phrase("No list of topics or sub-forums was recognised on it.")


@dataclass(frozen=True)
class SectionRow:
    id: int
    name: str
    # None where the row does not tell when the section gets a post.
    stamp: str | None
    category: tuple[int, str] | None
    children: tuple[tuple[int, str], ...]
    # 0 if the row shows none; None if it shows one, and not its id.
    last_post_id: int | None = None


def sections(rows: Sequence[SectionRow], parent_id: int | None = None) -> tuple[Section, ...]:
    """A row's stamp covers its children, and a category's covers its rows."""
    found: dict[int, Section] = {}
    for row in rows:
        above = parent_id
        if row.category:
            above, name = row.category
            if above not in found:
                own = [each for each in rows if each.category == row.category]
                found[above] = _category(above, name, own, parent_id)
        found[row.id] = Section(row.id, row.name, row.stamp, above, row.last_post_id)
        for child_id, name in row.children:
            found.setdefault(child_id, Section(child_id, name, row.stamp, row.id, row.last_post_id))
    return tuple(found.values())


def _category(id_: int, name: str, rows: list[SectionRow], parent_id: int | None) -> Section:
    stamps, post_ids = [row.stamp for row in rows], [row.last_post_id for row in rows]
    newest = None if None in post_ids else max(filter(None, post_ids), default=0)
    hint = digest(map(str, stamps))
    if None in stamps:
        return Section(id_, name, None, parent_id, newest, hint)
    return Section(id_, name, hint, parent_id, newest)


_FRONT_PAGE = re.compile(r"(?:^|/)index\.php(?:\?sid=\w+)?$")
_LINK_TO_ANOTHER_SITE = ("forum_link", "forum_offlink")


def linked_sections(
    root: Node, kinds: LinkKinds, other_than: Container[int] = ()
) -> dict[SectionRow, Node | None]:
    """Return each section, with no stamp yet, and the element that joins it to a last post.

    ``other_than``: in a listing, its own section and those above it.
    """
    topic_rows = {topic.row for topic in listed_topics(root, kinds) if topic.last_link}
    found = [
        (id_, link)
        for id_, link in plain_links(root, kinds.section_id)
        if id_ not in other_than
        and topic_rows.isdisjoint(link.ancestors())
        and not _is_navigation(link, kinds)
    ]
    names = dict.fromkeys((id_ for id_, _ in found), "")
    for id_, link in found:
        names[id_] = names[id_] or link.text or link.get("title")
    sections, last_posts = IdsUnder(found), IdsUnder(links(root, kinds.last_post))
    parents = _parents(found, sections)
    rows: dict[int, Node] = {}
    for _, link in links(root, kinds.last_post):
        row = next((node for node in link.ancestors() if sections(node)), None)
        if row and topic_rows.isdisjoint(link.ancestors()):
            owner, *others = sections(row)
            if row.name in ("li", "tr") and len(last_posts(row)) == 1:
                # A sub-forum's link may look just like the title before it.
                parents |= {x: owner for x in others if parents.get(x) == parents.get(owner)}
            if all(owner in above(other, parents) for other in others):
                rows[owner] = max(row, rows.get(owner, row), key=lambda x: len(list(x.find_all())))

    def as_row(id_: int) -> SectionRow:
        parent = parents.get(id_)
        under = (x for x in names if id_ in rows and x not in rows and id_ in above(x, parents))
        category = (parent, names[parent]) if parent else None
        return SectionRow(id_, names[id_], None, category, tuple((x, names[x]) for x in under))

    # In a listing, what heads the rows may be a menu or a trail, and must not take their stamps.
    categories = set() if other_than else set(parents.values()) - set(parents)
    return {
        as_row(id_): rows.get(id_)
        for id_ in names
        if id_ in rows or not (id_ in categories or rows.keys() & above(id_, parents))
    }


def above(section_id: int, parents: dict[int, int]) -> list[int]:
    """Return the sections above this one, the nearest first."""
    found = [section_id]
    while (parent := parents.get(found[-1])) and parent not in found:
        found.append(parent)
    return found[1:]


def _parents(found: list[tuple[int, Node]], sections: IdsUnder) -> dict[int, int]:
    """A section heads those that follow it in elements unlike its own. The last heading counts."""
    parents: dict[int, int] = {}
    for id_, link in found:
        heading = [link, *takewhile(lambda x: len(sections(x)) == 1, link.ancestors())][-1]
        under = [other for node in _headed_by(heading, sections) for other in sections(node)]
        # A menu comes before every section, its own included.
        if id_ not in under:
            parents |= {other: id_ for other in under if other not in above(id_, parents)}
    return parents


def _headed_by(heading: Node, sections: IdsUnder) -> Iterator[Node]:
    siblings = heading.parent.children if heading.parent else []
    peers = [x for x in siblings if isinstance(x, Node) and sections(x)]
    # Where rows follow a heading, no row heads the next heading.
    if peers and _look(peers[0]) == _look(heading):
        later = (x for x in peers if x.order > heading.order)
        yield from takewhile(lambda x: _look(x) != _look(heading), later)


def _look(node: Node) -> str:
    return re.sub("[0-9]+", "", " ".join([node.name, *node.get("class").split()[:1]]))


def _is_navigation(link: Node, kinds: LinkKinds) -> bool:
    """Tell whether a link is in the jump list or a trail, or leads to another site."""
    near = list(islice(link.ancestors(), 4))
    if any("jumpbox" in node.get("class") for node in (link, *near)):
        return True
    row = next((node for node in link.ancestors() if node.name in ("li", "tr")), None)
    if row and any(row.find(class_=name) for name in _LINK_TO_ANOTHER_SITE):
        return True
    return any(_is_a_trail(node, kinds) for node in near[:2])


def _is_a_trail(node: Node, kinds: LinkKinds) -> bool:
    first = node.find("a")
    if first is None or not _FRONT_PAGE.search(first.get("href")) or node.name == "body":
        return False
    targets = [link.get("href") for link in node.find_all("a")][1:]
    return all(kinds.section_id(target) or not target for target in targets)


class SectionTree:
    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self._on_index: set[int] = set()
        self._shows_last_posts = True

    def from_index(self, sections: tuple[Section, ...]) -> tuple[Section, ...]:
        self._on_index = {section.id for section in sections}
        self._parents |= {x.id: x.parent_id for x in sections if x.parent_id}
        self._shows_last_posts = any(x.stamp and x.last_post_id != 0 for x in sections)
        return tuple(map(self._believed, sections))

    def placed(self, section_id: int, listing: Listing) -> Listing:
        """Add the sections above a listing that has no trail, and drop a menu's."""
        under = [x for x in listing.subsections if x.stamp or self._may_be_under(x.id, section_id)]
        kept = {section.id for section in under}
        under = [x if x.parent_id in kept else replace(x, parent_id=section_id) for x in under]
        self._parents = {x.id: x.parent_id or section_id for x in under if x.stamp} | self._parents
        return replace(
            listing,
            subsections=tuple(map(self._believed, under)),
            ancestor_ids=listing.ancestor_ids or tuple(above(section_id, self._parents)[::-1]),
        )

    def _may_be_under(self, other_id: int, section_id: int) -> bool:
        if other_id in self._parents:
            return section_id in above(other_id, self._parents)
        return not (other_id in self._on_index and other_id in self._parents.values())

    def _believed(self, section: Section) -> Section:
        """Where no row shows a last post, a row without one is not an empty section's."""
        if self._shows_last_posts:
            return section
        return replace(section, stamp=None, hint=section.stamp or "")
