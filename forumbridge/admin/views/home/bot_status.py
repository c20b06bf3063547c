"""Whether the bot is doing its job, as the home page, the banner and ``/healthz`` all tell it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from forumbridge.admin.web import context
from forumbridge.language import Text
from forumbridge.worker.status.health import SHORTEST_STALE_AFTER, Condition, health


class Status(StrEnum):
    NOT_SET_UP = "not_set_up"
    STARTING = "starting"
    WELL = "well"
    STALE = "stale"
    SHUT_OUT = "shut_out"
    # A round could not run at all.
    FAILING = "failing"


@dataclass(frozen=True)
class BotState:
    status: Status
    succeeded_at: datetime | None = None
    failure: Text | None = None

    @property
    def is_failing(self) -> bool:
        return self.status in (Status.STALE, Status.SHUT_OUT, Status.FAILING)


def bot_state() -> BotState:
    config, service = context.config(), context.service()
    if config is None:
        return BotState(Status.NOT_SET_UP)
    found = health(context.database(), config, context.now())
    if failure := service.schedule.failure:
        return BotState(Status.FAILING, found.succeeded_at, failure)
    if found.condition is Condition.STARTING:
        is_late = context.now() - service.started_at > SHORTEST_STALE_AFTER
        return BotState(Status.STALE if is_late else Status.STARTING)
    return BotState(Status(found.condition), found.succeeded_at)
