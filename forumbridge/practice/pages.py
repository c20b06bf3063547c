"""Turns a template into a response, in the reader's language and the board's charset."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import NoReturn

from flask import Response, abort, request
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from forumbridge.language import Text
from forumbridge.phrases import phrase, phrase_for
from forumbridge.practice import addresses
from forumbridge.practice.bbcode import SMILEY_PICTURES
from forumbridge.practice.records import Post, Topic
from forumbridge.practice.visit import current_visit


def say(text: Text) -> str:
    return text.say(current_visit().language)


def date_of(post: Post) -> str:
    moment = datetime.fromtimestamp(post.posted_at, UTC).astimezone()
    return moment.strftime(say(phrase("%Y-%m-%d, %H:%M")))


def link_to_post(topic: Topic, post_id: int) -> str:
    return addresses.post_address(topic, post_id, current_visit().board.settings.posts_per_page)


# Shared by all boards, so that each template is compiled once in a process.
_templates = Environment(
    loader=PackageLoader("forumbridge.practice"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    say=say,
    phrase=phrase,
    phrase_for=phrase_for,
    smileys=SMILEY_PICTURES,
    date_of=date_of,
    link_to_post=link_to_post,
    address=addresses.address,
    section_address=addresses.section_address,
    topic_address=addresses.topic_address,
)


@lru_cache(maxsize=8)
def post_template(source: str | None) -> Template:
    return _templates.from_string(source) if source else _templates.get_template("post.html")


def page(template: str, status: int = 200, **values: object) -> Response:
    visit = current_visit()
    charset = visit.board.settings.charset
    html = _templates.get_template(template).render(
        visit=visit,
        board=visit.board,
        member=visit.member,
        here=request.full_path.rstrip("?") if request.method == "GET" else "/",
        **values,
    )
    return Response(
        html.encode(charset, "xmlcharrefreplace"),
        status,
        {"Cache-Control": "no-store"},
        content_type=f"text/html; charset={charset}",
    )


def fragment(template: str, macro: str, *arguments: object) -> str:
    return str(getattr(_templates.get_template(template).module, macro)(*arguments))


def notice(message: Text, status: int = 200, onward: str | None = None) -> Response:
    """The board's "Information" page. A browser goes on to ``onward`` by itself."""
    words = message.say(current_visit().language)
    return page("notice.html", status, message=words, onward=onward)


def refuse(message: Text, status: int = 200) -> NoReturn:
    abort(notice(message, status))
