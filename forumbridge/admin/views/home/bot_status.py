"""The bot's health, for the home page, the banner and ``/healthz``."""

from forumbridge.admin.web import context
from forumbridge.worker.status.health import Health, health


def current_health() -> Health:
    schedule = context.service().schedule
    return health(
        context.database(),
        context.config(),
        schedule.poller.clock,
        failure=schedule.failure,
        running_for=context.running_for(),
    )
