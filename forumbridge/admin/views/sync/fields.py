"""Choosing, by name, the fields of the profile or character sheet that the bot fills in."""

from collections import defaultdict
from dataclasses import replace

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.views.settings import store
from forumbridge.admin.views.settings.form import SettingsForm
from forumbridge.admin.views.settings.live_board import live_board
from forumbridge.admin.views.sync.states import standing
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, attempt, finish, press
from forumbridge.forum.abilities import KeepsMemberFields
from forumbridge.forum.member_fields import FieldType, Place
from forumbridge.game.published import figure_names, player_characters, profile_characters
from forumbridge.worker.sync.field_writes import comparison
from forumbridge.worker.sync.profiles import fields_chosen
from storage.board import alerts
from storage.board.alerts import AlertKind
from storage.sheets.characters import Character
from storage.sync import members, parts
from storage.sync.members import ListedField, Verdict
from storage.sync.parts import Part

# A player may have no character sheet yet, or have left the board.
_MEMBERS_TRIED = 3
_TRIALS = (Verdict.ACCEPTED, Verdict.NOT_ACCEPTED)


class FieldsForm(SettingsForm):
    """Its lists depend on the game and the board, so the template draws them."""

    keys = {name: f"sync.{name}" for name in (*Place, "profile_characters")}  # noqa: RUF012


def show(place: str) -> ResponseReturnValue:
    form = FieldsForm(context.campaign().config)
    return attempt(form, lambda: _save(form, _offered(place))) or _page(form, _offered(place))


def read_again(place: str) -> ResponseReturnValue:
    form, where = AdminForm(), _offered(place)
    response = attempt(form, lambda: _read(where))
    return response or _page(FieldsForm(context.campaign().config), where, form.form_errors)


def resume(place: str) -> Response:
    """After a write that did harm: the next one is a trial again."""
    db, where, here = context.database(), _offered(place), url_for(".fields", place=place)

    def change() -> Done:
        for write in members.writes(db, where, Verdict.HARMFUL):
            members.save_write(db, replace(write, verdict=Verdict.HARM_SEEN))
            members.forget_writes(db, where, *_TRIALS)
        parts.forget(db, Part[where.name])
        alerts.clear(db, AlertKind.SYNC_FAILED, Part[where.name])
        return Done(gettext("The bot will make a new trial at its next write."), here)

    response = press(change, here)
    context.service().schedule.wake()
    return response


def _offered(place: str) -> Place:
    if not isinstance(context.campaign().board, KeepsMemberFields):
        abort(404)
    return Place(place)


def _page(form: FieldsForm, place: Place, errors: list[str] | None = None) -> str:
    db, game, chosen = context.database(), context.game(), fields_chosen(context.campaign(), place)
    listed = [each for each in members.listed(db, place) if each.type != FieldType.OTHER]
    unlisted = set(chosen.values()) - {each.id for each in listed}
    shown = profile_characters(game, form.config.sync.profile_characters)
    return render_template(
        "sync/fields.html",
        form=form,
        errors=errors or [],
        place=place,
        standing=standing(Part[place.name]),
        figures=figure_names(game),
        fields=listed + [ListedField(place, each, "", "", "") for each in sorted(unlisted)],
        chosen=chosen,
        picked=_picked() if request.endpoint == "sync.fields" and form.is_submitted() else chosen,
        players=[(each, shown[account_id]) for account_id, each in _with_several().items()],
        trials=members.writes(db, place, *_TRIALS)[:1],
        harms=members.writes(db, place, Verdict.HARMFUL, Verdict.HARM_SEEN),
        comparison=comparison,
    )


def _with_several() -> dict[int, list[Character]]:
    by_player = defaultdict(list)
    for character in player_characters(context.game()):
        by_player[character.owner_id].append(character)
    return {player: each for player, each in by_player.items() if player and len(each) > 1}


def _picked() -> dict[str, int]:
    keys = figure_names(context.game())
    return {key: id_ for key in keys if (id_ := request.form.get(f"figure-{key}", 0, type=int))}


def _save(form: FieldsForm, place: Place) -> Response:
    picked = _picked()
    if len(set(picked.values())) < len(picked):
        raise Refusal(gettext("A field can show only one value. Nothing was saved."))
    asked = {request.form.get(f"player-{player}", type=int) for player in _with_several()}
    characters = [x.id for each in _with_several().values() for x in each if x.id in asked]
    values = {f"sync.{place}": picked, "sync.profile_characters": tuple(characters)}
    with store.changing() as config:
        changes = form.changes_to(config, values)
        if f"sync.{place}" in changes:
            members.forget_writes(context.database(), place, *_TRIALS)
        store.save(changes)
    message = gettext("Saved. The bot uses these settings from now on.")
    return finish(Done(message, url_for(".fields", place=place)))


def _read(place: Place) -> Response:
    """On a player's page, which also shows whether the bot may edit it."""
    players = profile_characters(context.game(), ())
    if not players:
        raise Refusal(gettext("First give a sheet its player's account number."))
    with live_board(context.campaign().config) as board:
        assert isinstance(board, KeepsMemberFields)
        pages = (board.member_fields(place, each) for each in list(players)[:_MEMBERS_TRIED])
        page = next((page for page in pages if page.fields), None)
    if page is None:
        raise Refusal(
            gettext(
                "The bot sees no field. Create the fields on the board, and give the bot the right "
                "described below."
            )
        )
    found = (x for x in page.fields.values() if not x.is_automatic)
    rows = [ListedField(place, x.id, x.name, x.type, x.content) for x in found]
    members.replace_listed(context.database(), place, rows)
    message = gettext(
        "Fields read from the player of %(name)s.", name=players[page.account_id].name
    )
    return finish(Done(message, url_for(".fields", place=place)))
