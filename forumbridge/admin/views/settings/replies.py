"""How the bot's replies look: their style and the GM's frame, with a sample of each."""

import re
from dataclasses import dataclass

from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext
from werkzeug import Response
from wtforms import RadioField, SelectChoice, TextAreaField

from forumbridge.admin.web import context, settings
from forumbridge.admin.web.forms import VERBATIM, attempt, finish
from forumbridge.admin.web.settings import SettingsForm, saved
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.forum.markup.render import PLACE
from forumbridge.game.replies import reply
from forumbridge.game.rulebook_previews import sample_results
from forumbridge.message import Accent, ReplyStyle

LOOKS = {
    ReplyStyle.COMPACT: lazy_gettext("Compact: the die, its threshold and the outcome"),
    ReplyStyle.ORNATE: lazy_gettext("Ornate: the same, between two rules"),
    ReplyStyle.DETAILED: lazy_gettext("Detailed: the working under each roll"),
}
_ACCENTS = {
    Accent.BLUE: lazy_gettext("Blue"),
    Accent.TEAL: lazy_gettext("Teal"),
    Accent.GOLD: lazy_gettext("Gold"),
    Accent.COPPER: lazy_gettext("Copper"),
    Accent.ROSE: lazy_gettext("Rose"),
    Accent.VIOLET: lazy_gettext("Violet"),
}


class RepliesForm(SettingsForm):
    keys = {"style": "replies.style", "accent": "replies.accent", "frame": "replies.frame"}  # noqa: RUF012

    style = RadioField(
        lazy_gettext("Style"), choices=[SelectChoice(*each) for each in LOOKS.items()]
    )
    accent = RadioField(
        lazy_gettext("Accent colour"), choices=[SelectChoice(*each) for each in _ACCENTS.items()]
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
        with settings.changing() as config:
            settings.save(form.changes_to(config, values))
        return finish(saved())

    if response := attempt(form, save):
        return response
    results = sample_results(game)
    samples = {x: reply(results, game.language, x) for x in ReplyStyle}
    return render_template(
        "settings/replies.html", form=form, samples=samples, frame=framed_preview(frame)
    )


_QUOTE = re.compile(r"\[/?quote[^\]]*\]|</?blockquote[^>]*>", re.I)


@dataclass(frozen=True)
class FramePreview:
    before: str
    after: str
    is_boxed: bool
    is_centred: bool


def framed_preview(frame: str) -> FramePreview:
    """Keep the frame's words and drop its markup: the page must not run what was pasted there."""
    before, _, after = frame.partition(PLACE)
    is_boxed = any(_is_open(name, before) for name in ("quote", "blockquote", "table", "div"))
    is_centred = _is_open("center", before)
    # The reply lies inside the frame's quote, whose words would be left out.
    before, after = (own_words(_QUOTE.sub("", side)) for side in (before, after))
    return FramePreview(before, after, is_boxed, is_centred)


def _is_open(name: str, markup: str) -> bool:
    tags = re.findall(rf"[\[<](/?){name}\b", markup, re.I)
    return tags.count("") > tags.count("/")
