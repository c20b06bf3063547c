"""A sheet from a pasted presentation, read as ``valider`` reads a topic's first post."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import StringField, TextAreaField
from wtforms.validators import InputRequired, Length

from forumbridge.admin.views.shared.fields import number_field
from forumbridge.admin.views.shared.gm import gm_name
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done
from forumbridge.admin.web.previews import Preview, PreviewedForm
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.game.page_actions.sheets import approve_presentation
from forumbridge.game.presentations.approving import Approved

_LONGEST = 100_000


class PresentationForm(PreviewedForm):
    text = TextAreaField(
        lazy_gettext("The presentation"),
        [InputRequired(), Length(max=_LONGEST)],
        description=lazy_gettext(
            "Its text or its BBCode. Attributes and skills are read from lines such as “Dex: 2”."
        ),
        render_kw={"rows": 8},
    )
    name = StringField(
        lazy_gettext("The character's name"), [InputRequired()], render_kw={"autocomplete": "off"}
    )
    owner_id = number_field(
        lazy_gettext("Player's account number"),
        description=lazy_gettext("It is in the address of their profile: 12 for /u12."),
    )


def from_presentation() -> ResponseReturnValue:
    form = PresentationForm()

    def approve() -> Approved:
        # A table copied from a page has tabs between its cells, which would be taken for spaces.
        text = own_words((form.text.data or "").replace("\t", " | "))
        name, owner_id = form.name.data or "", form.owner_id.data or None
        return approve_presentation(context.game(), gm_name(), name, text, owner_id)

    def conclude(approved: Approved) -> Done:
        character = approved.character
        message = gettext("The sheet of %(name)s has been created.", name=character.name)
        return Done(message, url_for(".index", character_id=character.id))

    preview = Preview(form, approve, lambda approved: approved.unread)
    return preview.submit(conclude) or render_template("sheets/presentation.html", preview=preview)
