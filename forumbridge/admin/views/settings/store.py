"""Where the settings are kept: in a draft until set-up has all that ``config.toml`` needs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any

from filelock import FileLock
from flask import g

from forumbridge.admin.web import context
from forumbridge.config import Config, ForumConfig, update_config
from forumbridge.config.keys import REQUIRED_KEYS
from forumbridge.config.settings import checked_value
from forumbridge.errors import ConfigError
from forumbridge.home import Home
from forumbridge.message import ReplyStyle
from forumbridge.text_files import write_private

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
    """Gives the settings as they now are; no other request changes them until the block ends."""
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
