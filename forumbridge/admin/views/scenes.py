"""The Scene page of each active topic, and the players' requests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, abort, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.views import alert_cards
from forumbridge.admin.views.builder import composer_for
from forumbridge.admin.views.roll_forms import difficulty_labels
from forumbridge.admin.web import context
from forumbridge.admin.web.fields import recent_topics, topic_numbered
from forumbridge.admin.web.forms import Done, Refusal, press
from forumbridge.admin.web.gm import game_for_reader
from forumbridge.admin.web.guard import local_path
from forumbridge.admin.web.translation import language, say
from forumbridge.config import LARGEST_ID
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.rewards import has_ended
from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request
from forumbridge.game.posts.resolving import preview_draft
from forumbridge.game.results import message_of
from forumbridge.game.vocabulary import bonus_label
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.phrases import capitalised
from forumbridge.worker.jobs.requests import decline_request, play_request, published_ruling
from forumbridge.worker.scenes import scene_of
from storage import alerts, characters, fight_steps, inbox, requests, scenes, topics
from storage.inbox import InboxPost
from storage.requests import Request, RequestState, count_awaited
from storage.topics import Topic


@dataclass(frozen=True)
class ActiveTopic:
    topic: Topic
    round: int
    requests: int


def active_topics(most: int | None = None, ended_too: bool = False) -> list[ActiveTopic]:
    """Return the recent topics in which the bot has read a post, the latest first."""
    db = context.database()
    active = [
        topic
        for topic in recent_topics()
        if scenes.latest_posts(db, topic.id, 1)
        or scenes.mentioned_in(db, topic.id)
        or characters.npc_choices(db, [topic.id])
        if ended_too or not has_ended(db, topic.id)
    ]
    return [
        ActiveTopic(topic, fight_in(db, topic.id).round, requests.count_awaited(db, topic.id))
        for topic in active[:most]
    ]


def index() -> str:
    return render_template("scenes/index.html", scenes=active_topics(ended_too=True))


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
    # Its price, or its threshold and its odds, as the player typed it.
    preview: Message | None


def request_cards(topic_id: int | None = None, but_by: Sequence[int] = ()) -> list[RequestCard]:
    db = context.database()
    awaited = requests.awaited(db, REQUESTS_SHOWN, topic_id, but_by)
    return [_request_card(each, post) for each in awaited if (post := inbox.get(db, each.post_id))]


def _request_card(awaited: Request, post: InboxPost) -> RequestCard:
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
        _preview(asked, post.topic_id) if asked else None,
    )


def _preview(asked: RequestedTag, topic_id: int) -> Message:
    draft = preview_draft(game_for_reader(), asked.ruled(asked.as_typed, language()), topic_id)
    return (
        message_of([[[cause] for cause in draft.causes]], language())
        if draft.refused
        else Message(draft.message.blocks[:1])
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


def show(topic_id: int) -> str:
    db = context.database()
    topic = topics.get(db, topic_id)
    if topic is None or context.config() is None:
        abort(404)
    campaign = context.campaign()
    scene = scene_of(campaign, topic_id)
    return render_template(
        "scenes/scene.html",
        topic=topic,
        scene=scene,
        post_url=lambda post_id: campaign.board.post_url(topic_id, post_id),
        requests=request_cards(topic_id),
        request_count=count_awaited(db, topic_id),
        told=alert_cards.cards(campaign, alerts.told_to(db, topic_id, REQUESTS_SHOWN)),
        version_of=alert_cards.version_of,
        is_apart=bool(fight_steps.apart(db, topic_id)),
        composer=composer_for(topic_id),
    )


blueprint = Blueprint("scenes", __name__, url_prefix="/scenes")

_ID = f"int(max={LARGEST_ID})"
_REQUEST = f"/requests/<{_ID}:post_id>/<{_ID}:place>"

blueprint.add_url_rule("", view_func=index)
blueprint.add_url_rule(f"/<{_ID}:topic_id>", view_func=show)
blueprint.add_url_rule(f"{_REQUEST}/play", view_func=play, methods=["POST"])
blueprint.add_url_rule(f"{_REQUEST}/decline", view_func=decline, methods=["POST"])
