"""Reads MyBB's index and the listings of its sections. Neither shows a post's id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.sections import digest
from forumbridge.forum.selfhosted.links import NUMBER, count_in, first_id, id_reader, links
from forumbridge.forum.selfhosted.sections import NO_LAST_POST, SectionRow

_marked_section = id_reader(rf"^mark_read_{NUMBER}$")
_marked_category = id_reader(rf"^cat_{NUMBER}_e$")
_marked_topic = id_reader(rf"^tid_{NUMBER}$")
_counted_topic = id_reader(rf"whoposted&tid={NUMBER}")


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


def section_rows(root: Node) -> dict[SectionRow, Sighting | None]:
    """A row's stamp is its fingerprint so far."""
    rows: dict[SectionRow, Sighting | None] = {}
    for icon in root.find_all(class_="forum_status"):
        section_id = _marked_section(icon.get("id"))
        row = next((each for each in icon.ancestors() if _link_to(each, section_id)), None)
        title = _link_to(row, section_id)
        if not (section_id and row and title) or icon.has_class("forum_offlink"):
            continue
        # Not the title's cell, which also tells how many people are reading.
        cells = [
            cell for cell in _cells(row) if cell is not title and not _link_to(cell, section_id)
        ]
        topic_id = next(filter(None, (first_id(cell, ids.last_post_of) for cell in cells)), None)
        sighting = _sighting(f"f{section_id}", topic_id, cells) if topic_id else None
        stamp = sighting.fingerprint if sighting else "empty"
        children = tuple(_children(row))
        rows[SectionRow(section_id, title.text, stamp, _category(row), children)] = sighting
    return rows


def threads(page: Page, root: Node) -> list[Thread]:
    found = []
    for title in root.find_all("span"):
        topic_id = _marked_topic(title.get("id"))
        if topic_id and (thread := _thread(page, title, topic_id)):
            found.append(thread)
    return found


def shows_topic_list(root: Node) -> bool:
    """Its headings sort it, even when it is empty."""
    return any("sortby=" in link.get("href") for link in root.find_all("a"))


def counts_replies(root: Node) -> bool:
    """Whether some topic is listed, be its row understood or not."""
    return any(count_in(link) is not None for _, link in links(root, _counted_topic))


def _thread(page: Page, title: Node, topic_id: int) -> Thread | None:
    row = next((each for each in title.ancestors() if first_id(each, ids.last_post_of)), None)
    if row is None:
        raise page.unreadable(NO_LAST_POST)
    if _is_withheld_or_shadow(row):
        return None
    last = next(link.parent or row for _, link in links(row, ids.last_post_of))
    replies = next((link for _, link in links(row, _counted_topic)), None)
    if replies is None or first_id(row, ids.last_post_of) != topic_id:
        raise page.unreadable(NO_LAST_POST)
    author_id, author = next(links(last, ids.account_id), (None, None))
    return Thread(
        title.text,
        _sighting(f"t{topic_id}", topic_id, [replies, last]),
        author_id,
        author.text if author else None,
        count_in(replies),
        pinned=row.find(class_="forumdisplay_sticky") is not None,
    )


def _is_withheld_or_shadow(row: Node) -> bool:
    return any(row.find(class_=name) for name in ("movefolder", "trow_shaded", "trow_deleted"))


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
    """Such as "5 minutes ago", whose title has the time. That of "Today" has only the day."""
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
        if "title" in link.attributes and child_id not in mere_links:
            yield child_id, link.text
