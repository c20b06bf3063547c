"""The sheets topic, tidied refusals and the private word: one form."""

import re

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import BooleanField, StringField, TextAreaField
from wtforms.validators import Length

from forumbridge.admin.views.settings import store
from forumbridge.admin.views.settings.form import SettingsForm
from forumbridge.admin.views.sync.private_word import NAME, usual_note
from forumbridge.admin.views.sync.states import standing
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import VERBATIM, Done, Refusal, attempt, finish, press
from forumbridge.config.keys import LONGEST_NOTE
from forumbridge.forum.abilities import KeepsMemberFields
from storage.sync import parts, sheet_posts
from storage.sync.parts import Part

# A number, or the address of a topic on Forumactif, phpBB or MyBB.
_TOPIC = re.compile(r"(?:^(?=[0-9]+$)|/t|[?&]t(?:id)?=|/thread-)([1-9][0-9]{0,11})(?![0-9])")


class SyncForm(SettingsForm):
    keys = {  # noqa: RUF012
        name: f"sync.{name}"
        for name in ("sheets_topic", "tidy_refusals", "private_word", "private_note")
    }

    sheets_topic = StringField(
        lazy_gettext("Address or number of the topic"),
        [Length(max=500)],
        description=lazy_gettext("Leave it empty to have no sheets topic."),
        render_kw=VERBATIM | {"inputmode": "url"},
    )
    tidy_refusals = BooleanField(
        lazy_gettext("Shorten a refusal once its post is mended"),
        description=lazy_gettext("It becomes one grey line. A result is never edited."),
    )
    private_word = BooleanField(
        lazy_gettext("Let me send a private word about a short post"),
        description=lazy_gettext(
            "The bot sends it only when you tap, and only once for a post. Its account needs the "
            "right to send private messages."
        ),
    )
    private_note = TextAreaField(
        lazy_gettext("Your note"),
        [Length(max=LONGEST_NOTE)],
        description=lazy_gettext("{name} becomes the character's name."),
    )

    def values(self) -> dict[str, object]:
        typed = (self.sheets_topic.data or "").strip()
        topic = _TOPIC.search(typed)
        if typed and not topic:
            message = gettext(
                "Open the topic from its section and paste its address, or its number."
            )
            raise Refusal(message, "sheets_topic")
        note = "\n".join((self.private_note.data or "").strip().splitlines())
        return {
            "sync.sheets_topic": int(topic[1]) if topic else None,
            "sync.tidy_refusals": self.tidy_refusals.data,
            "sync.private_word": self.private_word.data,
            # The usual words are not stored, so that they follow the bot's language.
            "sync.private_note": "" if note == usual_note(NAME) else note,
        }


def show() -> ResponseReturnValue:
    campaign = context.campaign()
    form, topic_id = SyncForm(campaign.config), campaign.config.sync.sheets_topic or 0
    if not form.is_submitted():
        form.private_note.data = form.private_note.data or usual_note(NAME)

    def save() -> Response:
        with store.changing() as config:
            store.save(form.changes_to(config, form.values()))
        message = gettext("Saved. The bot uses these settings from now on.")
        return finish(Done(message, url_for(".index")))

    first = sheet_posts.in_topic(campaign.db, topic_id).get(1)
    return attempt(form, save) or render_template(
        "sync/index.html",
        form=form,
        standings={part.name.lower(): standing(part) for part in Part},
        post_url=first and first.post_id and campaign.board.post_url(topic_id, first.post_id),
        has_fields=isinstance(campaign.board, KeepsMemberFields),
    )


def check_again() -> Response:
    def doubt() -> Done:
        parts.doubt_the_board(context.database())
        sheet_posts.allow_sending(context.database())
        return Done(gettext("The bot is comparing the board with the sheets."), url_for(".index"))

    response = press(doubt, url_for(".index"))
    context.service().schedule.wake()
    return response
