"""The tap that has the bot send a private note. ``sync/private_word.html`` draws its button."""

from dataclasses import dataclass

from flask import request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.auth import guard
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, press
from forumbridge.config.keys import LARGEST_ID, LONGEST_NOTE
from forumbridge.game.page_actions.players import short_post_words
from forumbridge.worker.sync.private_word import queue_note
from storage.sync import private_notes
from storage.sync.private_notes import NoteState, PrivateNote

NAME = "{name}"


@dataclass(frozen=True)
class Offer:
    text: str
    # None until the GM has tapped.
    state: NoteState | None


def usual_note(name: str) -> str:
    return short_post_words(context.game(), name).plain()


def note_for(name: str) -> str:
    """In the GM's own words, if the settings hold any."""
    config = context.config()
    return (config.sync.private_note.replace(NAME, name) if config else "") or usual_note(name)


def offer(post_id: int, name: str) -> Offer | None:
    """None while the private word is turned off."""
    if not context.campaign().config.sync.private_word:
        return None
    if note := private_notes.get(context.database(), post_id):
        return Offer(note.text, note.state)
    return Offer(note_for(name), None)


def send() -> Response:
    back = guard.local_path(request.form.get("back"), url_for("overview.index"))

    def queue() -> Done:
        post_id, topic_id, author_id = (
            request.form.get(name, 0, type=int) for name in ("post_id", "topic_id", "author_id")
        )
        if not all(0 < each <= LARGEST_ID for each in (post_id, topic_id, author_id)):
            raise Refusal(gettext("The bot does not know who wrote this post. Nothing was sent."))
        text = "\n".join(request.form.get("note", "").strip().splitlines())
        if not 0 < len(text) <= LONGEST_NOTE:
            raise Refusal(
                gettext(
                    "Write a note of at most %(most)d characters. Nothing was sent.",
                    most=LONGEST_NOTE,
                )
            )
        queue_note(context.campaign(), PrivateNote(post_id, topic_id, author_id, text))
        return Done(gettext("The bot is sending your note."), back)

    response = press(queue, back)
    context.service().schedule.wake()
    return response
