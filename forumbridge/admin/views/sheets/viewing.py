"""A sheet, its points to spend, its history, and texts about it to take to the board."""

import html
from functools import partial

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import BooleanField

from forumbridge.admin.views.party import AwardForm
from forumbridge.admin.views.sync import note_for
from forumbridge.admin.web import context, gm
from forumbridge.admin.web.fields import reason_field
from forumbridge.admin.web.forms import Done, Preview, PreviewedForm, Refusal, press, submit
from forumbridge.admin.web.gm import summary, tell_topic
from forumbridge.admin.web.translation import say
from forumbridge.forum.markup.render import Markup, render_for_a_person
from forumbridge.game.features import growth, sheets
from forumbridge.game.features.history import Undone, undo_line, undo_offer
from forumbridge.game.replies import reply
from forumbridge.message import Message, line
from storage import characters, ledger, loans
from storage.characters import Character


def character_or_404(character_id: int) -> Character:
    return characters.get(context.database(), character_id) or abort(404)


def sheet_or_404(character_id: int) -> Character:
    """The NPC of a topic has only hit points and a history."""
    character = character_or_404(character_id)
    return character if character.topic_id is None else abort(404)


def index(character_id: int) -> ResponseReturnValue:
    character, form = character_or_404(character_id), AwardForm()
    here = url_for(".index", character_id=character_id)
    return submit(form, lambda: form.apply_to([character_id], here)) or render_template(
        "sheets/index.html",
        character=character,
        form=form,
        loans=loans.open_loans(context.database(), character_id),
        now=context.now(),
    )


def points(character_id: int) -> ResponseReturnValue:
    character, here = sheet_or_404(character_id), url_for(".points", character_id=character_id)

    def spend() -> Done:
        ability = request.form.get("ability", "")
        if ability not in context.rulebook().abilities:
            raise Refusal(gettext("Choose a skill or an attribute."))
        version = request.form.get("version", -1, type=int)
        trained = gm.run(growth.train, character_id, ability, 1, version)
        return Done(summary([trained]), f"{here}#{ability}")

    if request.method == "POST":
        return press(spend, here)
    offers = {offer.ability: offer for offer in growth.training_offers(character)}
    return render_template("sheets/points.html", character=character, offers=offers)


def texts(character_id: int) -> str:
    character, game = sheet_or_404(character_id), context.game()
    board = context.campaign().board if context.config() else None
    markup = context.campaign().markup if board else Markup(partial(html.escape, quote=False))
    owner_id = character.owner_id
    return render_template(
        "sheets/texts.html",
        character=character,
        profile=render_for_a_person(reply([sheets.shown(game, character)], game.language), markup),
        note=render_for_a_person(
            Message((tuple(map(line, note_for(character.name).splitlines())),)), markup
        ),
        message_url=board.private_message_url(owner_id) if board and owner_id else None,
    )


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
    offer = undo_offer(context.database(), command_id)
    back = url_for(".history", character_id=character_id)
    if not offer.played.topic_id:
        del form.tell

    def take_back() -> Undone:
        return gm.run(undo_line, command_id, form.reason.data or "")

    def conclude(undone: Undone) -> Done:
        if "tell" in form and form.tell.data:
            tell_topic(offer.played, [undone])
        return Done(gettext("%(what)s: done.", what=say(offer.title)), back)

    preview = Preview(form, take_back, gist=lambda _undone: None)
    return preview.at_once(conclude) or render_template(
        "sheets/confirm.html",
        character=character,
        title=say(offer.title),
        back=back,
        preview=preview,
    )
