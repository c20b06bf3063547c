"""The settings of ``config.toml``: every key, its value once checked, and changing the file."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import soupsieve
import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from forumbridge.errors import ConfigError
from forumbridge.file_system import decode_text, write_private
from forumbridge.forum.board import Theme
from forumbridge.forum.engines import ENGINES
from forumbridge.forum.markup.render import is_a_frame
from forumbridge.home import PASSWORD_VARIABLE, Home
from forumbridge.language import Language, Text
from forumbridge.message import Accent, ReplyStyle
from forumbridge.phrases import phrase
from rules.house import HouseRules

LARGEST_ID = 2**53
LONGEST_NOTE = 2000


@dataclass(frozen=True)
class ValueKind:
    # Returns the clean value, or None if the value is not of this kind.
    read: Callable[[Any], object]
    expected: Text


def _is_whole(value: object, least: int) -> bool:
    return type(value) is int and least <= value <= LARGEST_ID


def _whole(least: int) -> ValueKind:
    return ValueKind(
        lambda value: value if _is_whole(value, least) else None,
        phrase("a whole number of at least {least}, without quotes", least=str(least)),
    )


def _seconds(least: float) -> ValueKind:
    def read(value: Any) -> float | None:
        is_number = type(value) in (int, float) and math.isfinite(value)
        return value if is_number and least <= value <= 86_400 else None

    return ValueKind(
        read, phrase("a number of seconds from {least} to 86400, without quotes", least=str(least))
    )


def _ids(least_count: int) -> ValueKind:
    def read(value: object) -> tuple[int, ...] | None:
        if not isinstance(value, list | tuple) or len(value) < least_count:
            return None
        return tuple(dict.fromkeys(value)) if all(_is_whole(i, 1) for i in value) else None

    return ValueKind(read, phrase("a list of ids, such as [3, 7]"))


def _text(read: Callable[[str], object], expected: Text) -> ValueKind:
    return ValueKind(
        lambda value: read(value.strip()) if isinstance(value, str) else None, expected
    )


def _choice(*choices: str) -> ValueKind:
    by_name = {str(choice): choice for choice in choices}
    listed = ", ".join(f'"{name}"' for name in by_name)
    return _text(lambda text: by_name.get(text.lower()), phrase("one of {listed}", listed=listed))


def web_address(text: str) -> str | None:
    """Return ``text`` if it is an HTTP or HTTPS address with a host and no password in it."""
    try:
        parts = urlsplit(text)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return text if sound and "@" not in parts.netloc and len(text.split()) == 1 else None


def _frame(text: str) -> str | None:
    if not text:
        return text

    return text if is_a_frame(text) else None


def _selector(text: str) -> str | None:
    if not text:
        return text

    try:
        soupsieve.compile(text)
    except (soupsieve.SelectorSyntaxError, NotImplementedError):
        return None
    return text


def _fields(value: object) -> dict[str, int] | None:
    """Forumactif's own fields have negative ids."""
    if not isinstance(value, dict) or not all(type(id_) is int and id_ for id_ in value.values()):
        return None
    return dict(value) if len(set(value.values())) == len(value) else None


_FIELDS = ValueKind(
    _fields, phrase("a table that gives each value the id of a different field, such as hp = 7")
)
_NOTE = _text(
    lambda text: text if len(text) <= LONGEST_NOTE else None,
    phrase("a text of at most {longest_note} characters", longest_note=LONGEST_NOTE),
)
_FRAME = _text(
    _frame,
    phrase(
        "BBCode of at most 2,000 characters, which holds {reply} once and closes its quotes and "
        "code blocks"
    ),
)
_FLAG = ValueKind(
    lambda value: value if isinstance(value, bool) else None,
    phrase("true or false, without quotes"),
)
_ADDRESS = phrase("an address that starts with https://")
_SELECTOR = _text(_selector, phrase('a CSS selector, like ".name"'))

