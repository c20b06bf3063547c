"""Forumbridge itself, for a GM with no terminal. These pages open even if the campaign does not."""

import logging
import secrets
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from flask_wtf.file import FileField
from werkzeug import Response
from wtforms import BooleanField, StringField

from forumbridge import background
from forumbridge.admin.views.login import NewPasswordForm
from forumbridge.admin.web import context, credentials, guard
from forumbridge.admin.web.context import Hosting
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, attempt, finish
from forumbridge.admin.web.translation import language, say
from forumbridge.background import practice_home
from forumbridge.failures import EXPECTED, explain
from forumbridge.file_system import make_private_file, make_private_folder
from forumbridge.forum.http.site import Site
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.log_file import latest_entries, log_path
from forumbridge.passes import Pass, new_pass_path, use_pass
from forumbridge.phrases import phrase
from forumbridge.worker.restore import Restoration, restore_backup
from storage import outbox
from storage.database import named_failures
from storage.errors import DamagedDatabase, NewerDatabase

log = logging.getLogger(__name__)

ENTRIES_SHOWN = 200
_UPLOADED = ".uploaded-"

_DAMAGED = phrase(
    "The campaign's file is damaged or missing. Restore the latest backup: the bot will replay the "
    "posts made since, with the same dice."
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
    background.ask_to_stop(practice_home(home))
    background.ask_to_stop(home)
    return page


def is_local() -> bool:
    """Tell whether the GM can start the service again, and reach this computer's other ports."""
    hosting = context.service().hosting
    return hosting is Hosting.DESKTOP or (hosting is Hosting.CONSOLE and guard.is_at_computer())


def needs_computer() -> tuple[str, int]:
    return render_template("service/needs_computer.html"), 403


def campaign_fault() -> Fault | None:
    """Return why the database or the settings cannot be used."""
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


def arrive() -> Response:
    """A pass that is spent or too old leads to the ordinary login."""
    kind = use_pass(context.service().home, request.args.get("pass", ""))
    if kind is Pass.AT_COMPUTER:
        guard.note_at_computer()
        if campaign_fault():
            return redirect(url_for(".index"), 303)
    elif kind:
        guard.log_in()
        if kind is Pass.PRACTICE_FORUM:
            return redirect(context.campaign().config.forum.url, 303)
    return redirect(url_for("overview.index"), 303)


def new_password() -> ResponseReturnValue:
    if not guard.is_at_computer():
        return needs_computer()
    form = NewPasswordForm()

    def change() -> Response:
        credentials.set_password(context.service().home, form.password.data or "")
        guard.note_at_computer()
        guard.log_in()
        message = gettext("The password has been changed, and every other browser logged out.")
        return finish(Done(message, url_for(".index" if campaign_fault() else "overview.index")))

    return attempt(form, change) or render_template("service/password.html", form=form)


def practice() -> ResponseReturnValue:
    if not is_local():
        return needs_computer()
    form = AdminForm()

    def start() -> Response:
        background.ensure_practice(context.service().home, language().value)
        return redirect(url_for(".practice"), 303)

    return attempt(form, start) or render_template(
        "service/practice.html", form=form, is_running=bool(background.running_at(_practice()))
    )


def visit_practice(site: str) -> ResponseReturnValue:
    address = background.running_at(_practice()) if is_local() else None
    if not address:
        return redirect(url_for(".practice"), 303)
    return redirect(address + new_pass_path(_practice(), Pass(site)), 303)


def stop_practice() -> ResponseReturnValue:
    if not is_local():
        return needs_computer()
    background.stop_service(_practice())
    return finish(Done(gettext("The practice forum has stopped."), url_for(".practice")))


def _practice() -> Home:
    return background.practice_home(context.service().home)


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime


def _backups(home: Home) -> list[Backup]:
    """List the home's backups, newest first."""
    found = [
        Backup(path, datetime.fromtimestamp(path.stat().st_mtime, UTC))
        for path in home.backups.glob("[!.]*.db")
    ]
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


class RestoreForm(AdminForm):
    backup = StringField()
    file = FileField(lazy_gettext("A backup that you downloaded"))
    old_rules = BooleanField(lazy_gettext("Put the backup's rules back in force too"))


def restore() -> ResponseReturnValue:
    """Show what a backup holds and what would be lost, and restore it once that is confirmed."""
    if not guard.is_at_computer():
        return needs_computer()
    home, form = context.service().home, RestoreForm()

    def go_on() -> Response:
        file = _chosen(home, form)
        if "confirm" in request.form:
            return _restore_once(home, file, form.old_rules.data)
        planned = _restore(home, file, preview=True)
        page = render_template(
            "service/confirm_restore.html", form=form, planned=planned, file=file
        )
        return make_response(page)

    return attempt(form, go_on) or render_template(
        "service/restore.html", form=form, backups=_backups(home)
    )


def _chosen(home: Home, form: RestoreForm) -> Path:
    """Return the backup. An uploaded one waits beside the others, hidden, until the next."""
    known = (each for each in home.backups.glob("*.db") if each.name == form.backup.data)
    chosen = next(known, None)
    if bool(chosen) == bool(form.file.data):
        raise Refusal(gettext("Choose one backup: from the list, or as a file."))
    if chosen is None:
        make_private_folder(home.backups)
        for earlier in home.backups.glob(f"{_UPLOADED}*"):
            earlier.unlink()
        make_private_file(chosen := home.backups / f"{_UPLOADED}{secrets.token_hex(8)}.db")
        form.file.data.save(chosen)
    return chosen


def _restore_once(home: Home, file: Path, old_rules: bool) -> Response:
    """Other forms note their one-time token in the database, which this one may replace."""
    click, last_click = ascii((request.form.get("once"), file.name)), home.path / "last-restore"
    with FileLock(home.path / "restore.lock"):
        if last_click.exists() and last_click.read_text("ascii", errors="replace") == click:
            return finish(Done(gettext("This backup has already been restored."), _onward()))
        previous = _restore(home, file, old_rules=old_rules).previous
        last_click.write_text(click, "ascii")
    log.info("A backup was restored from the admin page.")
    context.service().schedule.wake()
    lines = [gettext("The backup is restored. The bot is catching up with the board.")]
    if previous:
        lines.append(gettext("The campaign as it was is kept in %(file)s.", file=previous.name))
    return finish(Done("\n".join(lines), _onward()))


def _restore(home: Home, file: Path, **options: bool) -> Restoration:
    try:
        return restore_backup(home, file, **options)
    except NewerDatabase as error:
        raise Refusal(say(explain(error))) from None
    except DamagedDatabase:
        message = gettext(
            "This file is damaged, or is no Forumbridge backup. Nothing was changed. "
            "Choose another."
        )
        raise Refusal(message) from None


def _onward() -> str:
    return url_for("overview.index" if guard.is_logged_in() else ".index")


blueprint = Blueprint("service", __name__)

blueprint.add_url_rule("/arrive", "arrive", guard.public(arrive))
for rule, name, view, methods in (
    ("", "index", index, ["GET"]),
    ("/log", "log", show_log, ["GET"]),
    ("/stop", "stop", stop, ["GET", "POST"]),
    ("/password", "password", new_password, ["GET", "POST"]),
    ("/restore", "restore", restore, ["GET", "POST"]),
    ("/practice", "practice", practice, ["GET", "POST"]),
    ("/practice/stop", "stop_practice", stop_practice, ["POST"]),
    ("/practice/<any(forum, admin):site>", "visit_practice", visit_practice, ["GET"]),
):
    blueprint.add_url_rule(f"/service{rule}", name, guard.open_at_computer(view), methods=methods)

blueprint.add_app_template_global(replies_awaiting_poll)
blueprint.add_app_template_global(lambda: Site(request.host_url).is_loopback, "is_only_here")
blueprint.add_app_template_global(lambda: context.service().hosting.name.lower(), "hosting")


@blueprint.url_value_preprocessor
def _make_room_for_a_backup(_endpoint: str | None, _values: Mapping[str, object] | None) -> None:
    """This hook is the one that runs before the app's checks read the request."""
    if request.endpoint == "service.restore" and guard.is_at_computer():
        guard.allow_a_backup()
