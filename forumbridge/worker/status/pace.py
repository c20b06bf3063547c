"""When the next round is due: soon during a scene, later otherwise or after a failure."""

from datetime import datetime, timedelta

from forumbridge.config import Config
from forumbridge.worker.round import back_off
from storage.board import outbox, progress
from storage.database import Database
from storage.sync import parts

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
    waiting += [part.due_at for part in parts.states(db).values() if part.due_at]
    return min([usual, *(due_at for due_at in waiting if due_at > now)])
