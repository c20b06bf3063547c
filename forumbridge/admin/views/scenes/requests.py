"""Players' requests: their cards, and the taps that play or decline one."""

from dataclasses import dataclass, replace

from flask import request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.auth.guard import local_path
from forumbridge.admin.views.rolls.forms import difficulty_labels
from forumbridge.admin.views.shared.fields import topic_numbered
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, press
from forumbridge.admin.web.translation import say
from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request
from forumbridge.game.text.phrases import capitalised
from forumbridge.game.text.vocabulary import bonus_label
from forumbridge.language import Text
from forumbridge.worker.apply.requests import published_ruling
from forumbridge.worker.gm.requests import decline_request, play_request
from storage.board import inbox
from storage.board.inbox import InboxPost
from storage.board.topics import Topic
from storage.scenes import requests
from storage.scenes.requests import Request, RequestState

REQUESTS_SHOWN = 20
# It travels in a cookie.
_LONGEST_CAUSE = 700


@dataclass(frozen=True)
class RequestCard:
    request: Request
    post: InboxPost
    topic: Topic
    post_url: str
    # None if the sheets or the rules have changed under it.
    asked: RequestedTag | None
    difficulties: dict[str, Text]
    bonus_label: Text
    # Of the same post, so that a request edited after a bad roll shows for what it is.
    already_played: list[str]
    # What its lists start on.
    ruling: Ruling | None


def cards(topic_id: int | None = None) -> list[RequestCard]:
    db = context.database()
    awaited = requests.awaited(db, REQUESTS_SHOWN, topic_id)
    return [_card(each, post) for each in awaited if (post := inbox.get(db, each.post_id))]


def _card(awaited: Request, post: InboxPost) -> RequestCard:
    db, rulebook = context.database(), context.rulebook()
    asked = read_request(db, post.author_id, awaited.tag, post.topic_id)
    return RequestCard(
        awaited,
        post,
        topic_numbered(post.topic_id),
        context.campaign().board.post_url(post.topic_id, post.id),
        asked,
        difficulty_labels(rulebook) if asked and asked.difficulties else {},
        capitalised(bonus_label(rulebook)),
        [x.tag for x in requests.for_post(db, post.id) if x.state is RequestState.PLAYED],
        (_as_published(awaited, asked) or asked.as_typed) if asked else None,
    )


def _as_published(awaited: Request, asked: RequestedTag) -> Ruling | None:
    is_waiting = awaited.state is RequestState.WAITING
    found = published_ruling(context.database(), awaited, asked) if is_waiting else None
    usual = asked.rulebook.default_difficulty
    return found and replace(found, difficulty=found.difficulty or usual)


def play(post_id: int, place: int) -> Response:
    def change() -> Done:
        form = request.form
        ruling = Ruling(form.get("difficulty") or None, form.get("bonus", 0, type=int))
        resolution = play_request(context.campaign(), post_id, place, form.get("tag", ""), ruling)
        if resolution is None:
            return Done(gettext("This had already been settled."), _back())
        if resolution.refused:
            cause = " ".join(map(say, resolution.causes))[:_LONGEST_CAUSE]
            raise Refusal(gettext("Nothing was played. %(cause)s", cause=cause))
        return Done(gettext("Played. The bot is posting the result in the topic."), _back())

    return press(change, _back())


def decline(post_id: int, place: int) -> Response:
    def change() -> Done:
        if decline_request(context.campaign(), post_id, place, request.form.get("tag", "")):
            return Done(gettext("Declined. The topic is told nothing."), _back())
        return Done(gettext("This had already been settled."), _back())

    return press(change, _back())


def _back() -> str:
    return local_path(request.form.get("back"), url_for("overview.index"))
