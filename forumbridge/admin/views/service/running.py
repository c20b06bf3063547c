"""The running service: its state, its log, and stopping it."""

import logging
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version

from flask import render_template, request
from flask.typing import ResponseReturnValue

from forumbridge.admin.auth import guard
from forumbridge.admin.web import context
from forumbridge.admin.web.context import Hosting
from forumbridge.background import presence
from forumbridge.background.control import practice_home
from forumbridge.background.log_file import latest_entries, log_path
from forumbridge.failures import EXPECTED, explain
from forumbridge.language import Text
from storage.board import outbox
from storage.database import named_failures
from storage.errors import DamagedDatabase

log = logging.getLogger(__name__)

ENTRIES_SHOWN = 200

_DAMAGED = Text(
    "Le fichier de la campagne est abîmé ou a disparu. Restaurez la dernière sauvegarde : le bot "
    "rejouera les messages publiés depuis, avec les mêmes dés.",
    "The campaign's file is damaged or missing. Restore the latest backup: the bot will replay "
    "the posts made since, with the same dice.",
)


@dataclass(frozen=True)
class Fault:
    text: Text
    # A backup would mend it.
    is_damage: bool


def index() -> str:
    return render_template(
        "service/index.html",
        fault=campaign_fault(),
        is_local=is_local(),
        folder=context.service().home.path.resolve(),
        version=version("forumbridge"),
    )


def show_log() -> str:
    home = context.service().home
    lines = latest_entries(home, ENTRIES_SHOWN)
    return render_template("service/log.html", lines=lines, path=log_path(home).resolve())


def stop() -> ResponseReturnValue:
    if not is_local():
        return needs_computer()
    if request.method != "POST":
        return render_template("service/stop.html")
    home = context.service().home
    log.info("Asked to stop from the admin page.")
    page = render_template("service/stopped.html")
    presence.ask_to_stop(practice_home(home))
    presence.ask_to_stop(home)
    return page


def is_local() -> bool:
    """The GM can start the service again, and reach this computer's other ports."""
    hosting = context.service().hosting
    return hosting is Hosting.DESKTOP or (hosting is Hosting.CONSOLE and guard.is_at_computer())


def needs_computer() -> tuple[str, int]:
    return render_template("service/needs_computer.html"), 403


def campaign_fault() -> Fault | None:
    """Why the database or the settings cannot be used."""
    try:
        with closing(context.service().home.open_database()) as db, named_failures():
            outbox.undelivered(db)
        context.config()
    except DamagedDatabase as error:
        # Its usual words send the GM to a terminal.
        return Fault(
            explain(error) if context.service().hosting is Hosting.WSGI else _DAMAGED, True
        )
    except EXPECTED as error:
        return Fault(explain(error), False)
    return None


def replies_awaiting_poll() -> int:
    """Where no schedule runs, a reply does not leave at once, and the GM must not send it twice."""
    if context.service().hosting is not Hosting.WSGI:
        return 0
    try:
        with named_failures():
            return len(outbox.undelivered(context.database()))
    except EXPECTED:
        return 0
