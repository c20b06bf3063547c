"""The Scene page of each active topic, and the players' requests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, abort, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response
from wtforms import SelectChoice

from forumbridge.admin.views.builder import BuilderForm
from forumbridge.admin.views.roll_forms import difficulty_labels
from forumbridge.admin.web import context
from forumbridge.admin.web.fields import recent_topics, topic_numbered
from forumbridge.admin.web.forms import Done, Refusal, attempt, press
from forumbridge.admin.web.gm import game_for_reader
from forumbridge.admin.web.guard import local_path
from forumbridge.admin.web.translation import say
from forumbridge.config import LARGEST_ID
from forumbridge.game import tag_builder
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.inventory import holdings
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request
from forumbridge.game.posts.resolving import Resolution, preview_draft
from forumbridge.game.vocabulary import bonus_label
from forumbridge.language import Text
from forumbridge.phrases import capitalised
from forumbridge.worker.jobs.requests import decline_request, play_request, published_ruling
from forumbridge.worker.scenes import scene_of
from storage import characters, inbox, requests, scenes, topics
from storage.characters import Character
from storage.inbox import InboxPost
from storage.requests import Request, RequestState, count_awaited
from storage.topics import Topic


@dataclass(frozen=True)
class ActiveTopic:
    topic: Topic
    round: int
    requests: int


def active_topics(most: int | None = None) -> list[ActiveTopic]:
    """Return the recent topics in which the bot has read a post, the latest first."""
    db = context.database()
    active = [
        topic
        for topic in recent_topics()
        if scenes.latest_posts(db, topic.id, 1)
        or scenes.mentioned_in(db, topic.id)
        or characters.npc_choices(db, [topic.id])
    ]
    return [
        ActiveTopic(topic, fight_in(db, topic.id).round, requests.count_awaited(db, topic.id))
        for topic in active[:most]
    ]


def index() -> str:
    return render_template("scenes/index.html", scenes=active_topics())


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


_WEAPON = "item:"


class RoundForm(BuilderForm):
    def __init__(self, topic_id: int, cast: Sequence[Character]) -> None:
        super().__init__()
        self.topic_id, self.cast = topic_id, cast
        self.tags = [tag[:MAX_TAG_LENGTH] for tag in request.form.getlist("tags")[:MAX_TAGS]]
        here = {character.id: character.name for character in cast}
        elsewhere = [x for x in characters.choices(context.database()) if x[0] not in here]
        groups = [(gettext("In this scene"), [*here.items()]), (gettext("Other sheets"), elsewhere)]
        self.character_id.groups = self.target_id.groups = [x for x in groups if x[1]]
        self.character_id.blank = gettext("Choose a character.")
        self._offer_weapons()
        if not self.is_submitted():
            self.pick_someone()

    def _offer_weapons(self) -> None:
        """Offer the weapons that somebody in the scene holds, at the top of the list of skills."""
        held = (item for character in self.cast for item, _count in holdings(character.sheet))
        weapons = {_WEAPON + item.key: say(item.name) for item in held if item.skill}
        if weapons:
            skills = [SelectChoice(key, label) for key, label, *_ in self.skill.iter_choices()]
            self.skill.choices = [*(SelectChoice(*each) for each in weapons.items()), *skills]
            self.skill.label.text = gettext("Skill or weapon")

    def order(self) -> RollOrder:
        order = replace(super().order(), topic_id=self.topic_id)
        if order.skill and order.skill.startswith(_WEAPON):
            item = self.rulebook.items[order.skill.removeprefix(_WEAPON)]
            return replace(order, item=item.key, skill=item.skill)
        return order

    @property
    def has_batches(self) -> bool:
        return any(character.batch for character in self.cast)

    def follow_the_tap(self) -> None:
        if "remove" in request.form:
            gone = request.form.get("remove", type=int)
            self.tags = [tag for index, tag in enumerate(self.tags) if index != gone]
        else:
            attempt(self, self._add)

    def preview(self) -> Resolution | None:
        """Preview the whole round, since tags that each run may not run together."""
        text = "\n".join(self.tags)
        return preview_draft(game_for_reader(), text, self.topic_id) if text else None

    def _add(self) -> None:
        if not self.character_id.data:
            raise Refusal(gettext("Choose a character."), "character_id")
        if len(self.tags) >= MAX_TAGS:
            raise Refusal(gettext("A post holds %(most)d tags at most.", most=MAX_TAGS))
        odds = tag_builder.odds(context.game(), self.order(), self.whole_batch.data, self.topic_id)
        self.tags.append(odds.tag)
        self._go_to_the_next_character()

    def _go_to_the_next_character(self) -> None:
        """The skill and the difficulty stay, but what was one character's alone does not."""
        current = next((c for c in self.cast if c.id == self.character_id.data), None)
        later = self.cast[self.cast.index(current) + 1 :] if current else ()
        done = current.batch if current and self.whole_batch.data else ""
        waiting = (c for c in later if not c.sheet.is_down and not (done and c.batch == done))
        if following := next(waiting, None):
            self.character_id.data = following.id
        self.bonus.data = 0
        for field in (self.whole_batch, self.target_id, self.damage, self.raw):
            field.data = field.raw_data = None


def show(topic_id: int) -> str:
    db = context.database()
    topic = topics.get(db, topic_id)
    if topic is None or context.config() is None:
        abort(404)
    campaign = context.campaign()
    scene = scene_of(campaign, topic_id)
    form = RoundForm(topic_id, scene.characters)
    form.follow_the_tap()
    return render_template(
        "scenes/scene.html",
        topic=topic,
        scene=scene,
        post_url=lambda post_id: campaign.board.post_url(topic_id, post_id),
        requests=request_cards(topic_id),
        request_count=count_awaited(db, topic_id),
        form=form,
        preview=form.preview(),
    )


blueprint = Blueprint("scenes", __name__, url_prefix="/scenes")

_ID = f"int(max={LARGEST_ID})"
_REQUEST = f"/requests/<{_ID}:post_id>/<{_ID}:place>"

blueprint.add_url_rule("", view_func=index)
blueprint.add_url_rule(f"/<{_ID}:topic_id>", view_func=show, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_REQUEST}/play", view_func=play, methods=["POST"])
blueprint.add_url_rule(f"{_REQUEST}/decline", view_func=decline, methods=["POST"])
