"""``/healthz``, for a monitor. It is public, so it gives a status and no cause."""

from flask import Blueprint

from forumbridge.admin.auth.guard import public
from forumbridge.admin.views.home.bot_status import BotState, Status, bot_state
from forumbridge.failures import EXPECTED
from storage.database import named_failures

blueprint = Blueprint("healthz", __name__)


@blueprint.get("/healthz")
@public
def index() -> tuple[dict[str, str | None], int]:
    try:
        with named_failures():
            state = bot_state()
    except EXPECTED:
        state = BotState(Status.FAILING)
    last_success = state.succeeded_at.isoformat(timespec="seconds") if state.succeeded_at else None
    return {"status": state.status, "last_success": last_success}, 503 if state.is_failing else 200
