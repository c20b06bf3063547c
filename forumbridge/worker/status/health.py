"""Is the bot well?"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from forumbridge.config import Config
from storage import alerts, progress
from storage.alerts import AlertKind
from storage.database import Database

SHORTEST_STALE_AFTER = timedelta(minutes=10)


class Condition(StrEnum):
    WELL = "well"
    # No round has succeeded yet.
    STARTING = "starting"
    STALE = "stale"
    SHUT_OUT = "shut_out"


@dataclass(frozen=True)
class Health:
    condition: Condition
    succeeded_at: datetime | None


def health(db: Database, config: Config, now: datetime) -> Health:
    succeeded_at = progress.get(db).succeeded_at
    interval = timedelta(seconds=max(config.forum.poll_seconds, config.forum.quiet_poll_seconds))
    if alerts.get(db, AlertKind.SHUT_OUT):
        return Health(Condition.SHUT_OUT, succeeded_at)
    if succeeded_at is None:
        return Health(Condition.STARTING, None)
    stale = now - succeeded_at > max(SHORTEST_STALE_AFTER, 3 * interval)
    return Health(Condition.STALE if stale else Condition.WELL, succeeded_at)
