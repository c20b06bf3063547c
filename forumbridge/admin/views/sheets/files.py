"""Sheets from a CSV file, after a preview, and back to one."""

from base64 import b64decode, b64encode
from io import BytesIO

from flask import abort, render_template, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext, ngettext
from werkzeug import Response
from werkzeug.datastructures import FileStorage
from wtforms import FileField, HiddenField

from forumbridge.admin.views.shared.gm import gm_name
from forumbridge.admin.views.sheets.lookups import set_up_or
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal
from forumbridge.admin.web.previews import Preview, PreviewedForm
from forumbridge.admin.web.translation import say
from forumbridge.game.errors import GameError
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.files.sheet_import import ImportSummary, import_sheets

FAULTS_SHOWN = 100


class ImportForm(PreviewedForm):
    file = FileField(lazy_gettext("CSV file"), render_kw={"accept": ".csv,.txt,text/*"})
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

    def run() -> ImportSummary:
        try:
            return import_sheets(context.game(), form.read(), gm_name())
        except GameError as error:
            form.content.data = ""
            raise Refusal(_faults(error), "file") from error

    def conclude(summary: ImportSummary) -> Done:
        message = gettext(
            "Sheets created: %(created)d. Sheets changed: %(updated)d.",
            created=len(summary.created),
            updated=len(summary.updated),
        )
        return Done(message, back)

    preview = Preview(form, run, gist=lambda summary: summary.unchanged)
    return preview.submit(conclude) or render_template(
        "sheets/import.html", form=form, shown=preview.shown, back=back
    )


def _faults(error: GameError) -> str:
    lines = [say(cause.text) for cause in error.causes[:FAULTS_SHOWN]]
    if more := len(error.causes) - len(lines):
        lines.append(ngettext("And %(num)d more fault.", "And %(num)d more faults.", more))
    return "\n".join(lines)


def export() -> Response:
    content = BytesIO(sheets_csv(context.database()).encode("utf-8-sig"))
    name = f"forumbridge-{context.now():%Y-%m-%d}.csv"
    return send_file(content, "text/csv", as_attachment=True, download_name=name)