KEYS: dict[str, ValueKind] = {
    "language": _choice(*Language),
    "forum.engine": _choice(*ENGINES),
    "forum.url": _text(lambda text: web_address(text.rstrip("/")), _ADDRESS),
    "forum.username": _text(lambda text: text or None, phrase("a name in quotes")),
    "forum.sections": _ids(1),
    "forum.gm_ids": _ids(1),
    "forum.npc_ids": _ids(0),
    "forum.start_after_post": _whole(0),
    "forum.poll_seconds": _seconds(1),
    "forum.quiet_poll_seconds": _seconds(1),
    "forum.request_gap_seconds": _seconds(0),
    "forum.resend_after_seconds": _seconds(0),
    "forum.max_reply_bytes": _whole(500),
    "forum.allow_plain_http": _FLAG,
    "house_rules.tie_succeeds": _FLAG,
    "house_rules.first_aid_revives": _FLAG,
    "replies.style": _choice(*ReplyStyle),
    "replies.accent": _choice(*Accent),
    "replies.frame": _FRAME,
    "theme.author": _SELECTOR,
    "theme.body": _SELECTOR,
    "theme.signature": _SELECTOR,
    "theme.entities_escape": _FLAG,
    "alerts.webhook_url": _text(lambda text: text and web_address(text), _ADDRESS),
    "alerts.private_messages": _FLAG,
    "admin.public_pages": _FLAG,
    "sync.sheets_topic": _whole(1),
    "sync.profile": _FIELDS,
    "sync.rpg_sheet": _FIELDS,
    "sync.profile_characters": _ids(0),
    "sync.tidy_refusals": _FLAG,
    "sync.private_word": _FLAG,
    "sync.private_note": _NOTE,
}
REQUIRED_KEYS = ("forum.engine", "forum.url", "forum.username", "forum.sections", "forum.gm_ids")

_TABLES = {key.partition(".")[0] for key in KEYS if "." in key}


@dataclass(frozen=True)
class ForumConfig:
    engine: str
    url: str
    username: str
    sections: tuple[int, ...]
    gm_ids: tuple[int, ...]
    npc_ids: tuple[int, ...] = ()
    start_after_post: int | None = None
    poll_seconds: float = 15
    quiet_poll_seconds: float = 90
    request_gap_seconds: float = 1.0
    resend_after_seconds: float = 120
    max_reply_bytes: int | None = None
    allow_plain_http: bool = False

    @property
    def trusted_ids(self) -> tuple[int, ...]:
        return self.gm_ids + self.npc_ids


@dataclass(frozen=True)
class SyncConfig:
    """What the bot keeps up to date on the board. Only refusals are tidied by default."""

    sheets_topic: int | None = None
    # From a figure of the sheets to the id of its field.
    profile: Mapping[str, int] = field(default_factory=dict, hash=False)
    rpg_sheet: Mapping[str, int] = field(default_factory=dict, hash=False)
    # For players with several characters, the id of the one to show.
    profile_characters: tuple[int, ...] = ()
    tidy_refusals: bool = True
    private_word: bool = False
    # Empty for the usual words.
    private_note: str = ""


@dataclass(frozen=True)
class RepliesConfig:
    style: ReplyStyle = ReplyStyle.COMPACT
    accent: Accent = Accent.BLUE
    # The GM's own BBCode, with ``{reply}`` in it. Empty for none.
    frame: str = ""


@dataclass(frozen=True)
class Config:
    forum: ForumConfig
    language: Language = Language.FR
    house_rules: HouseRules = field(default_factory=HouseRules)
    theme: Theme = field(default_factory=Theme)
    # Whoever has this address can post to the channel, so it is kept out of logs.
    webhook_url: str = field(default="", repr=False)
    private_messages: bool = True
    public_pages: bool = False
    sync: SyncConfig = field(default_factory=SyncConfig)
    replies: RepliesConfig = field(default_factory=RepliesConfig)


