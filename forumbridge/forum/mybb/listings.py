"""Reads MyBB's index and the listings of its sections. Neither shows a post's id."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from forumbridge.forum.board import TopicLink
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.sections import digest
from forumbridge.forum.selfhosted.links import NUMBER, count_in, first_id, id_reader, links
from forumbridge.forum.selfhosted.sections import SectionRow, linked_sections
from forumbridge.forum.selfhosted.topic_rows import ListedTopic, listed_topics

_marked_section = id_reader(rf"^mark_read_{NUMBER}$")
_marked_category = id_reader(rf"^cat_{NUMBER}_e$")
_counted_topic = id_reader(rf"whoposted&tid={NUMBER}")
_WITHHELD_OR_SHADOW = "movefolder|trow_shaded|trow_deleted"


@dataclass(frozen=True)
class Sighting:
    """What one row says of a last post, short of its id."""

    row: str
    topic_id: int
    # Of the counts, the last poster and the date. Alike for "5 minutes ago" and "Today, 10:05".
    fingerprint: str
    # The date is given as an age, in minutes or hours.
    is_recent: bool


@dataclass(frozen=True)
class Thread:
    title: str
    last_post: Sighting
    last_author_id: int | None
    last_author: str | None
    replies: int | None
    pinned: bool


def topic_row(topic_id: int) -> str:
    return f"t{topic_id}"


def section_rows(root: Node, other_than: Container[int] = ()) -> dict[SectionRow, Sighting | None]:
    """A row's stamp is its fingerprint so far."""
    return _stock_rows(root) or _linked_rows(root, other_than)


def _stock_rows(root: Node) -> dict[SectionRow, Sighting | None]:
    rows: dict[SectionRow, Sighting | None] = {}
    for icon in root.find_all(class_="forum_status"):
        section_id = _marked_section(icon.get("id"))
        row = next((each for each in icon.ancestors() if _link_to(each, section_id)), None)
        title = _link_to(row, section_id)
        if not (section_id and row and title) or icon.has_class("forum_offlink"):
            continue
        # Not the title's cell, which also tells how many people are reading.
        cells = [cell for cell in _cells(row) if cell != title and not _link_to(cell, section_id)]
        topic_id = next(filter(None, (first_id(cell, ids.last_post_of) for cell in cells)), None)
        sighting = _sighting(f"f{section_id}", topic_id, cells) if topic_id else None
        stamp, post_id = (sighting.fingerprint, None) if sighting else ("empty", 0)
        children = tuple(_children(row))
        rows[SectionRow(section_id, title.text, stamp, _category(row), children, post_id)] = (
            sighting
        )
    return rows


def _linked_rows(root: Node, other_than: Container[int]) -> dict[SectionRow, Sighting | None]:
    rows: dict[SectionRow, Sighting | None] = {}
    for section, row in linked_sections(root, ids.KINDS, other_than).items():
        topic_ids = {topic_id for topic_id, _ in links(row, ids.last_post_of)}
        if row is None or len(topic_ids) != 1:
            rows[replace(section, last_post_id=0)] = None
            continue
        cells = [cell for cell in _cells(row) if not _link_to(cell, section.id)]
        has_last_post = any(first_id(cell, ids.last_post_of) for cell in cells)
        sighting = _sighting(f"f{section.id}", topic_ids.pop(), cells if has_last_post else [row])
        rows[replace(section, stamp=sighting.fingerprint)] = sighting
    return rows


def threads(root: Node) -> list[Thread]:
    """Return the threads whose row links to their last post."""
    return [_thread(topic, topic.last_link) for topic in _topics(root) if topic.last_link]


def threads_to_look_up(root: Node, last_page: Callable[[int], str]) -> tuple[TopicLink, ...]:
    return tuple(
        topic.to_look_up(
            last_page(topic.id), count_in(_replies(topic)), pinned=topic.is_marked("sticky")
        )
        for topic in _topics(root)
        if not topic.last_link
    )


def shows_topic_list(root: Node) -> bool:
    """Look for the headings that sort the list, which are there even when it is empty."""
    return any("sortby=" in link.get("href") for link in root.find_all("a"))


def counts_replies(root: Node) -> bool:
    """Tell whether some topic is listed, be its row understood or not."""
    return any(count_in(link) is not None for _, link in links(root, _counted_topic))


def _topics(root: Node) -> Iterator[ListedTopic]:
    for topic in listed_topics(root, ids.KINDS):
        is_its_own = topic.last_link and ids.last_post_of(topic.last_link.get("href")) == topic.id
        if not topic.is_marked(_WITHHELD_OR_SHADOW):
            yield topic if is_its_own else replace(topic, last_link=None)


def _replies(topic: ListedTopic) -> Node | None:
    return next(
        (link for found, link in links(topic.row, _counted_topic) if found == topic.id), None
    )


def _thread(topic: ListedTopic, last_link: Node) -> Thread:
    around = takewhile(lambda node: node not in topic.title.ancestors(), last_link.ancestors())
    last = next((node for node in around if first_id(node, ids.account_id)), last_link.parent)
    last, replies = last or topic.row, _replies(topic)
    authors = [] if last in topic.title.ancestors() else links(last, ids.account_id)
    author_id, author = next(((id_, link) for id_, link in authors if link.text), (None, None))
    return Thread(
        topic.title.text,
        # With no count, only the whole row, views and all, is sure to change with a post.
        _sighting(topic_row(topic.id), topic.id, [replies, last] if replies else [topic.row]),
        author_id,
        author.text if author else None,
        count_in(replies),
        pinned=topic.is_marked("sticky"),
    )


def _sighting(row: str, topic_id: int, cells: list[Node]) -> Sighting:
    words = " ".join("".join(part for cell in cells for part in _lasting_text(cell)).split())
    is_recent = any(_is_an_age(span) for cell in cells for span in cell.find_all("span"))
    return Sighting(row, topic_id, digest([str(topic_id), words]), is_recent)


def _lasting_text(node: Node) -> Iterator[str]:
    """A date in words has the full date as its title."""
    for child in node.children:
        if isinstance(child, str):
            yield child
        elif _is_relative_date(child):
            yield child.get("title")
        else:
            yield from _lasting_text(child)
    yield " " if node.name != "span" else ""


def _is_relative_date(node: Node) -> bool:
    return node.name == "span" and bool(re.search("[0-9]", node.get("title")))


def _is_an_age(node: Node) -> bool:
    """Tell "5 minutes ago", whose title has the time, from "Today", whose title has not."""
    has_time = re.search("[0-9][:h][0-9]", node.get("title")) or re.search("[0-9]", node.text)
    return _is_relative_date(node) and bool(has_time)


def _cells(row: Node) -> list[Node]:
    return [child for child in row.children if isinstance(child, Node)]


def _link_to(node: Node | None, section_id: int | None) -> Node | None:
    return next((link for found, link in links(node, ids.section_id) if found == section_id), None)


def _category(row: Node) -> tuple[int, str] | None:
    for block in row.ancestors():
        category_id = _marked_category(block.get("id"))
        if category_id and (title := _link_to(block.parent, category_id)):
            return category_id, title.text
    return None


def _children(row: Node) -> Iterator[tuple[int, str]]:
    """Links in a description have no ``title``; sub-forums do."""
    icons = row.find_all(class_="subforum_miniofflink")
    mere_links = {_marked_section(icon.get("id")) for icon in icons}
    for child_id, link in links(row, ids.section_id):
        if link.has("title") and child_id not in mere_links:
            yield child_id, link.text
