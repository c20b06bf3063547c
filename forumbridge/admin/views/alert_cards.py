"""What an alert's card shows, besides its text."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from forumbridge.alert_kinds import AlertKind, Treatment
from forumbridge.language import Text
from forumbridge.worker.alerts import text_of
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.clock import campaign_time
from forumbridge.worker.replies import held_to_send
from storage import alerts, loans, outbox, topics
from storage.alerts import Alert
from storage.database import Database
from storage.outbox import Hold, Reply
from storage.topics import Topic


@dataclass(frozen=True)
class HeldReply:
    """Where a held reply stands among those of its topic."""

    awaits_moderator: bool
    held_before: int
    is_overtaken: bool
    # On the first of several: how many there are, and the last one's alert, which sends them all.
    count: int = 1
    last: Alert | None = None


@dataclass(frozen=True)
class Card:
    alert: Alert
    post_url: str | None
    # A held reply, to post by hand.
    bbcode: str | None
    # Who owes an overdue loan.
    character_id: int | None
    held: HeldReply | None = None
    # By the wall clock.
    raised_at: datetime | None = None
    topic: Topic | None = None

    @property
    def treatment(self) -> Treatment:
        return self.alert.kind.treatment

    @property
    def text(self) -> Text:
        return text_of(self.alert)

    @property
    def version(self) -> str:
        return version_of(self.alert)


def cards(campaign: Campaign, shown: Sequence[Alert]) -> list[Card]:
    db, time = campaign.db, campaign_time(campaign.db, campaign.clock)
    debtors = {loan.id: loan.character_id for loan in loans.overdue(db, campaign.clock())}

    def card(alert: Alert) -> Card:
        topic_id, post_id, kind = alert.topic_id, alert.post_id, alert.kind
        reply = outbox.get(db, alert.subject_id) if kind is AlertKind.REPLY_HELD else None
        return Card(
            alert,
            campaign.board.post_url(topic_id, post_id) if topic_id and post_id else None,
            reply.bbcode_by_hand if reply else None,
            debtors.get(alert.subject_id) if kind is AlertKind.LOAN_OVERDUE else None,
            _held(db, reply) if reply else None,
            time.on_the_wall(alert.raised_at),
            topics.get(db, topic_id) if topic_id else None,
        )

    return [card(alert) for alert in shown]


def _held(db: Database, reply: Reply) -> HeldReply:
    to_send = held_to_send(db, reply.topic_id)
    before = sum(other.id < reply.id for other in to_send)
    held = HeldReply(reply.hold is Hold.MODERATION, before, outbox.is_overtaken(db, reply))
    if len(to_send) < 2 or to_send[0].id != reply.id:
        return held
    last = alerts.get(db, AlertKind.REPLY_HELD, to_send[-1].id)
    return replace(held, count=len(to_send), last=last)


def version_of(alert: Alert) -> str:
    """Return a digest that changes when the alert is raised anew, as when its post is edited."""
    return hashlib.sha256(repr((alert.raised_at, alert.tags)).encode()).hexdigest()[:16]
