"""Sheets from a workbook or a CSV file, after a preview, and back to one."""

from base64 import b64decode, b64encode
from io import BytesIO

from flask import abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext, ngettext
from werkzeug import Response
from werkzeug.datastructures import FileStorage
from wtforms import FileField, HiddenField

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Preview, PreviewedForm, Refusal
from forumbridge.admin.web.gm import gm_name
from forumbridge.admin.web.settings import set_up_or
from forumbridge.admin.web.translation import language, say
from forumbridge.errors import ForumbridgeError
from forumbridge.game.errors import GameError
from forumbridge.game.files.columns import AnyColumn, all_columns_of, label_of
from forumbridge.game.files.headings import ColumnChoices
from forumbridge.game.files.sheet_export import sheets_csv, sheets_workbook
from forumbridge.game.files.sheet_file import Choices, SheetFile
from forumbridge.game.files.sheet_import import (
    ImportSummary,
    apply_file,
    read_file,
    unknown_players,
)
from forumbridge.worker.checkup import look_up_players

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ACCEPTED = f".xlsx,.ods,.csv,.txt,text/*,{_XLSX},application/vnd.oasis.opendocument.spreadsheet"
FAULTS_SHOWN = 100


class ImportForm(PreviewedForm):
    file = FileField(lazy_gettext("Workbook or CSV file"), render_kw={"accept": _ACCEPTED})
    # The file that was previewed, which a browser cannot be made to send again.
    content = HiddenField(id="previewed-file")

    def read(self) -> bytes:
        upload = self.file.data
        if isinstance(upload, FileStorage) and upload.filename:
            self.content.data = b64encode(upload.read()).decode()
        elif not self.content.data:
            raise Refusal(gettext("Choose a file."), "file")
        try:
            return b64decode(self.content.data, validate=True)
        except ValueError:
            abort(400)


def import_() -> ResponseReturnValue:
    form, back = ImportForm(), set_up_or(url_for("party.index"))
    file = _sent_file(form) if form.is_submitted() else None
    if form.is_submitted() and file is None:
        return render_template("sheets/import.html", form=form, back=back)
    notices = _look_up(file) if file and "look_up" in request.form else []

    def run() -> ImportSummary:
        assert file is not None
        try:
            return apply_file(context.game(), file, gm_name())
        except GameError as error:
            raise Refusal(_faults(error), "file") from error

    def conclude(summary: ImportSummary) -> Done:
        message = gettext(
            "Sheets created: %(created)d. Sheets changed: %(updated)d.",
            created=len(summary.created),
            updated=len(summary.updated),
        )
        return Done(message, back)

    preview = Preview(form, run, gist=lambda summary: (summary.unchanged, summary.remarks))
    return preview.submit(conclude) or render_template(
        "sheets/import.html",
        form=form,
        back=back,
        file=file,
        shown=preview.shown,
        notices=notices,
        most=FAULTS_SHOWN,
        options=column_options(),
        can_look_up=file and unknown_players(context.database(), file) and context.config(),
    )


def _sent_file(form: ImportForm) -> SheetFile | None:
    """Read the file before any transaction, so that a large workbook holds up no post."""
    try:
        return read_file(context.game(), form.read(), choices_sent())
    except Refusal as refusal:
        form.refuse(str(refusal), "file")
    except GameError as error:
        form.refuse(say(error.text), "file")
    return None


def _look_up(file: SheetFile) -> list[str]:
    """Look the players up, and return what the GM should be told of it."""
    db, home = context.database(), context.service().home
    try:
        missing = look_up_players(home, context.campaign().config, db, unknown_players(db, file))
    except ForumbridgeError as error:
        return [say(error.text)]
    names = ", ".join(missing)
    return [gettext("Not found on the board: %(names)s.", names=names)] if missing else []


def _faults(error: GameError) -> str:
    lines = [say(cause.text) for cause in error.causes[:FAULTS_SHOWN]]
    if more := len(error.causes) - len(lines):
        lines.append(ngettext("And %(num)d more fault.", "And %(num)d more faults.", more))
    return "\n".join(lines)


def export() -> Response:
    return _download(sheets_csv(context.database()).encode("utf-8-sig"), "csv", "text/csv")


def export_workbook() -> Response:
    return _download(sheets_workbook(context.database(), language()), "xlsx", _XLSX)


def _download(content: bytes, extension: str, mimetype: str) -> Response:
    name = f"forumbridge-{context.now():%Y-%m-%d}.{extension}"
    return send_file(BytesIO(content), mimetype, as_attachment=True, download_name=name)


_IGNORE = "ignore"


def column_options() -> list[tuple[str, str]]:
    rulebook = context.rulebook()
    return [(str(column), say(label_of(column, rulebook))) for column in all_columns_of(rulebook)]


def choices_sent() -> Choices:
    """An empty list stands for no choice: the file is then read as the bot would by itself."""
    tab = request.form.get("tab")
    if tab != request.form.get("tab_shown"):
        # The other lists were about the tab that the GM is leaving.
        return Choices(tab)
    meanings: dict[str, AnyColumn | None] = {str(c): c for c in all_columns_of(context.rulebook())}
    meanings[_IGNORE] = None
    try:
        columns: ColumnChoices = {
            int(position): meanings[value] for position, value in _sent("column-").items()
        }
    except (KeyError, ValueError):
        abort(400)
    rows = {label: value == "keep" for label, value in _sent("row-").items()}
    return Choices(tab, columns, rows)


def _sent(prefix: str) -> dict[str, str]:
    fields = request.form.items()
    return {k.removeprefix(prefix): value for k, value in fields if value and k.startswith(prefix)}
