"""Replacing the whole rulebook: by a ready-made game, a file or an earlier version."""

from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise

from flask import abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from werkzeug.datastructures import FileStorage
from wtforms import FileField, TextAreaField

from forumbridge.admin.views.rulebook.describing import differences
from forumbridge.admin.views.rulebook.forms import Proposal, RulebookForm
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import VERBATIM, Refusal
from forumbridge.admin.web.settings import set_up_or
from forumbridge.admin.web.translation import say
from forumbridge.file_system import decode_text
from forumbridge.rulebook import loading
from forumbridge.rulebook.faults import Fault
from forumbridge.rulebook.presets import DEFAULT, NAMES
from storage import rulebooks

_SUMMARIES = {
    DEFAULT: lazy_gettext(
        "You roll a d20 under the skill's rank, with the difficulty and the RP bonus. "
        "Twenty skills, HP, AC, XP and credits."
    ),
    "faces": lazy_gettext(
        "The players roll dice whose faces read Miss, Hit or Triumph. No stats to keep."
    ),
    "d100": lazy_gettext("You roll a d100, which succeeds at or under a stat."),
    "d20": lazy_gettext("You add an attribute and a skill to a d20, to reach the difficulty."),
    "2d6": lazy_gettext(
        "The players add a stat to 2d6: 10 or more succeeds, and 7 to 9 succeeds at a price."
    ),
    "pool": lazy_gettext("You roll a handful of d10, and count those that show 6 or more."),
}


@dataclass(frozen=True)
class Offer:
    key: str
    name: str
    summary: str
    is_in_force: bool


def offered_presets() -> list[Offer]:
    text = context.rulebook().text
    return [
        Offer(key, say(loading.preset(key).name), _SUMMARIES[key], loading.preset(key).text == text)
        for key in NAMES
    ]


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
            if len(text) > loading.MAX_BYTES:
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
    chosen = loading.preset(name) if (name := request.args["name"]) in NAMES else abort(404)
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
