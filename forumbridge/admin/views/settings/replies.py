"""How the bot's replies look: their style and the GM's frame, with a sample of each."""

from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext
from werkzeug import Response
from wtforms import RadioField, SelectChoice, TextAreaField

from forumbridge.admin.views.settings import store
from forumbridge.admin.views.settings.form import SettingsForm
from forumbridge.admin.views.settings.steps import saved
from forumbridge.admin.web import context
from forumbridge.admin.web.bbcode_preview import framed_preview
from forumbridge.admin.web.forms import VERBATIM, attempt, finish
from forumbridge.game.rulebooks.samples import sample_results
from forumbridge.game.wording.replies import reply
from forumbridge.message import ReplyStyle


class RepliesForm(SettingsForm):
    keys = {"style": "replies.style", "frame": "replies.frame"}  # noqa: RUF012

    style = RadioField(
        lazy_gettext("Style"),
        choices=[
            SelectChoice(ReplyStyle.COMPACT, lazy_gettext("Compact: one line a roll")),
            SelectChoice(
                ReplyStyle.DETAILED, lazy_gettext("Detailed: the working under each roll")
            ),
        ],
    )
    frame = TextAreaField(
        lazy_gettext("Your frame (optional)"),
        description=lazy_gettext("Your own BBCode around each reply. Write {reply} where it goes."),
        filters=[lambda text: (text or "").replace("\r\n", "\n")],
        render_kw=VERBATIM | {"rows": 3, "placeholder": "[center]{reply}[/center]"},
    )


def show() -> ResponseReturnValue:
    form, game = RepliesForm(context.campaign().config), context.game()
    frame = form.config.replies.frame

    def save() -> Response | None:
        nonlocal frame
        values = {key: form.checked(name, form[name].data) for name, key in form.keys.items()}
        frame = values["replies.frame"]
        if "preview" in request.form:
            return None
        with store.changing() as config:
            store.save(form.changes_to(config, values))
        return finish(saved())

    if response := attempt(form, save):
        return response
    results = sample_results(game)
    samples = {x: reply(results, game.language, x) for x in ReplyStyle}
    return render_template(
        "settings/replies.html", form=form, samples=samples, frame=framed_preview(frame)
    )
