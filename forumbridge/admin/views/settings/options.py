"""The settings that need no word with the board. Each page is one form."""

import re
from dataclasses import replace
from typing import Any, ClassVar

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import BooleanField, FloatField, PasswordField, RadioField, SelectChoice, StringField
from wtforms.validators import InputRequired, Length, NumberRange, Optional
from wtforms.widgets import TextInput

from forumbridge.admin.views.login import NewPasswordForm, require_password
from forumbridge.admin.web import context, credentials, guard, settings
from forumbridge.admin.web.forms import VERBATIM, Done, WholeNumberField, attempt, finish
from forumbridge.admin.web.settings import SettingsForm, saved
from forumbridge.language import Language
from forumbridge.worker.webhook import forget_other_addresses


class SecondsField(FloatField):
    """Takes a decimal comma."""

    widget = TextInput()

    def __init__(self, label: str, least: int, **options: Any) -> None:
        validators = [InputRequired(), NumberRange(least, 86_400)]
        super().__init__(label, validators, render_kw={"inputmode": "decimal"}, **options)

    def process_formdata(self, valuelist: list[Any]) -> None:
        typed = "".join("".join(valuelist[:1]).split()).replace(",", ".")
        if not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,9})?", typed):
            self.data = None
            raise ValueError(gettext("Enter a number of seconds."))
        self.data = float(typed) if "." in typed else int(typed)


class SecretField(StringField):
    """Readable while it is typed, and never sent back."""

    def _value(self) -> str:
        return ""


class OptionsForm(SettingsForm):
    title: ClassVar[str]
    introduction: ClassVar[str]

    def values(self) -> dict[str, object]:
        """None goes back to the default."""
        return {
            key: None if self[name].data is None else self.checked(name, self[name].data)
            for name, key in self.keys.items()
        }


class GameForm(OptionsForm):
    title = lazy_gettext("Language and house rules")
    introduction = lazy_gettext("A change holds for new posts. Past rolls stay as they are.")
    keys = {  # noqa: RUF012
        "language": "language",
        "tie_succeeds": "house_rules.tie_succeeds",
        "first_aid_revives": "house_rules.first_aid_revives",
    }

    language = RadioField(
        lazy_gettext("Language of the bot's replies"),
        choices=[SelectChoice(Language.FR, "Français"), SelectChoice(Language.EN, "English")],
    )
    tie_succeeds = BooleanField(lazy_gettext("A die equal to the threshold succeeds"))
    first_aid_revives = BooleanField(lazy_gettext("First aid heals a character at 0 HP"))


class PaceForm(OptionsForm):
    title = lazy_gettext("Pace")
    introduction = lazy_gettext(
        "Times are in seconds. A hosted board may ban a bot that asks too often."
    )
    keys = {  # noqa: RUF012
        "poll_seconds": "forum.poll_seconds",
        "quiet_poll_seconds": "forum.quiet_poll_seconds",
        "request_gap_seconds": "forum.request_gap_seconds",
        "resend_after_seconds": "forum.resend_after_seconds",
        "max_reply_bytes": "forum.max_reply_bytes",
    }

    poll_seconds = SecondsField(
        lazy_gettext("Between two visits during a scene"),
        1,
        description=lazy_gettext("For half an hour after a post in a watched section. Usually 15."),
    )
    quiet_poll_seconds = SecondsField(
        lazy_gettext("Between two visits when all is quiet"),
        1,
        description=lazy_gettext("Usually 90."),
    )
    request_gap_seconds = SecondsField(
        lazy_gettext("Between two pages of one visit"), 0, description=lazy_gettext("Usually 1.")
    )
    resend_after_seconds = SecondsField(
        lazy_gettext("Before a lost reply is sent again"),
        0,
        description=lazy_gettext("Usually 120. With less, a slow board may show a reply twice."),
    )
    max_reply_bytes = WholeNumberField(
        lazy_gettext("Longest reply, in bytes"),
        [Optional(), NumberRange(min=500)],
        description=lazy_gettext("Leave it empty unless the board refuses long replies."),
    )


