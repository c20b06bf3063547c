"""Will a tag posted now be answered? If not, why, and until when?

The home page, ``/healthz``, the exit status of ``poll`` and the webhook all tell what ``health``
finds.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import Config
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import text_of
from forumbridge.worker.clock import Clock, campaign_time
from forumbridge.worker.round import FAILURES_BEFORE_ALERT, next_round_at
from storage import alerts, outbox, progress, topics
from storage.database import Database
from storage.outbox import Hold, ReplyState

SHORTEST_STALE_AFTER = timedelta(minutes=10)
# A pause that ends this soon after the last success is a passing trouble.
_SHORT_PAUSE = timedelta(minutes=3)
# A reply that has failed this often has been on its way for two minutes.
_STUCK_AFTER_REFUSALS = 8
_STUCK_AFTER_UNKNOWN_FATES = 2

NOT_ANSWERING = phrase("The bot is not answering tags.")
PAUSED = phrase(
    "The board asked the bot to slow down. It is waiting, and will go on with nothing lost."
)
_TURNED_AWAY = phrase(
    "The board did not publish the bot's last reply. Check that its account may post without "
    "moderation, and that neither it nor its IP address is banned."
)
_STUCK = phrase(
    "The board is not storing the bot's replies. It is trying again, then will hand them to you."
)


class BotState(StrEnum):
    NOT_SET_UP = "not_set_up"
    # No round has succeeded yet.
    STARTING = "starting"
    WELL = "well"
    # The last round met a trouble that may pass by itself.
    RETRYING = "retrying"
    PAUSED = "paused"
    STALE = "stale"
    UNREADABLE = "unreadable"
    CANNOT_POST = "cannot_post"
    SHUT_OUT = "shut_out"
    # Going on would do harm, so the bot waits for the GM.
    STOPPED = "stopped"
    # A round could not run at all.
    FAILING = "failing"


_WORKING = (BotState.NOT_SET_UP, BotState.STARTING, BotState.WELL, BotState.RETRYING)


@dataclass(frozen=True)
class Health:
    """Its times are the wall clock's."""

    condition: BotState
    succeeded_at: datetime | None = None
    cause: Text | None = None
    # When the bot tries again by itself. None if it is well, or waits for the GM.
    until: datetime | None = None

    @property
    def is_failing(self) -> bool:
        return self.condition not in _WORKING

    def next_try(self, now: datetime) -> Text | None:
        if self.until is None:
            return None
        minutes = max(math.ceil((self.until - now) / timedelta(minutes=1)), 1)
        return phrase("Next try in {minutes} min.", minutes=str(minutes))


def health(
    db: Database,
    config: Config | None,
    clock: Clock,
    *,
    failure: Text | None = None,
    running_for: timedelta = timedelta(),
) -> Health:
    """A service adds what no database knows: why its last round could not run, and its own age."""
    if config is None:
        return Health(BotState.NOT_SET_UP)
    time = campaign_time(db, clock)
    succeeded_at = progress.get(db).succeeded_at
    succeeded_at = succeeded_at and time.on_the_wall(succeeded_at)
    if failure:
        return Health(BotState.FAILING, succeeded_at, failure)
    if alert := alerts.most_urgent_of(db, [k for k in AlertKind if k.treatment.stops_the_bot]):
        state = BotState.SHUT_OUT if alert.kind is AlertKind.SHUT_OUT else BotState.STOPPED
        return Health(state, succeeded_at, text_of(alert))
    if found := _reading(db, config, time.steady, running_for) or _sending(db):
        began = (progress.last_clock_reading(db) or time).steady
        until = time.on_the_wall(next_round_at(db, config, began, began))
        return Health(found[0], succeeded_at, found[1], until if until > time.wall else None)
    if cause := _refusal_to_post(db):
        return Health(BotState.CANNOT_POST, succeeded_at, cause)
    if trouble := progress.get(db).trouble:
        return Health(BotState.RETRYING, succeeded_at, Text(*trouble))
    return Health(BotState.WELL if succeeded_at else BotState.STARTING, succeeded_at)


def _reading(
    db: Database, config: Config, now: datetime, running_for: timedelta
) -> tuple[BotState, Text | None] | None:
    state = progress.get(db)
    silent_for = now - state.succeeded_at if state.succeeded_at else running_for
    pause_left = state.paused_until - now if state.paused_until else timedelta()
    if pause_left > timedelta() and silent_for + pause_left > _SHORT_PAUSE:
        return BotState.PAUSED, PAUSED
    cause = _unreadable(db)
    interval = timedelta(seconds=max(config.forum.poll_seconds, config.forum.quiet_poll_seconds))
    if silent_for > max(SHORTEST_STALE_AFTER, 3 * interval):
        return BotState.STALE, cause or (Text(*state.trouble) if state.trouble else None)
    return (BotState.UNREADABLE, cause) if cause else None


def _unreadable(db: Database) -> Text | None:
    if alert := alerts.get(db, AlertKind.BOARD_FAILING):
        return text_of(alert)
    if sections := alerts.of_kind(db, AlertKind.SECTION_UNREADABLE):
        return text_of(sections[0])
    for topic in topics.unread(db):
        alert = alerts.get(db, AlertKind.TOPIC_UNREADABLE, topic.id)
        if alert and not alert.dismissed and topic.failures >= FAILURES_BEFORE_ALERT:
            return text_of(alert)
    return None


def _sending(db: Database) -> tuple[BotState, Text] | None:
    is_stuck = any(
        reply.refusals >= _STUCK_AFTER_REFUSALS or reply.unknown_fates >= _STUCK_AFTER_UNKNOWN_FATES
        for reply in outbox.undelivered(db)
    )
    return (BotState.CANNOT_POST, _STUCK) if is_stuck else None


def _refusal_to_post(db: Database) -> Text | None:
    """The next reply is expected to fare like the last one."""
    reply = outbox.last_offered(db)
    if reply is None or reply.hold is None:
        return None
    if reply.state is ReplyState.HELD and (alert := alerts.get(db, AlertKind.REPLY_HELD, reply.id)):
        return text_of(alert)
    is_approved = reply.hold is Hold.MODERATION and reply.state is ReplyState.CONFIRMED
    # That the GM has seen it or posted it by hand does not let the bot back in.
    return None if is_approved else _TURNED_AWAY
