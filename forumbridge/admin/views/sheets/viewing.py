"""A sheet, its points to spend, and texts about it to take to the board."""

import html
from functools import partial

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from forumbridge.admin.views.shared.award_form import AwardForm
from forumbridge.admin.views.shared.gm import game_for_reader, gm_name, summary
from forumbridge.admin.views.sheets.lookups import character_or_404, sheet_or_404
from forumbridge.admin.views.sync.private_word import note_for
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, press, submit
from forumbridge.forum.markup.render import render_for_a_person
from forumbridge.game.page_actions import sheets
from forumbridge.message import Message, line
from storage.sheets import loans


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
        notice = sheets.spend_points(
            game_for_reader(), gm_name(), character_id, ability, 1, version
        )
        return Done(summary(notice), f"{here}#{ability}")

    if request.method == "POST":
        return press(spend, here)
    offers = {offer.ability: offer for offer in sheets.training_offers(character)}
    return render_template("sheets/points.html", character=character, offers=offers)


def texts(character_id: int) -> str:
    character, game = sheet_or_404(character_id), context.game()
    board = context.campaign().board if context.config() else None
    escape = board.escape if board else partial(html.escape, quote=False)
    owner_id = character.owner_id
    return render_template(
        "sheets/texts.html",
        character=character,
        profile=render_for_a_person(sheets.sheet_message(game, character), escape),
        note=render_for_a_person(
            Message((tuple(map(line, note_for(character.name).splitlines())),)), escape
        ),
        message_url=board.private_message_url(owner_id) if board and owner_id else None,
    )
