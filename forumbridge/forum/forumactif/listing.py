"""One page of a section: its topics, its sub-forums and its place on the board."""

import re
from dataclasses import dataclass
from itertools import takewhile

from forumbridge.forum.board import Listing, TopicRow
from forumbridge.forum.errors import Gone
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.index import NO_LAST_POST
from forumbridge.forum.forumactif.links import Kind, Link, member_id, offset_in
from forumbridge.forum.forumactif.rows import LinksUnder, is_title, section_rows, sections_of
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND
from forumbridge.forum.markup.scan import Node
from forumbridge.language import Text

_NOT_A_LISTING = Text(
    "On n'y reconnaît pas la liste des sujets de la section.",
    "It is not recognised as the section's list of topics.",
)
_ELSEWHERE = re.compile(r"global|moved|déplacé|movido|verschoben|spostato", re.I)
_PINNED_ICON = re.compile(r"announce|sticky")
_ICON_FILE = re.compile(r"(?:folder|topic|announce|sticky|global)[\w-]*")
_REPLY_COUNT_CLASSES = ("posts", "tc2", "posts-statistics-replies")
_COUNT = re.compile(r"[0-9]{1,3}(?:[ .,]?[0-9]{3}){0,2}(?![0-9])")


@dataclass(frozen=True)
class _Row:
    node: Node
    title: Node
    last: Link


def read_listing(
    page: Page, root: Node, links: list[Link], section_id: int, has_posts: bool = False
) -> Listing:
    """``has_posts``: the index has said so of this section."""
    own = [x for x in links if x.kind is Kind.SECTION and x.id == section_id]
    crumbs = [x for x in links if x.kind is Kind.SECTION and x.node.has_class("nav")]
    titles = [x for x in links if x.kind is Kind.TOPIC and is_title(x)] or _plain_titles(links)
    not_subsections = {section_id, *(crumb.id for crumb in crumbs)}
    others = [x for x in links if x.kind is Kind.TOPIC or x.id not in not_subsections]
    sub_rows = section_rows(others, [*own, *crumbs, *titles])
    in_sub_rows = {node for row in sub_rows for node in row.node.find_all("a")}
    rows = _topic_rows(root, titles, [x for x in links if x.node not in in_sub_rows])
    if not rows:
        # A page that is not understood must not pass for an empty section.
        if any(x.node.has_class("topictitle") or (has_posts and not sub_rows) for x in titles):
            raise page.unreadable(NO_LAST_POST)
        if not (own or sub_rows or re.search(rf"[?&;]f={section_id}\b", page.text)):
            raise Gone(NOT_FOUND) if notices.says_gone(root) else page.unreadable(_NOT_A_LISTING)
    in_topic_rows = {node for row in rows for node in row.node.find_all("a")} if crumbs else set()
    ancestors = (x.id for x in crumbs if x.id != section_id and x.node not in in_topic_rows)
    offset = offset_in(page.address, Kind.SECTION, section_id) or 0
    later = sorted((x.offset, x.address) for x in own if x.offset > offset)
    return Listing(
        _topics(rows),
        tuple(sections_of(sub_rows, section_id).values()),
        tuple(dict.fromkeys(ancestors)),
        later[0][1] if later else None,
    )


def _plain_titles(links: list[Link]) -> list[Link]:
    """Where no class or heading marks them. A sub-forum's last topic has a ``title``."""
    first: dict[int, Link] = {}
    for link in links:
        plain = link.kind is Kind.TOPIC and not (link.post_id or link.offset)
        if plain and link.node.text and not link.node.get("title"):
            first.setdefault(link.id, link)
    return list(first.values())


def _topic_rows(root: Node, titles: list[Link], links: list[Link]) -> list[_Row]:
    """A row is what joins a title to the last post of the same topic."""
    posts = LinksUnder(link for link in links if link.post_id)
    ids: dict[Node, int | None] = {title.node: title.id for title in titles}
    ids = dict.fromkeys(root.find_all("a", "topictitle")) | ids
    rows: dict[int, _Row] = {}
    for title in sorted(ids, key=lambda node: node.start):
        for node in title.ancestors():
            if lasts := [x for x in posts(node) if ids[title] in (x.id, None)]:
                rows.setdefault(lasts[-1].id, _Row(node, title, lasts[-1]))
                break
    return list(rows.values())


def _topics(rows: list[_Row]) -> tuple[TopicRow, ...]:
    topics: list[TopicRow] = []
    newest_below = 0
    for row in reversed(rows):
        label, icons = _marks(row)
        if _ELSEWHERE.search(f"{label} {icons}"):
            continue
        post_id = row.last.post_id or 0
        # Whatever the theme calls it, a topic above a more recent one is pinned.
        pinned = post_id < newest_below or bool(label or _PINNED_ICON.search(icons))
        newest_below = max(newest_below, post_id)
        title, address = row.title.text, row.last.address
        author_id, author = _last_author(row)
        topics.append(
            TopicRow(row.last.id, title, post_id, address, author_id, author, _replies(row), pinned)
        )
    return tuple(reversed(topics))


def _marks(row: _Row) -> tuple[str, str]:
    """The board's label and icons before the title. What follows the title is a member's."""
    if row.node.find("a", "topictitle") not in (None, row.title):
        return "", ""
    before = list(takewhile(lambda node: node is not row.title, row.node.find_all()))
    labels = (
        node.text
        for node in before
        if node.name in ("strong", "b") and node.end < row.title.start and ":" in node.text
    )
    icons = (name for node in before if node.name != "a" for name in _icon_names(node))
    return " ".join(labels), " ".join(icons)


def _icon_names(node: Node) -> list[str]:
    return _ICON_FILE.findall(f"{node.get('src')} {node.get('style')} {node.get('class')}")


def _last_author(row: _Row) -> tuple[int | None, str | None]:
    """From the last post's own cell, so that the topic's starter is never taken for it."""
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
        if node.start > row.title.start and (
            any(node.has_class(name) for name in _REPLY_COUNT_CLASSES)
            or (node.name == "td" and _COUNT.fullmatch(node.text))
        ):
            count = _COUNT.match(node.text)
            return int(re.sub(r"\D", "", count[0])) if count else None
    return None
