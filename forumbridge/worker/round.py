"""What the steps of one round share, and when the next round is due."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from threading import Event

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import Config
from forumbridge.forum.board import TopicPage, TopicRow
from forumbridge.forum.errors import BoardError, Gone, Unreachable, Unreadable
from forumbridge.language import Text
from storage import outbox, progress, sync
from storage.database import Database

# These spoil one section or one topic. Any other failure of the board ends the round.
LOCAL_FAILURES = (Gone, Unreachable, Unreadable)
# The board may stumble this many times in a row before the GM is told.
FAILURES_BEFORE_ALERT = 3
LONGEST_BACK_OFF = timedelta(minutes=10)


class Stopped(BoardError):
    """Going on would lose or repeat tags. It ends the round, and the GM gets this kind of alert."""

    def __init__(self, kind: AlertKind, text: Text) -> None:
        super().__init__(text)
        self.kind = kind


@dataclass
class Round:
    # Set when the service is stopping: the steps end at the next safe place.
    stopping: Event = field(default_factory=Event)
    # No tag in a post up to this id is ever looked at.
    start_after_post: int = 0
    # No post above this id is taken. Other topics may hold lower ones that this round cannot see.
    ceiling: int = 0
    # What the listings said in this round.
    rows: dict[int, TopicRow] = field(default_factory=dict)
    # The last page of the topics that were read from their cursor on, with its fresh form.
    last_pages: dict[int, TopicPage] = field(default_factory=dict)
    # The present name of each trusted account, asked at most once a round.
    names: dict[int, str | None] = field(default_factory=dict)
    problems: list[Text] = field(default_factory=list)
    # The index's newest post, if it has shown a higher one before.
    ids_fell_to: int | None = None
    # When it had read the board and sent its replies, if it came that far.
    succeeded_at: datetime | None = None


def back_off(first_seconds: float, failures: int) -> timedelta:
    """Wait twice as long after each failure in a row."""
    return min(timedelta(seconds=first_seconds * 2 ** min(failures - 1, 16)), LONGEST_BACK_OFF)


SCENE_LASTS = timedelta(minutes=30)


def next_round_at(db: Database, config: Config, began: datetime, now: datetime) -> datetime:
    """All three times are steady ones."""
    forum, state = config.forum, progress.get(db)
    live = state.active_at is not None and now - state.active_at < SCENE_LASTS
    seconds = forum.poll_seconds if live else max(forum.poll_seconds, forum.quiet_poll_seconds)
    usual = began + timedelta(seconds=seconds)
    if state.paused_until and state.paused_until > now:
        return state.paused_until
    if state.failures:
        return max(usual, now + back_off(forum.poll_seconds, state.failures))
    waiting = [reply.due_at for reply in outbox.undelivered(db)]
    waiting += [part.due_at for part in sync.part_states(db).values() if part.due_at]
    return min([usual, *(due_at for due_at in waiting if due_at > now)])
