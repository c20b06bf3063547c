"""What the templates need around every page: the menu, the banner and times."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import format_timedelta
from flask import Flask, request
from flask_babel import gettext, lazy_gettext, ngettext

from forumbridge.admin.web import context, guard, settings
from forumbridge.admin.web.context import current_health
from forumbridge.admin.web.translation import language
from forumbridge.failures import EXPECTED
from storage import alerts, requests
from storage.database import named_failures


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
    """Return the most pressing thing that the GM has to do."""
    try:
        with named_failures():
            is_failing, db = current_health().is_failing, context.database()
            count = alerts.count_open(db) + requests.count_awaited(db)
    except EXPECTED:
        is_failing, count = True, 0
    if settings.is_setting_up() and request.blueprint != "setup":
        return Banner(gettext("Set-up is not finished"), "", gettext("Resume"), "setup.index")
    if is_failing:
        return Banner(gettext("The bot is not answering tags"), "bad", gettext("Take a look"))
    if count:
        message = ngettext("%(num)d thing needs you", "%(num)d things need you", count)
        return Banner(message, "warn", gettext("Take a look"))
    return None


def ago(when: datetime) -> str:
    """Write a time such as "3 minutes ago" or "in 2 days", which holds in any time zone."""
    gap = when - context.now()
    if abs(gap) < timedelta(seconds=5):
        return str(gettext("just now"))
    return format_timedelta(gap, threshold=1, add_direction=True, locale=language().value)


@dataclass(frozen=True)
class MenuEntry:
    label: str
    # It leads to the index of the first, and is marked as current on the pages of all.
    blueprints: tuple[str, ...]


MENU = (
    MenuEntry(lazy_gettext("Home"), ("overview", "paste", "scenes")),
    MenuEntry(lazy_gettext("Party"), ("party", "sheets")),
    MenuEntry(lazy_gettext("Rolls"), ("rolls", "fights")),
    MenuEntry(lazy_gettext("Tags"), ("builder",)),
    MenuEntry(lazy_gettext("Settings"), ("settings", "rulebook", "setup", "sync", "service")),
)
