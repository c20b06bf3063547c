"""The connection test and the test post. The report is a file, since any process may show it."""

import hashlib
import json
from collections import deque
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path

from filelock import FileLock
from flask import abort, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext
from werkzeug import Response
from wtforms import SelectChoice, SelectField

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, attempt, is_first_click
from forumbridge.admin.web.settings import live_board
from forumbridge.config import Config, load_config
from forumbridge.file_system import write_private
from forumbridge.forum.board import TopicRow
from forumbridge.forum.diagnosis.connection import Step, unreadable_page
from forumbridge.forum.errors import BoardError
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.checkup import run_checkup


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


def save_report(home: Home, report: Report, topics: dict[int, str]) -> None:
    """``topics`` are those offered for a test post. The bot's tokens are not kept."""
    steps = [
        (
            astuple(step.title),
            step.passed,
            astuple(step.detail) if step.detail else None,
            mask_tokens(step.page).decode("latin-1"),
        )
        for step in report.steps
    ]
    kept = (_tested_settings(report.config), report.at.isoformat(), steps, list(topics.items()))
    write_private(_file(home), json.dumps(kept))


def load_report(home: Home, config: Config) -> tuple[Report | None, dict[int, str]]:
    """Load the report with its topics.

    There is none once the settings that it tested have changed.
    """
    try:
        settings, at, kept_steps, topics = json.loads(_file(home).read_bytes())
    except (FileNotFoundError, ValueError):
        return None, {}
    if settings != _tested_settings(config):
        return None, {}
    steps = [
        Step(Text(*title), passed, Text(*detail) if detail else None, page.encode("latin-1"))
        for title, passed, detail, page in kept_steps
    ]
    return Report(config, datetime.fromisoformat(at), steps), dict(topics)


def _tested_settings(config: Config) -> str:
    return hashlib.sha256(repr((config.forum, config.theme)).encode()).hexdigest()


def _file(home: Home) -> Path:
    return home.secret_file("checkup.json")


# For the list of topics to post in.
LISTINGS_READ = 8


class CheckupForm(AdminForm):
    # Left out by the button that only reads.
    topic = SelectField(lazy_gettext("Topic"), coerce=int)

    def __init__(self, topics: dict[int, str]) -> None:
        super().__init__()
        self.topic.choices = [SelectChoice(str(number), title) for number, title in topics.items()]
        self.topic.validate_choice = bool(self.topic.raw_data)


def show() -> ResponseReturnValue:
    config = context.campaign().config
    report, topics = load_report(context.service().home, config)
    form = CheckupForm(topics)
    return attempt(form, lambda: _run(config, form.topic.data)) or render_template(
        "settings/checkup.html", form=form, report=report
    )


def download_page() -> Response:
    report, _topics = load_report(context.service().home, context.campaign().config)
    if not (report and report.unreadable_page):
        abort(404)
    page = BytesIO(report.unreadable_page)
    return send_file(page, "application/octet-stream", True, "unreadable-page.html")


def _run(config: Config, topic_id: int | None) -> Response:
    service = context.service()
    # A second click waits here, then shows the first one's report.
    with FileLock(service.home.path / "checkup.lock"):
        if is_first_click():
            _report, topics = load_report(service.home, config)
            steps = run_checkup(service.home, config, topic_id)
            if topic_id is None:
                # The first step is the login, which must not be tried again once refused.
                topics = _recent_topics(config) if steps[0].passed else {}
            report = Report(load_config(service.home), context.now(), steps)
            save_report(service.home, report, topics)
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
