"""A sheet's history, and undoing a line of it."""

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import BooleanField

from forumbridge.admin.views.shared.fields import reason_field
from forumbridge.admin.views.shared.gm import gm_name, tell_topic
from forumbridge.admin.views.sheets.lookups import character_or_404
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done
from forumbridge.admin.web.previews import Preview, PreviewedForm
from forumbridge.admin.web.translation import say
from forumbridge.game.page_actions import sheets
from forumbridge.game.page_actions.notices import Notice
from storage.sheets import ledger


class UndoForm(PreviewedForm):
    reason = reason_field()
    tell = BooleanField(lazy_gettext("Tell the topic where it was played"), default=True)


def history(character_id: int) -> str:
    before = request.args.get("before", type=int)
    return render_template(
        "sheets/history.html",
        character=character_or_404(character_id),
        history=ledger.history(context.database(), character_id, before),
    )


def undo(character_id: int, command_id: int) -> ResponseReturnValue:
    character, form = character_or_404(character_id), UndoForm()
    if ledger.get_command(context.database(), command_id) is None:
        abort(404)
    offer = sheets.undo_offer(context.database(), command_id)
    back = url_for(".history", character_id=character_id)
    if not offer.played.topic_id:
        del form.tell

    def take_back() -> Notice:
        return sheets.undo(context.game(), gm_name(), command_id, form.reason.data or "")

    def conclude(notice: Notice) -> Done:
        if "tell" in form and form.tell.data:
            tell_topic(notice)
        return Done(gettext("%(what)s: done.", what=say(offer.title)), back)

    preview = Preview(form, take_back, gist=lambda _notice: None)
    return preview.at_once(conclude) or render_template(
        "sheets/confirm.html",
        character=character,
        title=say(offer.title),
        back=back,
        preview=preview,
    )
