"""A new text for the rulebook: shown first, then saved only if it still does what was shown."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from forumbridge.admin.auth import guard
from forumbridge.admin.views.rulebook.describing import differences
from forumbridge.admin.views.rulebook.forms import RulebookForm
from forumbridge.admin.views.shared.gm import gm_name
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, attempt, submit
from forumbridge.game.rulebooks.adopting import adopt_rulebook
from forumbridge.game.rulebooks.previewing import RulebookPreview, preview_rulebook
from forumbridge.rulebook.presets import digest_of


@dataclass
class Proposal:
    form: RulebookForm
    new_text: Callable[[], str]
    opens_on_preview: bool = False  # for a change that needs nothing typed
    # Loading a picture tells its host who is looking, so a stranger's are only links.
    shows_pictures: bool = False
    back: str = ""
    shown: RulebookPreview | None = None

    def respond(self, template: str, **values: object) -> ResponseReturnValue:
        """The button named ``confirm`` saves, and any other previews."""
        self.back = self.back or url_for("rulebook.index")
        if "confirm" in request.form:
            if response := submit(self.form, self._save):
                return response
        elif self.form.is_submitted() and not self.form.is_unfinished:
            attempt(self.form, self._look)
        elif self.opens_on_preview:
            try:
                self._look()
            except Refusal as refusal:
                self.form.refuse(str(refusal))
        new = self.shown.rulebook if self.shown else None
        if new and self.shows_pictures:
            guard.allow_pictures()
        return render_template(
            template,
            form=self.form,
            shown=self.shown,
            changes=differences(context.rulebook(), new) if new else None,
            shows_pictures=self.shows_pictures,
            back=self.back,
            **values,
        )

    def _look(self) -> None:
        old, found = context.rulebook(), preview_rulebook(context.game(), self.new_text())
        if found.rulebook is None:
            self.form.show_faults(found.faults)
            return
        self.shown = found
        who = [each.character.id for each in found.affected]
        self.form.previewed.data = digest_of(repr((old.text, found.rulebook.text, who)))

    def _save(self) -> Done:
        seen = self.form.previewed.data
        self._look()
        if self.shown is None or self.shown.rulebook is None:
            raise Refusal(gettext("Nothing was saved. See the message below."))
        if self.shown.is_in_force:
            return Done(gettext("The rules already say so: nothing has changed."), self.back)
        # The second test is for a change since this request began, before it held the lock.
        if (
            self.form.previewed.data != seen
            or context.game().rulebook.text != context.rulebook().text
        ):
            raise Refusal(
                gettext(
                    "Nothing was saved, because this is no longer what you saw. "
                    "Check the preview again, then save."
                )
            )
        adopt_rulebook(context.game(), gm_name(), self.shown.rulebook.text)
        return Done(gettext("Saved. The bot plays by these rules from now on."), self.back)
