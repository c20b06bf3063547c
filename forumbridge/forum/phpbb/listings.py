"""Reads phpBB's index and the listings of its sections."""

from collections.abc import Iterator

from forumbridge.forum.board import Listing, TopicRow
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.login import username_in
from forumbridge.forum.selfhosted.links import count_in, first_id, links
from forumbridge.forum.selfhosted.sections import NO_LAST_POST, NO_LISTING, SectionRow, sections


def section_rows(root: Node) -> dict[SectionRow, int]:
    """Each row, with the id of the last post under it; 0 if there is none."""
    rows = {}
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
                rows[SectionRow(section_id, title.text, stamp, category, children)] = post_id
    return rows


def read_listing(page: Page, root: Node, section_id: int, board_root: str) -> Listing:
    subsections = sections(list(section_rows(root)), section_id)
    titles = list(root.find_all("a", "topictitle"))
    trail = [found for found, _ in links(root.find(id="nav-breadcrumbs"), ids.section_id)]
    # An empty section has a panel that says so, in place of the list.
    is_empty = root.find(class_="panel") and not root.find(class_="forumbg")
    if section_id not in trail or not (titles or subsections or is_empty):
        raise page.unreadable(NO_LISTING)
    # A category may show the "active topics" of the sections under it.
    own_titles = [] if root.find(id="active_topics") else titles
    topics = (_topic_row(page, title, board_root) for title in own_titles)
    here = ids.start(page.address) or 0
    later = [start for start in page_starts(root, "viewforum.php") if start > here]
    return Listing(
        tuple(topic for topic in topics if topic),
        subsections,
        tuple(trail[: trail.index(section_id)]),
        f"{board_root}viewforum.php?f={section_id}&start={min(later)}" if later else None,
    )


def page_starts(root: Node, script: str) -> set[int]:
    """The offsets of the pages that the page links offer. They include both neighbours."""
    bars = root.find_all(class_="pagination")
    targets = (link.get("href") for bar in bars for link in bar.find_all("a", "button"))
    return {ids.start(target) or 0 for target in targets if script in target}


def _children(row: Node) -> Iterator[tuple[int, str]]:
    for child_id, link in links(row, ids.section_id):
        if link.has_class("subforum") and not link.find(class_="fa-external-link"):
            yield child_id, link.text


def _topic_row(page: Page, title: Node, board_root: str) -> TopicRow | None:
    row = next((each for each in title.ancestors() if each.has_class("row")), title)
    if row.has_class("global-announce") or row.find(class_="topic_moved"):
        return None
    last = row.find(class_="lastpost")
    topic_id, post_id = ids.topic_id(title.get("href")), first_id(last, ids.post_id)
    if topic_id is None or post_id is None:
        raise page.unreadable(NO_LAST_POST)
    author = username_in(last)
    return TopicRow(
        topic_id,
        title.text,
        post_id,
        f"{board_root}viewtopic.php?p={post_id}",
        first_id(last, ids.account_id),
        author.text if author else None,
        count_in(row.find(class_="posts")),
        pinned=row.has_class("sticky") or row.has_class("announce"),
    )
