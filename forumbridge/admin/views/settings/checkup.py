"""The connection test, and the test post."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from threading import Lock

from flask import abort, current_app, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext
from werkzeug import Response
from wtforms import SelectChoice, SelectField

from forumbridge.admin.views.settings.live_board import live_board
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, attempt, is_first_click
from forumbridge.config import Config, load_config
from forumbridge.forum.board import TopicRow
from forumbridge.forum.diagnosis.step import Step, unreadable_page
from forumbridge.forum.errors import BoardError
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.worker.gm.checkup import run_checkup

# For the list of topics to post in.
LISTINGS_READ = 8


@dataclass(frozen=True)
class Report:
    config: Config
    at: datetime
    steps: list[Step]

    @property
    def passed(self) -> bool:
        return all(step.passed for step in self.steps)

    @property
    def unreadable_page(self) -> bytes:
        return unreadable_page(self.steps)


@dataclass
class _Latest:
    """In memory only, since an unreadable page holds the bot's tokens."""

    report: Report | None = None
    topics: dict[int, str] = field(default_factory=dict)
    running: Lock = field(default_factory=Lock)


class CheckupForm(AdminForm):
    # Left out by the button that only reads.
    topic = SelectField(lazy_gettext("Topic"), coerce=int)

    def __init__(self, topics: dict[int, str]) -> None:
        super().__init__()
        self.topic.choices = [SelectChoice(str(number), title) for number, title in topics.items()]
        self.topic.validate_choice = bool(self.topic.raw_data)


def show() -> ResponseReturnValue:
    config, latest = context.campaign().config, _latest()
    report = latest.report
    if report and (report.config.forum, report.config.theme) != (config.forum, config.theme):
        report = None
    form = CheckupForm(latest.topics if report else {})
    return attempt(form, lambda: _run(config, form.topic.data)) or render_template(
        "settings/checkup.html", form=form, report=report
    )


def download_page() -> Response:
    report = _latest().report
    if not (report and report.unreadable_page):
        abort(404)
    masked = BytesIO(mask_tokens(report.unreadable_page))
    return send_file(masked, "application/octet-stream", True, "unreadable-page.html")


def _latest() -> _Latest:
    latest: _Latest = current_app.extensions.setdefault("checkup", _Latest())
    return latest


def _run(config: Config, topic_id: int | None) -> Response:
    service, latest = context.service(), _latest()
    # A second click waits here, then shows the first one's report.
    with latest.running:
        if is_first_click():
            steps = run_checkup(service.home, config, topic_id)
            if topic_id is None:
                # The first step is the login, which must not be tried again once refused.
                latest.topics = _recent_topics(config) if steps[0].passed else {}
            latest.report = Report(load_config(service.home), context.now(), steps)
            service.schedule.wake()
    return redirect(url_for(".checkup"), 303)


def _recent_topics(config: Config) -> dict[int, str]:
    rows: list[TopicRow] = []
    linked: dict[int, str] = {}
    waiting = deque(config.forum.sections)
    # The steps have already told of any failure.
    with suppress(BoardError), live_board(config) as board:
        for _ in range(LISTINGS_READ):
            if waiting:
                listing = board.listing(waiting.popleft())
                rows += listing.topics
                linked |= {link.id: link.title for link in listing.links if not link.is_global}
                waiting += [section.id for section in listing.subsections]
    return {row.id: row.title for row in sorted(rows, key=lambda row: -row.last_post_id)} | linked