class ThemeForm(OptionsForm):
    title = lazy_gettext("Board theme")
    introduction = lazy_gettext(
        "On a rewritten theme, the test post fills in these CSS selectors by itself. "
        "Left empty, the known themes are tried."
    )
    keys = {  # noqa: RUF012
        name: f"theme.{name}" for name in ("author", "body", "signature", "entities_escape")
    }

    author = StringField(lazy_gettext("Author of a post"), [Length(max=500)], render_kw=VERBATIM)
    body = StringField(lazy_gettext("Body of a post"), [Length(max=500)], render_kw=VERBATIM)
    signature = StringField(lazy_gettext("Signature"), [Length(max=500)], render_kw=VERBATIM)
    entities_escape = BooleanField(
        lazy_gettext("Write special characters as HTML entities"),
        description=lazy_gettext("Untick this if the bot's replies show codes in place of signs."),
    )


class WebhookForm(OptionsForm):
    title = lazy_gettext("Private messages and Discord")
    introduction = lazy_gettext(
        "When something needs you, the bot can say so once in a Discord channel. In the channel's "
        "settings, open Integrations, create a webhook and copy its address."
    )
    keys = {"private_messages": "alerts.private_messages", "webhook": "alerts.webhook_url"}  # noqa: RUF012

    private_messages = BooleanField(
        lazy_gettext("Send me private messages on the board"),
        description=lazy_gettext("Secret results, and what waits for you unless Discord is told."),
    )
    webhook = SecretField(
        lazy_gettext("Address of the webhook"),
        [Length(max=500)],
        description=lazy_gettext("It is never shown again. Left empty, the saved one is kept."),
        render_kw=VERBATIM | {"inputmode": "url"},
    )
    turn_off = BooleanField(lazy_gettext("Forget the saved address, and send no more alerts"))

    def values(self) -> dict[str, object]:
        messages: dict[str, object] = {self.keys["private_messages"]: self.private_messages.data}
        if "turn_off" in self and self.turn_off.data:
            return messages | {self.keys["webhook"]: ""}
        return super().values() if (self.webhook.data or "").strip() else messages


class PublicForm(OptionsForm):
    title = lazy_gettext("Pages for players")
    introduction = lazy_gettext(
        "Anyone who has the address can then read the players' sheets and the roll log, with no "
        "password. Secret rolls, NPC sheets and your notes stay hidden."
    )
    keys = {"public_pages": "admin.public_pages"}  # noqa: RUF012

    public_pages = BooleanField(lazy_gettext("Open the pages for players"))


FORMS: dict[str, type[OptionsForm]] = {
    "game": GameForm,
    "pace": PaceForm,
    "theme": ThemeForm,
    "webhook": WebhookForm,
    "players": PublicForm,
}


def show(subject: str) -> ResponseReturnValue:
    form = FORMS[subject](context.campaign().config)
    if isinstance(form, WebhookForm) and not form.config.webhook_url:
        del form.turn_off

    def save() -> Response:
        with settings.changing() as config:
            settings.save(form.changes_to(config, form.values()))
        forget_other_addresses(replace(context.campaign(), config=settings.current()))
        return finish(saved())

    return attempt(form, save) or render_template("settings/options.html", form=form)


class ChangePasswordForm(NewPasswordForm):
    present = PasswordField(
        lazy_gettext("Present password"),
        [InputRequired()],
        render_kw={"autocomplete": "current-password"},
    )


def change_password() -> ResponseReturnValue:
    form = ChangePasswordForm()

    def change() -> Response:
        require_password(form.present)
        credentials.set_password(context.service().home, form.password.data or "")
        guard.log_in()
        message = gettext("The password has been changed, and every other browser logged out.")
        return finish(Done(message, url_for(".index")))

    return attempt(form, change) or render_template("settings/password.html", form=form)
