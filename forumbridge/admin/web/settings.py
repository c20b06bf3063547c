"""Changing the settings from a form. They stay in a draft until set-up has all that is needed."""

import hmac
import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock
from flask import current_app, g, request, url_for
from flask_babel import gettext, lazy_gettext
from wtforms import HiddenField

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal
from forumbridge.admin.web.translation import say
from forumbridge.config import (
    KEYS,
    REQUIRED_KEYS,
    Config,
    ForumConfig,
    checked_value,
    update_config,
)
from forumbridge.errors import ConfigError
from forumbridge.file_system import write_private
from forumbridge.forum.board import Board
from forumbridge.forum.engines import open_board
from forumbridge.home import Home
from forumbridge.message import ReplyStyle
from forumbridge.worker.connection import board_settings

_UNSET: dict[str, Any] = {"engine": "", "url": "", "username": "", "sections": (), "gm_ids": ()}


def draft_file(home: Home) -> Path:
    """It holds keys of ``[forum]``, and stays until the GM has finished set-up."""
    return home.path / "setup.json"


def is_setting_up() -> bool:
    home = context.service().home
    return draft_file(home).exists() or not home.config_file.exists()


def finish_setting_up() -> None:
    draft_file(context.service().home).unlink(missing_ok=True)


def current() -> Config:
    """During set-up, what has not been given yet is empty."""
    if config := context.config():
        return config
    drafted = {key.removeprefix("forum."): value for key, value in _draft().items()}
    return Config(ForumConfig(**(_UNSET | drafted)))


def value_of(config: Config, key: str) -> Any:
    return attrgetter(key.removeprefix("alerts.").removeprefix("admin."))(config)


@contextmanager
def changing() -> Iterator[Config]:
    """Yield the settings as they now are. No other request changes them until the block ends."""
    with FileLock(context.service().home.path / "settings.lock"):
        g.pop("config", None)
        yield current()
        g.pop("config", None)
    context.service().schedule.wake()


def save(changes: Mapping[str, object]) -> None:
    """Call it inside ``changing``."""
    home = context.service().home
    if home.config_file.exists():
        update_config(home, changes)
        return
    draft = {key: value for key, value in {**_draft(), **changes}.items() if value != ()}
    write_private(draft_file(home), json.dumps(draft))
    if all(key in draft for key in REQUIRED_KEYS):
        update_config(home, draft | {"replies.style": ReplyStyle.COMPACT.value})


def _draft() -> dict[str, Any]:
    try:
        kept = json.loads(draft_file(context.service().home).read_bytes())
        return {key: checked_value(key, value) for key, value in kept.items()}
    except (FileNotFoundError, ValueError, ConfigError):
        # A damaged draft costs three short steps.
        return {}


class SettingsForm(AdminForm):
    # The dotted key behind each field.
    keys: ClassVar[Mapping[str, str]] = {}

    version = HiddenField()

    def __init__(self, config: Config) -> None:
        shown = {name: value_of(config, key) for name, key in self.keys.items()}
        super().__init__(data=shown | {"version": self._version(config)})
        self.config = config
        self.is_stale = False

    def checked(self, name: str, value: object) -> Any:
        """Return the value as the configuration takes it, or refuse beside that field."""
        kind = KEYS[self.keys[name]]
        clean = kind.read(value)
        if clean is None:
            raise Refusal(gettext("This must be %(expected)s.", expected=say(kind.expected)), name)
        return clean

    def changes_to(self, config: Config, values: Mapping[str, object]) -> dict[str, object]:
        """Return the keys that differ. A stale form is refused, unless it changes nothing."""
        changes = {k: value for k, value in values.items() if value != value_of(config, k)}
        if changes:
            self.require_fresh(config)
        return changes

    def require_fresh(self, config: Config) -> None:
        self.is_stale = self.version.data != self._version(config)
        if self.is_stale:
            raise Refusal(
                gettext(
                    "These settings have changed since you opened this page. Nothing was saved."
                )
            )

    def replaced_values(self, config: Config) -> list[object]:
        return [value_of(config, key) for key in self.keys.values()]

    def _version(self, config: Config) -> str:
        # Keyed, since some of the values are secret.
        values = repr(self.replaced_values(config)).encode()
        return hmac.digest(current_app.config["SECRET_KEY"].encode(), values, "sha256").hex()[:16]


STEPS = {
    "board": lazy_gettext("Board"),
    "sections": lazy_gettext("Sections"),
    "accounts": lazy_gettext("Accounts"),
    "sheets": lazy_gettext("Sheets"),
    "checkup": lazy_gettext("Test"),
}


def saved(next_step: str | None = None) -> Done:
    if request.blueprint == "setup":
        return Done("", url_for(f"setup.{next_step}"))
    return Done(
        gettext("Saved. The bot uses these settings from now on."), url_for("settings.index")
    )


def live_board(config: Config) -> closing[Board]:
    if not config.forum.url:
        raise context.NotSetUp
    return closing(open_board(config.forum.engine, board_settings(context.service().home, config)))


def set_up_or(destination: str) -> str:
    return url_for("setup.sheets") if is_setting_up() else destination
