"""Home: is the bot well, and what needs the GM? ``/healthz`` tells a monitor the first."""

import secrets
from collections.abc import Callable

from flask import Blueprint, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.views import alert_cards, scenes
from forumbridge.admin.web import context, settings
from forumbridge.admin.web.context import current_health
from forumbridge.admin.web.forms import Done, Refusal, finish, is_first_click, press
from forumbridge.admin.web.guard import local_path, public
from forumbridge.admin.web.paging import Paging
from forumbridge.admin.web.translation import say
from forumbridge.alert_kinds import AlertKind
from forumbridge.config import LARGEST_ID
from forumbridge.failures import EXPECTED
from forumbridge.worker import decisions, replies, webhook
from forumbridge.worker.alerts import text_of
from forumbridge.worker.collect import rewinding
from forumbridge.worker.connection import allow_login, may_try_again
from forumbridge.worker.health import BotState, Health
from forumbridge.worker.jobs import posts
from storage import alerts
from storage import requests as stored_requests
from storage.alerts import Alert
from storage.database import named_failures
from storage.inbox import PostState
from storage.requests import count_awaited

blueprint = Blueprint("overview", __name__)

ALERTS_A_PAGE = 20
SCENES_SHOWN = 4
# This many requests of one player's get one card.
CROWD_OF_REQUESTS = 6
_ALERT = f"/alerts/<any({', '.join(AlertKind)}):kind>/<int(max={LARGEST_ID}):subject_id>"
_CROWDED = [kind for kind in AlertKind if kind.treatment.dismiss_all]


@blueprint.get("/")
def index() -> str:
    db, health = context.database(), current_health()
    count = 0 if health.condition is BotState.NOT_SET_UP else alerts.count_open(db)
    paging = Paging.of(count, ALERTS_A_PAGE)
    shown = alerts.open_alerts(db, paging.size, paging.offset) if count else []
    asked = 0 if health.condition is BotState.NOT_SET_UP else count_awaited(db)
    crowded = stored_requests.crowds(db, CROWD_OF_REQUESTS) if asked else {}
    return render_template(
        "overview/index.html",
        health=health,
        # A card may be saying it already.
        cause=None if health.cause in [text_of(alert) for alert in shown] else health.cause,
        config=context.config(),
        is_setting_up=settings.is_setting_up(),
        count=count,
        paging=paging,
        requests=scenes.request_cards(but_by=list(crowded)) if asked else [],
        crowded=crowded,
        request_count=asked - sum(count - 1 for _, count, _ in crowded.values()),
        scenes=scenes.active_topics(SCENES_SHOWN + 1),
        scenes_shown=SCENES_SHOWN,
        cards=alert_cards.cards(context.campaign(), shown) if shown else [],
        crowds=_crowds() if count else [],
        dismissed=alerts.count_dismissed_with(db, request.args.get("dismissed", "")),
        version_of=alert_cards.version_of,
    )


def _crowds() -> list[tuple[AlertKind, str, int, float]]:
    """Return each kind that can be dismissed at once: its label, its count and its latest time."""
    return [
        (kind, say(label), count, latest)
        for kind, (count, latest) in alerts.open_by_kind(context.database()).items()
        if count > 1 and (label := kind.treatment.dismiss_all)
    ]


@blueprint.post("/try-again")
def try_again() -> Response:
    if not may_try_again(context.campaign()):
        message = gettext(
            "The board has refused this login three times, and more tries could lock the account. "
            "Enter the bot's password again, or wait an hour."
        )
        return finish(Done(message, _back(), "bad"))
    allow_login(context.service().home)
    replies.expect_posting_to_work(context.database())
    context.service().schedule.wake()
    return finish(Done(gettext("The bot is trying again. Reload this page in a moment."), _back()))


@blueprint.post(f"{_ALERT}/run")
def run(kind: str, subject_id: int) -> Response:
    def run_post(alert: Alert) -> Done:
        state = posts.run_post(context.campaign(), alert.post_id or 0)
        if state is PostState.REFUSED:
            message = gettext("The post is refused: the bot's reply in the topic says why.")
            return Done(message, _back(), "warn")
        if state is PostState.WAITING or alerts.get(context.database(), alert.kind, subject_id):
            return Done(gettext("The post could not be run. Post its tags anew."), _back(), "warn")
        return Done(gettext("The post has been run."), _back())

    return _settle(AlertKind(kind), subject_id, run_post)


