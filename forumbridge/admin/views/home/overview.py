"""Home: is the bot well, and what needs the GM?"""

from collections.abc import Callable

from flask import Blueprint, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.auth.guard import local_path
from forumbridge.admin.views.home import alert_cards
from forumbridge.admin.views.home.bot_status import Status, bot_state
from forumbridge.admin.views.settings import store
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, finish, press
from forumbridge.admin.web.paging import Paging
from forumbridge.config.keys import LARGEST_ID
from forumbridge.worker.connection import allow_login
from forumbridge.worker.gm import decisions
from storage import alerts
from storage.alerts import Alert, AlertKind
from storage.inbox import PostState

blueprint = Blueprint("overview", __name__)

ALERTS_A_PAGE = 20
_ALERT = f"/alerts/<any({', '.join(AlertKind)}):kind>/<int(max={LARGEST_ID}):subject_id>"


@blueprint.get("/")
def index() -> str:
    db, state = context.database(), bot_state()
    count = 0 if state.status is Status.NOT_SET_UP else alerts.count_open(db)
    paging = Paging.of(count, ALERTS_A_PAGE)
    shown = alerts.open_alerts(db, paging.size, paging.offset) if count else []
    return render_template(
        "overview/index.html",
        state=state,
        config=context.config(),
        is_setting_up=store.is_setting_up(),
        count=count,
        paging=paging,
        cards=alert_cards.cards(context.campaign(), shown) if shown else [],
    )


@blueprint.post("/try-again")
def try_again() -> Response:
    allow_login(context.service().home)
    context.service().schedule.wake()
    return finish(Done(gettext("The bot is trying again. Reload this page in a moment."), _back()))


@blueprint.post(f"{_ALERT}/run")
def run(kind: str, subject_id: int) -> Response:
    def run_post(alert: Alert) -> Done:
        state = decisions.run_post(context.campaign(), alert.post_id or 0)
        if state is PostState.REFUSED:
            message = gettext("The post is refused: the bot's reply in the topic says why.")
            return Done(message, _back(), "warn")
        if state is PostState.WAITING or alerts.get(context.database(), alert.kind, subject_id):
            return Done(gettext("The post could not be run. Post its tags anew."), _back(), "warn")
        return Done(gettext("The post has been run."), _back())

    return _settle(AlertKind(kind), subject_id, run_post)


@blueprint.post(f"{_ALERT}/resend")
def resend(kind: str, subject_id: int) -> Response:
    def retry(_alert: Alert) -> Done:
        decisions.retry_reply(context.campaign(), subject_id)
        return Done(gettext("The bot will send the reply, unless it is already there."), _back())

    response = _settle(AlertKind(kind), subject_id, retry)
    context.service().schedule.wake()
    return response


@blueprint.post(f"{_ALERT}/dismiss")
def dismiss(kind: str, subject_id: int) -> Response:
    def hide(alert: Alert) -> Done:
        decisions.dismiss(context.campaign(), alert.kind, subject_id)
        return Done(gettext("Noted."), _back())

    return _settle(AlertKind(kind), subject_id, hide)


def _settle(kind: AlertKind, subject_id: int, decide: Callable[[Alert], Done]) -> Response:
    """The decision holds only for the alert as the GM saw it."""

    def change() -> Done:
        alert = alerts.get(context.database(), kind, subject_id)
        if alert is None or alert.dismissed:
            return Done(gettext("This had already been settled."), _back())
        if alert_cards.version_of(alert) != request.form.get("version"):
            raise Refusal(gettext("This has changed since you saw it. Look again, then decide."))
        return decide(alert)

    return press(change, _back())


def _back() -> str:
    return local_path(request.form.get("back"), url_for(".index"))
