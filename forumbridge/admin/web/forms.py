"""Forms, and applying each of them once.

::

    form = AwardForm()

    def award() -> Done:
        ...  # a command on context.game(); it may raise ForumbridgeError or Refusal
        return Done(gettext("Awarded."), url_for(".index"))

    return submit(form, award) or render_template("award.html", form=form)
"""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flask import abort, flash, redirect, request
from flask_babel import get_translations, gettext
from flask_wtf import FlaskForm
from markupsafe import Markup
from werkzeug import Response
from wtforms import HiddenField, IntegerField
from wtforms.widgets import TextInput

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import say
from forumbridge.errors import ForumbridgeError
from forumbridge.folding import fold
from forumbridge.game.errors import GameError
from forumbridge.game.page import Consequences, consequences_of
from forumbridge.game.tags.numbers import whole_number
from storage import outbox, submissions
from storage.database import dry_run, transaction
from storage.submissions import Submission

# For a field that a phone must not correct.
VERBATIM = {"autocapitalize": "none", "spellcheck": "false", "autocomplete": "off"}
_NUMBER = re.compile(r"([+-]?[0-9][0-9.,']{0,24})%?")
_LARGEST_NUMBER = 10**18 - 1


class AdminForm(FlaskForm):  # type: ignore[misc]
    """Draw it inside the ``form`` macro, which adds the CSRF token and the one-time token."""

    class Meta:
        # The app checks the token on every POST, before any view.
        csrf = False

        def get_translations(self, _form: object) -> object:
            return get_translations()

    def refuse(self, message: str, field: str | None = None) -> None:
        """Show the cause beside that field, or else above the form."""
        if field and field in self:
            self[field].errors = [*self[field].errors, message]
        else:
            self.form_errors.append(message)


class WholeNumberField(IntegerField):
    """Takes ``1 000``, ``1.000``, ``+2`` and ``10%``, as a tag does."""

    # A browser's number field would drop what it does not understand.
    widget = TextInput()

    def __call__(self, **attributes: object) -> Markup:
        # The number pad of some phones has no minus sign.
        if self.flags.min is not None and self.flags.min >= 0:
            attributes.setdefault("inputmode", "numeric")
        return super().__call__(**attributes)

    def process_formdata(self, valuelist: list[Any]) -> None:
        if not valuelist:
            return
        self.data, typed = None, _NUMBER.fullmatch("".join(fold(valuelist[0]).split()))
        with suppress(GameError):
            self.data = whole_number(typed[1], _LARGEST_NUMBER) if typed else None
        if self.data is None:
            raise ValueError(gettext("Enter a whole number."))


class Refusal(Exception):
    """Raised while a form is applied: nothing is changed, and the form comes back."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Done:
    """What to tell the GM, and on which page."""

    message: str
    destination: str
    tone: str = "good"


def attempt(form: AdminForm, action: Callable[[], Response | None]) -> Response | None:
    """Run ``action`` if the form was posted and is valid. None means: show the form.

    A refusal goes on the form, beside the field that the error's ``field`` names, if any.
    """
    if not form.validate_on_submit():
        return None
    try:
        return action()
    except Refusal as refusal:
        form.refuse(str(refusal), refusal.field)
    except ForumbridgeError as error:
        form.refuse(say(error.text), getattr(error, "field", None))
    return None


def submit(form: AdminForm, change: Callable[[], Done]) -> Response | None:
    """Do as ``attempt`` does, for a change to the database: in one transaction, and only once."""
    # Asked first, since what the first click changed may make the second one invalid.
    if form.is_submitted() and (earlier := _earlier_answer()):
        return finish(earlier)
    return attempt(form, lambda: _apply_once(change))


def press(change: Callable[[], Done], back: str) -> Response:
    """Do as ``submit`` does, for a lone button. A refusal is shown on the page ``back``."""
    form = AdminForm()
    if response := submit(form, change):
        return response
    for message in form.form_errors:
        flash(message, "bad")
    return redirect(back, 303)


def finish(done: Done) -> Response:
    if done.message:
        flash(done.message, done.tone)
    return redirect(done.destination, 303)


def is_first_click() -> bool:
    """Spend the one-time token, for work on the board, which no transaction can hold."""
    with transaction(context.database()):
        if _earlier_answer():
            return False
        _record(Done("", request.url))
    return True


def _apply_once(change: Callable[[], Done]) -> Response:
    db = context.database()
    with transaction(db):
        next_reply_id = outbox.next_id(db)
        done = _earlier_answer() or _record(change())
        has_queued = outbox.next_id(db) != next_reply_id
    if has_queued:
        context.service().schedule.wake()
    return finish(done)


def _earlier_answer() -> Done | None:
    earlier = submissions.get(context.database(), _submission_key())
    return Done(earlier.message, earlier.destination, earlier.tone) if earlier else None


def _record(done: Done) -> Done:
    answer = (str(done.message), done.destination, done.tone)
    submissions.record(context.database(), Submission(_submission_key(), *answer, context.now()))
    return done


def _submission_key() -> str:
    """Digest the token with all that was typed, so that a changed form counts as new."""
    if not request.form.get("once"):
        abort(400)
    typed = [item for item in request.form.items(multi=True) if item[0] != "csrf_token"]
    return hashlib.sha256(json.dumps([request.full_path, typed]).encode()).hexdigest()


T = TypeVar("T")


class PreviewedForm(AdminForm):
    previewed = HiddenField()


@dataclass
class Preview(Generic[T]):
    """``gist`` is what the page shows of the command's result, besides the changes to sheets."""

    form: PreviewedForm
    command: Callable[[], T]
    gist: Callable[[T], object]
    shown: Consequences[T] | None = None

    def show(self) -> None:
        with dry_run(context.database()):
            self._run()

    def submit(self, conclude: Callable[[T], Done]) -> Response | None:
        """The button named ``confirm`` applies, and any other previews. None: show the page."""
        if "confirm" in request.form:
            return submit(self.form, lambda: conclude(self._run_as_previewed()))
        return attempt(self.form, self.show)

    def at_once(self, conclude: Callable[[T], Done]) -> Response | None:
        """Do as ``submit`` does, for a page that opens on its preview."""
        if response := self.submit(conclude):
            return response
        if self.shown is None and not self.form.form_errors:
            try:
                self.show()
            except GameError as error:
                self.form.refuse(say(error.text), error.field)
        return None

    def _run(self) -> T:
        self.shown = made = consequences_of(context.database(), self.command)
        changes = [(sheet.character.name, sheet.changes) for sheet in made.sheets]
        digest = hashlib.sha256(repr((self.gist(made.result), changes)).encode())
        self.form.previewed.data = digest.hexdigest()
        return made.result

    def _run_as_previewed(self) -> T:
        previewed = self.form.previewed.data
        result = self._run()
        if self.form.previewed.data != previewed:
            raise Refusal(
                gettext(
                    "Nothing was applied: the consequences are no longer those that you saw. "
                    "Check them again, then confirm."
                )
            )
        return result
