"""The pages that show the board: its index, its listings and its topics."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, abort, jsonify, redirect, request
from markupsafe import Markup
from werkzeug import Response

from forumbridge.phrases import phrase
from forumbridge.practice.addresses import Pager, address, section_address, topic_address
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.pages import link_to_post, page, refuse
from forumbridge.practice.post_view import may_reply, posts_markup
from forumbridge.practice.records import Post, Section, Topic
from forumbridge.practice.visit import current_visit

routes = Blueprint("reading", __name__)

NO_TOPIC = phrase("The topic or post you requested does not exist.")
NO_SECTION = phrase("The forum you selected does not exist.")
NO_POSTS = phrase("No posts exist on this page.")


@dataclass(frozen=True)
class SectionRow:
    """A section with everything under it rolled up."""

    section: Section
    children: list[Section]
    topics: int
    posts: int
    latest: Topic | None


def find_section(section_id: int, status: int = 404) -> Section:
    return current_visit().board.sections.get(section_id) or refuse(NO_SECTION, status)


def find_topic(topic_id: int, status: int = 404) -> Topic:
    topic = current_visit().board.topics.get(topic_id)
    return topic if topic and topic.post_ids else refuse(NO_TOPIC, status)


def find_post(post_id: int, status: int = 404) -> Post:
    post = current_visit().board.posts.get(post_id)
    return post if post and not post.pending else refuse(NO_TOPIC, status)


def trail(section_id: int | None) -> list[Section]:
    """The sections from the top of the board down to this one."""
    if section_id is None:
        return []
    section = current_visit().board.sections[section_id]
    return [*trail(section.parent_id), section]


@routes.get("/")
@routes.get("/forum")
@routes.get("/c<int:category_id>-<slug:_slug>")
def index(category_id: int | None = None, _slug: str = "") -> Response:
    board = current_visit().board
    if category_id is not None:
        name = board.categories.get(category_id) or refuse(NO_SECTION, 404)
        _insist_on(address("c", category_id, name))
    rows = _rows_under(board, None)
    categories = [
        (name, [row for row in rows if row.section.category_id == number])
        for number, name in board.categories.items()
        if category_id in (None, number)
    ]
    return page("index.html", categories=categories)


@routes.get("/f<int:section_id>-<slug:_slug>")
@routes.get("/f<int:section_id>p<int:offset>-<slug:_slug>")
def listing(section_id: int, _slug: str, offset: int = 0) -> Response:
    board, section = current_visit().board, find_section(section_id)
    _insist_on(section_address(section, offset))
    topics = _topics_in(board, {section_id})
    topics.sort(key=lambda topic: (topic.pinned, topic.last_post_id), reverse=True)
    pager = Pager(offset, board.settings.topics_per_page, len(topics))
    return page(
        "listing.html",
        section=section,
        trail=trail(section_id),
        subsections=_rows_under(board, section_id),
        topics=topics[pager.window],
        pager=pager,
        page_address=partial(section_address, section),
    )


@routes.get("/t<int:topic_id>-<slug:_slug>")
@routes.get("/t<int:topic_id>p<int:offset>-<slug:_slug>")
def topic_page(topic_id: int, _slug: str, offset: int = 0) -> Response:
    visit, topic = current_visit(), find_topic(topic_id)
    _insist_on(topic_address(topic, offset))
    pager = Pager(offset, visit.board.settings.posts_per_page, len(topic.post_ids))
    post_ids = topic.post_ids[pager.window] or refuse(NO_POSTS)
    posts = posts_markup(topic, post_ids, with_advert=True)
    if offset and visit.board.settings.repeat_first_post:
        posts = posts_markup(topic, topic.post_ids[:1]) + Markup("<hr />") + posts
    return page(
        "topic.html",
        topic=topic,
        trail=trail(topic.section_id),
        posts=posts,
        last_shown=post_ids[-1],
        may_reply=may_reply(visit.member, topic),
        pager=pager,
        page_address=partial(topic_address, topic),
    )


@routes.get("/viewtopic")
def view_topic() -> Response:
    """``p`` beside ``t`` is ignored, as no real board is known to take the two together."""
    visit = current_visit()
    if "t" not in visit.fields:
        post = find_post(visit.number("p"))
        return redirect(link_to_post(find_topic(post.topic_id), post.id), 302)
    topic = find_topic(visit.number("t"))
    # The link that confirms a reply names the post after its "#" only. Which page a real board
    # shows for it is not known.
    post_id = topic.last_post_id if "topic_name" in visit.fields else topic.post_ids[0]
    return redirect(link_to_post(topic, post_id).partition("#")[0], 302)


@routes.get("/practice/news")
def news() -> Response:
    """The posts that came after a given one, for the script that keeps a topic up to date."""
    visit = current_visit()
    topic = find_topic(visit.number("t"))
    start = bisect_right(topic.post_ids, visit.number("after"))
    post_ids = topic.post_ids[start : start + visit.board.settings.posts_per_page]
    return jsonify(html=posts_markup(topic, post_ids), last=post_ids[-1] if post_ids else None)


def _insist_on(path: str) -> None:
    if request.path != path:
        abort(redirect(path, 301))


def _topics_in(board: PracticeBoard, section_ids: set[int]) -> list[Topic]:
    return [t for t in board.topics.values() if t.section_id in section_ids and t.post_ids]


def _children(board: PracticeBoard, parent_id: int | None) -> list[Section]:
    return [section for section in board.sections.values() if section.parent_id == parent_id]


def _family(board: PracticeBoard, section: Section) -> set[int]:
    return {section.id}.union(*(_family(board, child) for child in _children(board, section.id)))


def _rows_under(board: PracticeBoard, parent_id: int | None) -> list[SectionRow]:
    rows = []
    for section in _children(board, parent_id):
        topics = _topics_in(board, _family(board, section))
        posts = sum(len(topic.post_ids) for topic in topics)
        latest = max(topics, key=lambda topic: topic.last_post_id, default=None)
        rows.append(SectionRow(section, _children(board, section.id), len(topics), posts, latest))
    return rows
