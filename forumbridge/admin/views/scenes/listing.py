"""The active topics, each with the way to its Scene page."""

from dataclasses import dataclass

from flask import render_template

from forumbridge.admin.views.shared.fields import recent_topics
from forumbridge.admin.web import context
from forumbridge.game.fight import fight_in
from storage.board.topics import Topic
from storage.scenes import mentions, requests, seen_posts
from storage.sheets import characters


@dataclass(frozen=True)
class ActiveTopic:
    topic: Topic
    round: int
    requests: int


def active_topics(most: int | None = None) -> list[ActiveTopic]:
    """The recent ones in which the bot has read a post, the latest first."""
    db = context.database()
    active = [
        topic
        for topic in recent_topics()
        if seen_posts.latest(db, topic.id, 1)
        or mentions.in_topic(db, topic.id)
        or characters.npc_choices(db, [topic.id])
    ]
    return [
        ActiveTopic(topic, fight_in(db, topic.id).round, requests.count_awaited(db, topic.id))
        for topic in active[:most]
    ]


def index() -> str:
    return render_template("scenes/index.html", scenes=active_topics())
