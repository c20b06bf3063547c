"""Going back to a backup: one of the home's, or a file that the GM had downloaded."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext, ngettext
from flask_wtf.file import FileField
from werkzeug import Response
from wtforms import BooleanField, StringField
from wtforms.validators import InputRequired

from forumbridge.admin.auth import guard
from forumbridge.admin.views.service.running import needs_computer
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, attempt, finish
from forumbridge.admin.web.translation import say
from forumbridge.failures import explain
from forumbridge.home import Home
from forumbridge.worker.gm.restore import Restored, restore_backup
from storage.errors import DamagedDatabase, NewerDatabase
from storage.scratch import scratch_folder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime


class RestoreForm(AdminForm):
    backup = StringField()
    file = FileField(lazy_gettext("A backup that you downloaded"))
    understood = BooleanField(
        lazy_gettext("Replace the campaign with this backup"),
        [InputRequired(lazy_gettext("Tick this box to go on."))],
    )


def show() -> ResponseReturnValue:
    if not guard.is_at_computer():
        return needs_computer()
    form, backups = RestoreForm(), _backups(context.service().home)
    return attempt(form, lambda: _restore_once(form, backups)) or render_template(
        "service/restore.html", form=form, backups=backups
    )


def _backups(home: Home) -> list[Backup]:
    """The newest first."""
    found = [
        Backup(path, datetime.fromtimestamp(path.stat().st_mtime, UTC))
        for path in home.backups.glob("[!.]*.db")
    ]
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def _restore_once(form: RestoreForm, backups: list[Backup]) -> Response:
    """Other forms note their one-time token in the database, which this one replaces."""
    home = context.service().home
    upload = form.file.data.filename if form.file.data else None
    click = ascii((request.form.get("once"), form.backup.data, upload))
    last_click = home.path / "last-restore"
    with FileLock(home.path / "restore.lock"):
        if last_click.exists() and last_click.read_text("ascii", errors="replace") == click:
            return finish(Done(gettext("This backup has already been restored."), _onward()))
        restored = _restore(home, form, backups)
        last_click.write_text(click, "ascii")
    log.info("A backup was restored from the admin page.")
    context.service().schedule.wake()
    return finish(Done(_account_of(restored), _onward()))


def _restore(home: Home, form: RestoreForm, backups: list[Backup]) -> Restored:
    chosen = next((each.path for each in backups if each.path.name == form.backup.data), None)
    if bool(chosen) == bool(form.file.data):
        raise Refusal(gettext("Choose one backup: from the list, or as a file."))
    with scratch_folder(home.path) as folder:
        if chosen is None:
            chosen = folder / "backup.db"
            form.file.data.save(chosen)
        try:
            return restore_backup(home, chosen)
        except NewerDatabase as error:
            raise Refusal(say(explain(error))) from None
        except DamagedDatabase:
            message = gettext(
                "This file is damaged, or is no Forumbridge backup. Nothing was changed. "
                "Choose another."
            )
            raise Refusal(message) from None


def _account_of(restored: Restored) -> str:
    lines = [gettext("The backup is restored. The bot is catching up with the board.")]
    if restored.changes_lost:
        lines.append(
            ngettext(
                "%(num)d change made on this page since then is lost.",
                "%(num)d changes made on this page since then are lost.",
                restored.changes_lost,
            )
        )
    if restored.previous:
        lines.append(
            gettext("The campaign as it was is kept in %(file)s.", file=restored.previous.name)
        )
    return "\n".join(lines)


def _onward() -> str:
    return url_for("overview.index" if guard.is_logged_in() else ".index")
