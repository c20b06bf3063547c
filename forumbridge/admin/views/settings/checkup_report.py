"""The last connection test's report. It is a file, since another process may be asked for it."""

import hashlib
import json
from dataclasses import astuple, dataclass
from datetime import datetime
from pathlib import Path

from forumbridge.config import Config
from forumbridge.forum.diagnosis.step import Step, unreadable_page
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.text_files import write_private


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
    """With its topics. There is none once the settings that it tested have changed."""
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
