"""What the templates need around every page: the menu, the banner and times."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import format_timedelta
from flask import Flask, request
from flask_babel import gettext, ngettext

from forumbridge.admin.auth import guard
from forumbridge.admin.pages import MENU
from forumbridge.admin.views.home.bot_status import current_health
from forumbridge.admin.views.settings import store
from forumbridge.admin.web import context
from forumbridge.admin.web.translation import language
from forumbridge.failures import EXPECTED
from storage.board import alerts
from storage.database import named_failures
from storage.scenes import requests


@dataclass(frozen=True)
class Banner:
    message: str
    tone: str
    link_label: str
    endpoint: str = "overview.index"


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.add_extension("jinja2.ext.do")
    app.jinja_env.filters["ago"] = ago
    app.jinja_env.globals.update(
        menu=MENU,
        banner=banner,
        is_logged_in=guard.is_logged_in,
        is_at_computer=guard.is_at_computer,
        this_page=guard.this_page,
        one_time_token=lambda: secrets.token_hex(12),
    )


def banner() -> Banner | None:
    """The most pressing thing that the GM has to do."""
    try:
        with named_failures():
            is_failing, db = current_health().is_failing, context.database()
            count = alerts.count_open(db) + requests.count_awaited(db)
    except EXPECTED:
        is_failing, count = True, 0
    if store.is_setting_up() and request.blueprint != "setup":
        return Banner(gettext("Set-up is not finished"), "", gettext("Resume"), "setup.index")
    if is_failing:
        return Banner(gettext("The bot is not answering tags"), "bad", gettext("Take a look"))
    if count:
        message = ngettext("%(num)d thing needs you", "%(num)d things need you", count)
        return Banner(message, "warn", gettext("Take a look"))
    return None


def ago(when: datetime) -> str:
    """Such as "3 minutes ago" or "in 2 days", which hold in any time zone."""
    gap = when - context.now()
    if abs(gap) < timedelta(seconds=5):
        return str(gettext("just now"))
    return format_timedelta(gap, threshold=1, add_direction=True, locale=language().value)
