"""Reads phpBB's index and the listings of its sections."""

from collections.abc import Container, Iterator
from dataclasses import replace

from forumbridge.forum.board import Listing, TopicRow
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.accounts import username_in
from forumbridge.forum.phpbb.topics import has_page_bar, own_address, page_starts
from forumbridge.forum.selfhosted.links import count_in, first_id, links, plain_links
from forumbridge.forum.selfhosted.sections import NO_LISTING, SectionRow, linked_sections, sections
from forumbridge.forum.selfhosted.topic_rows import ListedTopic, listed_topics

_PINNED = "sticky|announce|global"


def section_rows(root: Node, other_than: Container[int] = ()) -> dict[SectionRow, int]:
    """Return each row, with the id of the last post under it; 0 if there is none."""
    rows = list(_stock_rows(root)) or list(_linked_rows(root, other_than))
    return {row: row.last_post_id or 0 for row in rows}


def trail(root: Node) -> list[int]:
    """Return the sections from the top down to this page's, if the style shows them."""
    stock = [found for found, _ in links(root.find(id="nav-breadcrumbs"), ids.section_id)]
    marked = (found for found, link in links(root, ids.section_id) if link.get("itemprop"))
    return stock or list(dict.fromkeys(marked))


def read_listing(page: Page, section_id: int, board_root: str) -> Listing:
    root = page.root
    crumbs, address = trail(root), own_address(root, ids.section_id)
    subsections = sections(list(section_rows(root, {section_id, *crumbs})), section_id)
    # A category may show the "active topics" of the sections under it.
    found = [] if root.find(id="active_topics") else listed_topics(root, ids.KINDS)
    is_this_section = section_id in crumbs or ids.section_id(address) == section_id
    if not (found or subsections or (is_this_section and _is_empty(root))):
        raise page.unreadable(NO_LISTING)
    own = [topic for topic in found if _belongs(topic, section_id)]
    here = ids.start(address or page.address) or 0
    starts = page_starts(root, "viewforum.php", section_id)
    later = [start for start in starts if start > here]
    if not (starts or has_page_bar(root)) and found:
        # phpBB takes any offset. Announcements do not count towards it, hence the overlap.
        later = [here + max(len(found) // 2, 1)]
    return Listing(
        tuple(_topic_row(topic, board_root) for topic in own if topic.last_link),
        subsections,
        tuple(crumbs[: crumbs.index(section_id)] if section_id in crumbs else ()),
        f"{board_root}viewforum.php?f={section_id}&start={min(later)}" if later else None,
        tuple(
            topic.to_look_up(
                f"{board_root}viewtopic.php?t={topic.id}&start={ids.PAST_THE_END}",
                count_in(topic.row.find(class_="posts")),
                pinned=topic.is_marked(_PINNED),
            )
            for topic in own
            if not topic.last_link
        ),
    )


def _stock_rows(root: Node) -> Iterator[SectionRow]:
    for block in root.find_all(class_="forabg"):
        heading = links(block.find("li", "header"), ids.section_id)
        category = next(((found, link.text) for found, link in heading), None)
        for row in block.find_all("li", "row"):
            title, last = row.find("a", "forumtitle"), row.find(class_="lastpost")
            section_id = ids.section_id(title.get("href")) if title else None
            # A row with no such cell is a mere link to another site.
            if title and section_id and last:
                post_id = first_id(last, ids.post_id) or 0
                # The count changes too when an older post is approved or moved in.
                stamp = f"{post_id}:{count_in(row.find(class_='posts'))}"
                children = tuple(_children(row))
                yield SectionRow(section_id, title.text, stamp, category, children, post_id)


def _linked_rows(root: Node, other_than: Container[int]) -> Iterator[SectionRow]:
    for section, row in linked_sections(root, ids.KINDS, other_than).items():
        post_ids = sorted({post_id for post_id, _ in links(row, ids.post_id)})
        stamp = ",".join(map(str, post_ids)) or None
        yield replace(section, stamp=stamp, last_post_id=max(post_ids, default=0))


def _children(row: Node) -> Iterator[tuple[int, str]]:
    for child_id, link in links(row, ids.section_id):
        if link.has_class("subforum") and not link.find(class_="fa-external-link"):
            yield child_id, link.text


def _is_empty(root: Node) -> bool:
    """Stock styles put a panel in the list's place. In others, nothing links to any post."""
    if root.find(class_="forumbg"):
        return False
    return bool(root.find(class_="panel")) or first_id(root, ids.post_id) is None


def _belongs(topic: ListedTopic, section_id: int) -> bool:
    """A global announcement links to its own section, from the listings of the others."""
    homes = {found for found, _ in plain_links(topic.row, ids.section_id)} - {section_id}
    return not (topic.last_link and homes) and not topic.is_marked("topic_moved")


def _topic_row(topic: ListedTopic, board_root: str) -> TopicRow:
    assert topic.last_link
    post_id = ids.post_id(topic.last_link.get("href")) or 0
    author = _last_author(topic)
    return TopicRow(
        topic.id,
        topic.title.text,
        post_id,
        f"{board_root}viewtopic.php?p={post_id}",
        ids.account_id(author.get("href")) if author else None,
        author.text if author else None,
        count_in(topic.row.find(class_="posts")),
        pinned=topic.is_marked(_PINNED),
    )


def _last_author(topic: ListedTopic) -> Node | None:
    """Look beside the link to the last post, and away from the title, where the first author is."""
    for cell in topic.last_link.ancestors() if topic.last_link else ():
        if cell in topic.title.ancestors():
            break
        linked = (link for _, link in links(cell, ids.account_id) if link.text)
        if author := username_in(cell) or next(linked, None):
            return author
    return None
