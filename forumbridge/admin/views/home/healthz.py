"""``/healthz``, for a monitor. It is public, so it gives a status and no cause."""

from flask import Blueprint

from forumbridge.admin.auth.guard import public
from forumbridge.admin.views.home.bot_status import current_health
from forumbridge.failures import EXPECTED
from forumbridge.worker.status.health import Condition, Health
from storage.database import named_failures

blueprint = Blueprint("healthz", __name__)


@blueprint.get("/healthz")
@public
def index() -> tuple[dict[str, str | None], int]:
    try:
        with named_failures():
            found = current_health()
    except EXPECTED:
        found = Health(Condition.FAILING)
    times = {"last_success": found.succeeded_at, "next_try": found.until}
    written = {name: at.isoformat(timespec="seconds") if at else None for name, at in times.items()}
    return {"status": found.condition, **written}, 503 if found.is_failing else 200
