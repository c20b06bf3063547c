"""The index, and the pages of a section: its topics, its sub-forums and its place on the board."""

import re
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from forumbridge.forum.board import Index, Listing, Section, TopicLink, TopicRow
from forumbridge.forum.errors import Gone
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import Kind, Link, member_id, offset_in
from forumbridge.forum.forumactif.rows import LinksUnder, is_title, section_rows, sections_of
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.sections import digest
from forumbridge.phrases import phrase

_NOT_A_LISTING = phrase("It is not recognised as the section's list of topics.")
_MOVED = re.compile(r"moved|déplacé|movido|verschoben|spostato", re.I)
_PINNED_ICON = re.compile(r"announce|sticky")
_ICON_FILE = re.compile(r"(?:folder|topic|announce|sticky|global)[\w-]*")
_REPLY_COUNT_CLASS = re.compile(r"(?:^| )(?:posts|tc2)(?: |$)|repl(?:y|ies)|respuestas", re.I)
# How many elements a sub-forum's link may lie below its row.
_DEPTH_OF_A_ROW = 5
_COUNT = re.compile(r"[0-9]{1,3}(?:[ .,]?[0-9]{3}){0,2}(?![0-9])")


@dataclass(frozen=True)
class _Row:
    node: Node
    title: Node
    last: Link


def read_listing(
    page: Page,
    root: Node,
    links: list[Link],
    section_id: int,
    has_posts: bool = False,
    links_last_posts: bool = False,
) -> Listing:
    """Read one page of a section.

    ``has_posts`` says that the index showed a post in it, and ``links_last_posts`` that the index's
    rows link to last posts.
    """
    own = [x for x in links if x.kind is Kind.SECTION and x.id == section_id]
    crumbs = [x for x in links if x.kind is Kind.SECTION and x.node.has_class("nav")]
    not_subsections = {section_id, *(crumb.id for crumb in crumbs)}
    others = [x for x in links if x.kind is Kind.TOPIC or x.id not in not_subsections]
    titles = _titles(others)
    sub_rows = section_rows(others, [*own, *crumbs, *titles])
    in_sub_rows = {node for row in sub_rows for node in row.node.find_all("a")}
    rows = _topic_rows(root, titles, [x for x in links if x.node not in in_sub_rows])
    linked = {row.last.id for row in rows}
    rows += _bare_rows([x for x in titles if x.id not in linked], [*titles, *own, *crumbs], links)
    rows.sort(key=lambda row: row.title.order)
    if not (rows or sub_rows):
        # A page that is not understood must not pass for an empty section.
        if not (own or re.search(rf"[?&;]f={section_id}\b", page.text)):
            raise Gone(NOT_FOUND) if notices.says_gone(root) else page.unreadable(_NOT_A_LISTING)
        if root.find("a", "topictitle") or has_posts:
            raise page.unreadable(_NOT_A_LISTING)
    in_topic_rows = {node for row in rows for node in row.node.find_all("a")} if crumbs else set()
    ancestors = (x.id for x in crumbs if x.id != section_id and x.node not in in_topic_rows)
    offset = offset_in(page.address, Kind.SECTION, section_id) or 0
    later = sorted((x.offset, x.address) for x in own if x.offset > offset)
    topics, topic_links = _topics(rows)
    return Listing(
        topics,
        tuple(sections_of(sub_rows, section_id, links_last_posts).values()),
        tuple(dict.fromkeys(ancestors)),
        later[0][1] if later else None,
        topic_links,
    )


def _titles(links: list[Link]) -> list[Link]:
    """Give the link that heads each topic's row, as against the one to a sub-forum's last topic."""
    topics = [x for x in links if x.kind is Kind.TOPIC]
    if by_class := [x for x in topics if is_title(x) and x.node.has_class("topictitle")]:
        return by_class
    under = LinksUnder(topics)
    of_sub_forums: set[int] = set()
    for section in (x for x in links if x.kind is Kind.SECTION):
        around = (under(node) for node in islice(section.node.ancestors(), _DEPTH_OF_A_ROW))
        nearest = next(filter(None, around), [])
        if len({x.id for x in nearest}) == 1 and any(x.node.get("title") for x in nearest):
            of_sub_forums.add(nearest[0].id)
    plain = [
        x for x in topics if x.node.text and not (x.post_id or x.offset or x.id in of_sub_forums)
    ]
    chosen = [x for x in plain if is_title(x)] or plain
    return list({x.id: x for x in reversed(chosen)}.values())[::-1]


def _bare_rows(titles: list[Link], borders: list[Link], links: list[Link]) -> list[_Row]:
    """Find the rows with no link to the last post.

    Their ``last`` is the link to the furthest page.
    """
    fences, topics = LinksUnder(borders), LinksUnder(x for x in links if x.kind is Kind.TOPIC)
    rows: dict[int, _Row] = {}
    for title in titles:
        node = title.node
        for parent in title.node.ancestors():
            if node.name in ("tr", "li") or any(x != title for x in fences(parent)):
                break
            node = parent
        last = max((x for x in topics(node) if x.id == title.id), key=lambda x: x.offset)
        rows.setdefault(title.id, _Row(node, title.node, replace(last, post_id=None)))
    return list(rows.values())