@blueprint.post(f"{_ALERT}/run-all")
def run_all(kind: str, subject_id: int) -> Response:
    def run_them(_alert: Alert) -> Done:
        posts.settle_posts_of(context.campaign(), subject_id, run=True)
        return Done(gettext("The posts have been run."), _back())

    return _settle(AlertKind(kind), subject_id, run_them)


@blueprint.post(f"/requests/by/<int(max={LARGEST_ID}):author_id>/decline")
def decline_all(author_id: int) -> Response:
    def decline() -> Done:
        # Not those that have come since the page was shown.
        up_to = min(request.form.get("up_to", 0, type=int), LARGEST_ID)
        stored_requests.decline_all_by(context.database(), author_id, max(up_to, 0))
        return Done(gettext("Noted."), _back())

    return press(decline, _back())


@blueprint.post(f"{_ALERT}/resend")
def resend(kind: str, subject_id: int) -> Response:
    def retry(_alert: Alert) -> Done:
        if current_health().condition in (BotState.SHUT_OUT, BotState.STOPPED):
            raise Refusal(gettext("The bot cannot reach the board now. Post this reply yourself."))
        replies.retry_reply(context.campaign(), subject_id)
        return Done(gettext("The bot will send the reply, unless it is already there."), _back())

    return _then_wake(_settle(AlertKind(kind), subject_id, retry))


@blueprint.post(f"{_ALERT}/start-afresh")
def start_afresh(kind: str, subject_id: int) -> Response:
    def start(_alert: Alert) -> Done:
        rewinding.start_afresh(context.campaign())
        message = gettext("The bot starts afresh. Recent tags with no reply will be listed here.")
        return Done(message, _back())

    return _then_wake(_settle(AlertKind(kind), subject_id, start))


@blueprint.post("/forget-start")
def forget_start() -> Response:
    with settings.changing():
        settings.save({"forum.start_after_post": None})
    alerts.clear(context.database(), AlertKind.START_TOO_HIGH)
    return finish(Done(gettext("The setting has been removed."), _back()))


@blueprint.post("/test-webhook")
def test_webhook() -> Response:
    campaign = context.campaign()
    if not campaign.config.webhook_url:
        return finish(Done(gettext("Save the webhook's address first."), _back(), "warn"))
    if is_first_click() and (failure := webhook.send_test(campaign)):
        return finish(Done(say(failure), _back(), "bad"))
    return finish(Done(gettext("The test message was sent. Look in the channel."), _back()))


@blueprint.post(f"{_ALERT}/dismiss")
def dismiss(kind: str, subject_id: int) -> Response:
    def hide(alert: Alert) -> Done:
        decisions.dismiss(context.campaign(), alert.kind, subject_id)
        return Done(gettext("Noted."), _back())

    response = _settle(AlertKind(kind), subject_id, hide)
    return _then_wake(response) if kind == AlertKind.BOARD_REWOUND else response


@blueprint.post(f"/alerts/<any({', '.join(_CROWDED)}):kind>/dismiss-all")
def dismiss_all(kind: str) -> Response:
    def hide() -> Done:
        # Not those that have come since the page was shown.
        token, raised_by = secrets.token_hex(8), request.form.get("raised_by", 0.0, type=float)
        alerts.dismiss_all(context.database(), AlertKind(kind), raised_by, token)
        return Done("", url_for(".index", dismissed=token))

    return press(hide, _back())


@blueprint.post("/alerts/bring-back")
def bring_back() -> Response:
    alerts.bring_back(context.database(), request.form.get("token", ""))
    return finish(Done("", url_for(".index")))


def _then_wake(response: Response) -> Response:
    context.service().schedule.wake()
    return response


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


healthz_blueprint = Blueprint("healthz", __name__)


@healthz_blueprint.get("/healthz")
@public
def healthz() -> tuple[dict[str, str | None], int]:
    try:
        with named_failures():
            found = current_health()
    except EXPECTED:
        found = Health(BotState.FAILING)
    times = {"last_success": found.succeeded_at, "next_try": found.until}
    written = {name: at.isoformat(timespec="seconds") if at else None for name, at in times.items()}
    return {"status": found.condition, **written}, 503 if found.is_failing else 200
