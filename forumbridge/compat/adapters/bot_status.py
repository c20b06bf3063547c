"""Release 1.0's account of health for the admin page, which is now the worker's own."""

from dataclasses import dataclass
from datetime import datetime

from forumbridge.admin.views.home.bot_status import current_health
from forumbridge.language import Text
from forumbridge.worker.status.health import Condition, Health


@dataclass(frozen=True)
class BotState:
    status: Condition
    succeeded_at: datetime | None = None
    failure: Text | None = None

    @property
    def is_failing(self) -> bool:
        return Health(self.status).is_failing


def bot_state() -> BotState:
    found = current_health()
    failure = found.cause if found.condition is Condition.FAILING else None
    return BotState(found.condition, found.succeeded_at, failure)
