"""The rulebook as a whole: its file, a ready-made game, or an earlier version."""

from io import BytesIO
from itertools import pairwise

from flask import abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from werkzeug.datastructures import FileStorage
from wtforms import FileField, TextAreaField

from forumbridge.admin.views.rulebook.describing import differences
from forumbridge.admin.views.rulebook.forms import RulebookForm
from forumbridge.admin.views.rulebook.proposal import Proposal
from forumbridge.admin.views.shared.presets import offered_presets
from forumbridge.admin.views.sheets.lookups import set_up_or
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import VERBATIM, Refusal
from forumbridge.admin.web.translation import say
from forumbridge.rulebook import reading
from forumbridge.rulebook.faults import Fault
from forumbridge.rulebook.presets import NAMES
from forumbridge.text_files import decode_text
from storage import rulebooks

VERSIONS_LISTED = 20


class FileForm(RulebookForm):
    upload = FileField(lazy_gettext("A rulebook file (.toml)"))
    # A file that was sent lands here, since a browser cannot be made to send it again.
    text = TextAreaField(
        lazy_gettext("The text of the file"),
        default=lambda: context.rulebook().text,
        render_kw=VERBATIM | {"rows": 20, "wrap": "off", "autocorrect": "off"},
    )
    faults: tuple[Fault, ...] = ()

    def read(self) -> str:
        file = self.upload.data
        if isinstance(file, FileStorage) and file.filename:
            text = decode_text(file.read())
            if "\0" in text or not text.strip():
                raise Refusal(gettext("This is not a rulebook file: it holds no text."), "upload")
            if len(text) > reading.MAX_BYTES:
                raise Refusal(gettext("This file is larger than 256 KB."), "upload")
            self.text.data, self.text.raw_data = text, [text]
        return self.text.data or ""

    def show_faults(self, faults: tuple[Fault, ...]) -> None:
        self.faults = faults


def file() -> ResponseReturnValue:
    form = FileForm()
    return Proposal(form, form.read).respond(
        "rulebook/file.html", title=gettext("The rulebook's file"), replaces_all=True
    )


def download() -> Response:
    content, name = context.rulebook().text.encode(), f"rulebook-{context.now():%Y-%m-%d}.toml"
    return send_file(BytesIO(content), "application/toml", as_attachment=True, download_name=name)


def presets() -> str:
    return render_template("rulebook/presets.html", presets=offered_presets())


def preset() -> ResponseReturnValue:
    if "name" not in request.args:
        return presets()
    chosen = reading.preset(name) if (name := request.args["name"]) in NAMES else abort(404)
    return _replace(chosen.text, say(chosen.name), set_up_or(url_for(".index")))


def earlier() -> str:
    """Each version is told by the change that ended it."""
    db = context.database()
    versions = [
        (
            new.at,
            old.digest,
            differences(*(rulebooks.with_digest(db, v.digest) for v in (old, new))),
        )
        for new, old in pairwise(rulebooks.history(db, VERSIONS_LISTED + 1))
    ]
    return render_template("rulebook/earlier.html", versions=versions)


def bring_back(digest: str) -> ResponseReturnValue:
    rulebook = rulebooks.find(context.database(), digest) or abort(404)
    return _replace(rulebook.text, gettext("Go back to earlier rules"), url_for(".index"))


def _replace(text: str, title: str, back: str) -> ResponseReturnValue:
    proposal = Proposal(RulebookForm(), lambda: text, opens_on_preview=True, back=back)
    return proposal.respond("rulebook/form.html", title=title, replaces_all=True)
