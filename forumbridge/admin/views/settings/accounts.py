"""Naming the accounts whose tags the bot runs. They are kept by number: a name can change hands."""

from collections.abc import Mapping

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import RadioField, SelectChoice, StringField
from wtforms.validators import DataRequired, Length

from forumbridge.admin.views.settings import address
from forumbridge.admin.web import context, settings
from forumbridge.admin.web.forms import VERBATIM, AdminForm, Done, Refusal, attempt, finish
from forumbridge.admin.web.settings import live_board
from forumbridge.admin.web.translation import say
from forumbridge.config import Config
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.board import Account
from forumbridge.forum.errors import ShutOut
from forumbridge.worker.connection import board_settings, is_shut_out
from storage import board_names

_ROLES = ("gm_ids", "npc_ids")


class AccountForm(AdminForm):
    account = StringField(
        lazy_gettext("Member's name, or link to their profile"),
        [DataRequired(), Length(max=500)],
        render_kw=VERBATIM,
    )
    role = RadioField(
        lazy_gettext("Role"),
        choices=[
            SelectChoice("gm_ids", lazy_gettext("Game master: may use every tag")),
            SelectChoice("npc_ids", lazy_gettext("NPC account: all but XP, corrections and voids")),
        ],
        default="gm_ids",
    )


def show() -> ResponseReturnValue:
    form, config = AccountForm(), settings.current()
    if added := attempt(form, lambda: _add(form, config)):
        return added
    names = board_names.accounts(context.database())
    gms, npcs = ({i: name_of(i, names) for i in getattr(config.forum, role)} for role in _ROLES)
    return render_template("settings/accounts.html", form=form, gms=gms, npcs=npcs)


def remove() -> Response:
    try:
        _give_role(request.form.get("account_id", 0, type=int), None)
    except Refusal as refusal:
        return finish(Done(str(refusal), url_for(".accounts"), "bad"))
    return finish(Done(gettext("The account has been removed."), url_for(".accounts")))


def read_names() -> Response:
    config = settings.current()
    try:
        with live_board(config) as board:
            for account in filter(None, map(board.account, config.forum.trusted_ids)):
                board_names.note_account(context.database(), account.id, account.name)
    except ForumbridgeError as error:
        return finish(Done(say(error.text), url_for(".accounts"), "bad"))
    return finish(Done(gettext("The names have been read from the board."), url_for(".accounts")))


def name_of(account_id: int, names: Mapping[int, str]) -> str:
    return names.get(account_id) or str(gettext("Account %(number)d", number=account_id))


def _add(form: AccountForm, config: Config) -> Response:
    if not config.forum.url:
        raise context.NotSetUp
    account = _look_up((form.account.data or "").strip(), config)
    _give_role(account.id, form.role.data)
    if not account.name:
        caution = gettext("Added by its number: the board did not let the bot check the name.")
        return finish(Done(caution, url_for(".accounts"), "warn"))
    board_names.note_account(context.database(), account.id, account.name)
    return finish(
        Done(gettext("%(name)s has been added.", name=account.name), url_for(".accounts"))
    )


def _look_up(typed: str, config: Config) -> Account:
    """From a board that shuts the bot out, a link gives an account with no name."""
    if not address.is_link(typed):
        return _ask_board(config, typed)
    account_id, home = address.profile_id(typed, config.forum.url), context.service().home
    if account_id is None:
        raise Refusal(gettext("This link does not lead to a profile on your board."), "account")
    if is_shut_out(home, board_settings(home, config)):
        return Account(account_id, "")
    try:
        return _ask_board(config, account_id)
    except ShutOut:
        return Account(account_id, "")


def _ask_board(config: Config, wanted: int | str) -> Account:
    with live_board(config) as board:
        account = board.account(wanted) if isinstance(wanted, int) else board.find_account(wanted)
        if account is None:
            advice = gettext(
                "The board shows no such member. Check the spelling, or paste the link to their "
                "profile."
            )
            raise Refusal(advice, "account")
        if account.id == board.me().id:
            advice = gettext("This is the bot's own account. Name the one that you post with.")
            raise Refusal(advice, "account")
    return account


def _give_role(account_id: int, role: str | None) -> None:
    """Change this account alone, so an old page cannot undo what was done to another."""
    with settings.changing() as config:
        changes = {}
        for each in _ROLES:
            ids = getattr(config.forum, each)
            if (account_id in ids) != (each == role):
                others = tuple(other for other in ids if other != account_id)
                changes[f"forum.{each}"] = (*others, account_id) if each == role else others
        if changes.get("forum.gm_ids") == ():
            raise Refusal(
                gettext("This is the only game master. Add another one first."), "account"
            )
        settings.save(changes)
