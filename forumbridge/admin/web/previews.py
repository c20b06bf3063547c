"""Changes that are shown first, then applied only if they still do what was shown."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request
from flask_babel import gettext
from werkzeug import Response
from wtforms import HiddenField

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, attempt, submit
from forumbridge.admin.web.translation import say
from forumbridge.game.errors import GameError
from forumbridge.game.page_actions.consequences import Consequences, consequences_of
from storage.database import dry_run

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
        """As ``submit``, for a command that needs nothing typed: the page opens on its preview."""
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