def parse_config(document: Mapping[str, Any]) -> Config:
    values = {key: checked_value(key, value) for key, value in _dotted(document)}
    for key in REQUIRED_KEYS:
        if key not in values:
            expected = KEYS[key].expected
            text = phrase(
                "The key {key} is missing: give it {expected}.", key=key, expected=expected
            )
            raise ConfigError(text, key)

    def table(name: str) -> dict[str, Any]:
        prefix = f"{name}."
        return {key[len(prefix) :]: v for key, v in values.items() if key.startswith(prefix)}

    return Config(
        forum=ForumConfig(**table("forum")),
        language=values.get("language", Language.FR),
        house_rules=HouseRules(**table("house_rules")),
        theme=Theme(**table("theme")),
        sync=SyncConfig(**table("sync")),
        replies=RepliesConfig(**table("replies")),
        **table("alerts"),
        **table("admin"),
    )


def checked_value(key: str, value: object) -> Any:
    """Return the clean value for one dotted key.

    The error never repeats the value: it may be secret.
    """
    if key not in KEYS:
        raise ConfigError(_unknown_key(key), key)
    kind = KEYS[key]
    clean = kind.read(value)
    if clean is None:
        text = phrase("{key} must be {expected}.", key=key, expected=kind.expected)
        raise ConfigError(text, key)
    return clean


def _dotted(document: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in document.items():
        if isinstance(value, Mapping) and (value or name in _TABLES):
            yield from ((f"{name}.{key}", inner) for key, inner in value.items())
        else:
            yield name, value


def _unknown_key(key: str) -> Text:
    name = key.rpartition(".")[2].lower()
    if name == "password":
        return phrase(
            "The password does not belong in this file. Remove that line, then enter it on the "
            "admin page or set {password_variable}.",
            password_variable=PASSWORD_VARIABLE,
        )
    misplaced = [known for known in KEYS if known.rpartition(".")[2] == name]
    nearest = (misplaced or get_close_matches(key.lower(), KEYS, n=1, cutoff=0))[0]
    table, _, name = nearest.rpartition(".")
    place = phrase("under [{table}]", table=table) if table else phrase("at the top of the file")
    return phrase(
        "Unknown key: {key}. Did you mean {name}, {place}?", key=key, name=name, place=place
    )


def load_config(home: Home) -> Config:
    if not home.config_file.exists():
        raise ConfigError(
            phrase(
                "There is no configuration at {config_file}. Run 'forumbridge serve' and follow "
                "the link that it prints, or name the right folder with --home.",
                config_file=str(home.config_file),
            )
        )
    try:
        return _config_in(home.config_file.read_bytes())
    except ConfigError as error:
        where = phrase("{config_file}:", config_file=str(home.config_file))
        raise ConfigError(where + error.text, error.key) from None


def update_config(home: Home, changes: Mapping[str, object]) -> Config:
    """Set these dotted keys; None removes one. Nothing is written unless the whole is valid."""
    document = _document(home.config_file.read_bytes() if home.config_file.exists() else b"")
    for key, value in changes.items():
        table_name, _, name = key.rpartition(".")
        table: Any = document.setdefault(table_name, tomlkit.table()) if table_name else document
        if value is None:
            table.pop(name, None)
        else:
            table[name] = list(value) if isinstance(value, tuple) else value
    config = parse_config(document.unwrap())
    write_private(home.config_file, tomlkit.dumps(document))
    return config


def without_secrets(home: Home) -> str:
    """Return the settings for a backup. Comments are left out, since one may hold a secret too."""
    settings = _document(home.config_file.read_bytes()).unwrap()
    parse_config(settings)
    settings.get("alerts", {}).pop("webhook_url", None)
    return tomlkit.dumps(settings)


@lru_cache(maxsize=1)
def _config_in(file: bytes) -> Config:
    """Each round and each page read the file again, and it is nearly always the same."""
    return parse_config(_document(file).unwrap())


def _document(file: bytes) -> tomlkit.TOMLDocument:
    text = unicodedata.normalize("NFC", decode_text(file))
    try:
        return tomlkit.parse(re.sub(r"\r\n?", "\n", text))
    except ParseError as error:
        raise ConfigError(
            phrase(
                'Line {line} cannot be read (column {col}). Write key = "value", once for each '
                "key, with straight quotes and plain spaces.",
                line=str(error.line),
                col=str(error.col + 1),
            )
        ) from None
    except TOMLKitError as error:
        raise ConfigError(
            phrase("A key is given twice ({error}). Keep only one.", error=str(error))
        ) from None
