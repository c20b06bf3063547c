"""The board's address and the bot's account. They are saved once a login has worked."""

import hmac
from contextlib import closing, suppress
from dataclasses import replace

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import BooleanField, PasswordField, SelectChoice, SelectField, StringField
from wtforms.validators import DataRequired, Length

from forumbridge.admin.views.settings import address, sections
from forumbridge.admin.web import context, settings
from forumbridge.admin.web.forms import VERBATIM, Done, Refusal, attempt, finish
from forumbridge.admin.web.settings import SettingsForm, saved
from forumbridge.admin.web.translation import say
from forumbridge.config import Config, ForumConfig
from forumbridge.errors import ConfigError
from forumbridge.file_system import write_private
from forumbridge.forum.board import BoardSettings, Section
from forumbridge.forum.engines import ENGINES, open_board
from forumbridge.forum.errors import BoardError, ShutOut
from forumbridge.forum.http.client import CAPTCHA
from forumbridge.forum.http.session import FORBIDDEN
from forumbridge.worker.collect.survey import BOT_IS_GM
from forumbridge.worker.connection import allow_login
from storage import board_names, inbox, progress


class BoardForm(SettingsForm):
    keys = {name: f"forum.{name}" for name in ("url", "username", "allow_plain_http")}  # noqa: RUF012
    is_turned_away = False
    found_engine = ""

    url = StringField(
        lazy_gettext("Address of the board"),
        [DataRequired(), Length(max=500)],
        description=lazy_gettext("Such as myboard.forumotion.com. A link to any topic will do."),
        render_kw=VERBATIM | {"inputmode": "url"},
    )
    username = StringField(
        lazy_gettext("Name of the bot's account"),
        [DataRequired(), Length(max=100)],
        render_kw=VERBATIM,
    )
    password = PasswordField(
        lazy_gettext("Password of the bot's account"),
        [Length(max=500)],
        render_kw={"autocomplete": "new-password"},
    )
    same_board = BooleanField(lazy_gettext("If I change the address, it is still the same board"))
    allow_plain_http = BooleanField(
        lazy_gettext("Allow plain HTTP"),
        description=lazy_gettext(
            "Only for a board with no https:// address: the password then travels in the clear."
        ),
    )
    untested = BooleanField(
        lazy_gettext("Save without logging in"),
        description=lazy_gettext(
            "For a board that turns bots away. You can still paste posts and reply by hand."
        ),
    )
    engine = SelectField(
        lazy_gettext("Forum software"),
        choices=[SelectChoice("", lazy_gettext("Detect it")), *map(SelectChoice, ENGINES)],
        default="",
    )

    def replaced_values(self, config: Config) -> list[object]:
        return [*super().replaced_values(config), config.forum.engine, _stored_password()]


def show() -> ResponseReturnValue:
    form = BoardForm(settings.current())
    return attempt(form, lambda: _connect_or_offer_pasting(form)) or render_template(
        "settings/board.html",
        form=form,
        has_password=bool(form.config.forum.url and _stored_password()),
        is_external=context.service().home.password_is_external(),
        has_posts=not inbox.is_empty(context.database()),
    )


def _connect_or_offer_pasting(form: BoardForm) -> Response:
    try:
        return _connect(form)
    except Refusal as refusal:
        cause = refusal.__cause__
        if isinstance(cause, ShutOut) and cause.text in (CAPTCHA, FORBIDDEN):
            form.is_turned_away = True
            form.engine.data = form.engine.data or form.found_engine or next(iter(ENGINES))
        raise


def _connect(form: BoardForm) -> Response:
    before = form.config.forum
    url, engine = _locate(form, before)
    form.found_engine = engine
    username = form.checked("username", form.username.data)
    after = replace(before, url=url, engine=engine, username=username)
    after = replace(after, allow_plain_http=form.allow_plain_http.data)
    has_moved = before.url not in ("", url)
    password = _password(form, has_moved)
    has_posts = not inbox.is_empty(context.database())
    if has_moved and has_posts and not form.same_board.data:
        raise Refusal(
            gettext(
                "This campaign has posts from the old address. Confirm that it is the same board: "
                "another board needs a Forumbridge home of its own."
            ),
            "same_board",
        )
    found = () if form.untested.data else _log_in(after, password)
    _save(form, after, password)
    if has_moved and not has_posts:
        return _start_over(found)
    if has_moved:
        progress.update(context.database(), board_url=url)
    if not board_names.sections(context.database()):
        sections.remember(found)
    return finish(saved("sections"))


def _locate(form: BoardForm, before: ForumConfig) -> tuple[str, str]:
    typed, engine = (form.url.data or "").strip().rstrip("/"), form.engine.data
    try:
        site = address.site_of(typed)
        if site.exposes_passwords and not form.allow_plain_http.data:
            advice = gettext("Use https://, or allow plain HTTP under “Unusual boards”.")
            raise Refusal(advice, "url")
        if typed == before.url:
            return before.url, engine or before.engine
        if engine:
            return form.checked("url", address.board_url(site, engine)), engine
        if form.untested.data:
            raise Refusal(gettext("Choose the software, since the board is not asked."), "engine")
        url, engine = address.find_board(site, form.allow_plain_http.data)
    except BoardError as error:
        raise Refusal(say(error.text), "url") from error
    return form.checked("url", url), engine


def _password(form: BoardForm, has_moved: bool) -> str:
    """A stored password goes to no new address unless the GM types it."""
    typed, stored = form.password.data or "", _stored_password()
    is_external = context.service().home.password_is_external()
    if is_external and typed and not hmac.compare_digest(typed.encode(), stored.encode()):
        raise Refusal(
            gettext("This is not the password that the server gives the bot."), "password"
        )
    if typed:
        return typed
    if has_moved:
        raise Refusal(gettext("The address has changed, so type the password again."), "password")
    if not stored or not (is_external or form.config.forum.url):
        raise Refusal(gettext("Enter the password of the bot's account."), "password")
    return stored


def _stored_password() -> str:
    with suppress(ConfigError):
        return context.service().home.forum_password()
    return ""


def _log_in(forum: ForumConfig, password: str) -> tuple[Section, ...]:
    """Log in, and return the sections of the front page."""
    trial = BoardSettings(
        forum.url,
        forum.username,
        password,
        request_gap_seconds=forum.request_gap_seconds,
        allow_plain_http=forum.allow_plain_http,
    )
    with closing(open_board(forum.engine, trial)) as board:
        try:
            me = board.me()
        except ShutOut as error:
            raise Refusal(say(error.text), "password") from error
        if me.id in forum.gm_ids and forum.url == settings.current().forum.url:
            raise Refusal(say(BOT_IS_GM), "username")
        return board.index().sections


def _save(form: BoardForm, forum: ForumConfig, password: str) -> None:
    home = context.service().home
    names = ("engine", "url", "username", "allow_plain_http")
    with settings.changing() as config:
        changes = form.changes_to(config, {f"forum.{n}": getattr(forum, n) for n in names})
        if password != _stored_password():
            form.require_fresh(config)
        if "forum.url" in changes:
            # So that no round finds one board's password beside the other's address.
            home.password_file.unlink(missing_ok=True)
        settings.save(changes)
        if not home.password_is_external():
            write_private(home.password_file, password)
        allow_login(home)


def _start_over(found: tuple[Section, ...]) -> Response:
    """It may be another board, where the same numbers mean other sections and other people."""
    board_names.forget(context.database())
    sections.remember(found)
    advice = gettext("The address has changed: check the sections, then the accounts.")
    return finish(Done(advice, url_for("setup.sections"), "warn"))