def _topic_rows(root: Node, titles: list[Link], links: list[Link]) -> list[_Row]:
    """A row is what joins a title to the last post of the same topic."""
    posts = LinksUnder(link for link in links if link.post_id)
    ids: dict[Node, int | None] = {title.node: title.id for title in titles}
    ids = dict.fromkeys(root.find_all("a", "topictitle")) | ids
    rows: dict[int, _Row] = {}
    for title in sorted(ids, key=lambda node: node.order):
        for node in title.ancestors():
            if lasts := [x for x in posts(node) if ids[title] in (x.id, None)]:
                rows.setdefault(lasts[-1].id, _Row(node, title, lasts[-1]))
                break
    return list(rows.values())


def _topics(rows: list[_Row]) -> tuple[tuple[TopicRow, ...], tuple[TopicLink, ...]]:
    topics: list[TopicRow] = []
    links: list[TopicLink] = []
    newest_below = 0
    for row in reversed(rows):
        label, icons = _marks(row)
        if _MOVED.search(f"{label} {icons}"):
            continue
        is_global = "global" in f"{label} {icons}".lower()
        pinned = bool(label or is_global or _PINNED_ICON.search(icons))
        topic_id, post_id, address = row.last.id, row.last.post_id, row.last.address
        title, replies = row.title.text, _replies(row)
        if post_id is None or is_global:
            stamp = f"{replies}:{post_id or _stamp(row)}"
            links.append(TopicLink(topic_id, title, address, stamp, replies, pinned, is_global))
            continue
        # Whatever the theme calls it, a topic above a more recent one is pinned.
        pinned = pinned or post_id < newest_below
        newest_below = max(newest_below, post_id)
        author_id, author = _last_author(row)
        topics.append(
            TopicRow(topic_id, title, post_id, address, author_id, author, replies, pinned)
        )
    return tuple(reversed(topics)), tuple(reversed(links))


def _stamp(row: _Row) -> str:
    """Stamp a row by its words and its first number.

    A later number may be the views, which the bot adds to.
    """
    words = row.node.words
    # Links hold the title and the numbers of the topic's pages.
    outside_links = notices.wording(row.node).split()
    first_number = next((word for word in outside_links if word.isdecimal()), "")
    return digest([first_number, *(word for word in words if not word.isdecimal())])


def _marks(row: _Row) -> tuple[str, str]:
    """Return the board's label and icons before the title. What follows the title is a member's."""
    if row.node.find("a", "topictitle") not in (None, row.title):
        return "", ""
    before = list(takewhile(lambda node: node != row.title, row.node.find_all()))
    labels = (
        node.text
        for node in before
        if node.name in ("strong", "b") and not node.holds(row.title) and ":" in node.text
    )
    icons = (name for node in before if node.name != "a" for name in _icon_names(node))
    return " ".join(labels), " ".join(icons)


def _icon_names(node: Node) -> list[str]:
    return _ICON_FILE.findall(f"{node.get('src')} {node.get('style')} {node.get('class')}")


def _last_author(row: _Row) -> tuple[int | None, str | None]:
    """Read the author from the last post's own cell, so that the topic's starter is never taken."""
    around_title = set(row.title.ancestors())
    cells = list(takewhile(lambda node: node not in around_title, row.last.node.ancestors()))
    for cell in cells:
        names = {member_id(link.get("href")): link.text for link in cell.find_all("a") if link.text}
        names.pop(None, None)
        if names:
            return names.popitem() if len(names) == 1 else (None, None)
    strong = cells[0].find("strong") if cells else None
    return None, strong.text if strong else None


def _replies(row: _Row) -> int | None:
    if row.node.find("a", "topictitle") not in (None, row.title):
        return None
    for node in row.node.find_all():
        if node.order > row.title.order and (
            _REPLY_COUNT_CLASS.search(node.get("class"))
            or (node.name == "td" and _COUNT.fullmatch(node.text))
        ):
            count = _COUNT.match(node.text)
            return int(re.sub(r"\D", "", count[0])) if count else None
    return None


_NO_SECTION = phrase(
    "No link to a section (/f1-…) is found on it. Check that the bot's account may see them."
)
NO_LAST_POST = phrase(
    "To lower it, put back the links to the last post: {catrow.forumrow.USER_LAST_POST} in the "
    "index_box template, and {topics_list_box.row.LAST_POST_IMG} in topics_list_box."
)


def read_index(page: Page, links: list[Link]) -> Index:
    """A theme may link to each section's last topic, and not to the section."""
    in_rows = sections_of(section_rows(links))
    sections: dict[int, Section] = {}
    for link in links:
        if link.kind is Kind.SECTION and link.id not in sections and link.node.text:
            sections[link.id] = in_rows.get(link.id) or Section(link.id, link.node.text, None)
    if not links:
        raise page.unreadable(_NO_SECTION)
    return Index(tuple(sections.values()), max(link.post_id or 0 for link in links), page.title)
