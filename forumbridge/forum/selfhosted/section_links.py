"""Finds the sections of a page from its links, in a style that has rewritten their rows."""

import re
from collections.abc import Container, Iterator
from itertools import islice, takewhile

from forumbridge.forum.markup.scan import Node
from forumbridge.forum.selfhosted.links import IdsUnder, LinkKinds, links, plain_links
from forumbridge.forum.selfhosted.sections import SectionRow
from forumbridge.forum.selfhosted.topic_rows import listed_topics

_FRONT_PAGE = re.compile(r"(?:^|/)index\.php(?:\?sid=\w+)?$")
_LINK_TO_ANOTHER_SITE = ("forum_link", "forum_offlink")


def linked_sections(
    root: Node, kinds: LinkKinds, other_than: Container[int] = ()
) -> dict[SectionRow, Node | None]:
    """Each section, as yet with no stamp, and the element that joins it to a last post, if any.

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
                rows[owner] = max(row, rows.get(owner, row), key=lambda x: x.end - x.start)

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
    """The sections above this one, the nearest first."""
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
        later = (x for x in peers if x.start > heading.start)
        yield from takewhile(lambda x: _look(x) != _look(heading), later)


def _look(node: Node) -> str:
    return re.sub("[0-9]+", "", " ".join([node.name, *node.get("class").split()[:1]]))


def _is_navigation(link: Node, kinds: LinkKinds) -> bool:
    """In the list to jump to a section, in a trail from the front page, or to another site."""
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
