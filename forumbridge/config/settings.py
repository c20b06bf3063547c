"""The configuration as checked values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from forumbridge.config.keys import KEYS, REQUIRED_KEYS
from forumbridge.errors import ConfigError
from forumbridge.forum.board import Theme
from forumbridge.home import PASSWORD_VARIABLE
from forumbridge.language import Language, Text
from forumbridge.message import ReplyStyle
from rules.house import HouseRules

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
    """What the bot keeps up to date on the board. All of it is off until the GM turns it on."""

    sheets_topic: int | None = None
    # From a figure of the sheets to the id of its field.
    profile: Mapping[str, int] = field(default_factory=dict, hash=False)
    rpg_sheet: Mapping[str, int] = field(default_factory=dict, hash=False)
    # For players with several characters, the id of the one to show.
    profile_characters: tuple[int, ...] = ()
    tidy_refusals: bool = False
    private_word: bool = False
    # Empty for the usual words.
    private_note: str = ""


@dataclass(frozen=True)
class RepliesConfig:
    style: ReplyStyle = ReplyStyle.DETAILED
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
    public_pages: bool = False
    sync: SyncConfig = field(default_factory=SyncConfig)
    replies: RepliesConfig = field(default_factory=RepliesConfig)


def parse_config(document: Mapping[str, Any]) -> Config:
    values = {key: checked_value(key, value) for key, value in _dotted(document)}
    for key in REQUIRED_KEYS:
        if key not in values:
            expected = KEYS[key].expected
            text = Text(
                f"Il manque la clé {key} : donnez-lui {expected.fr}.",
                f"The key {key} is missing: give it {expected.en}.",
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
    """The clean value for one dotted key. The error never repeats the value: it may be secret."""
    if key not in KEYS:
        raise ConfigError(_unknown_key(key), key)
    kind = KEYS[key]
    clean = kind.read(value)
    if clean is None:
        text = Text(f"{key} doit être {kind.expected.fr}.", f"{key} must be {kind.expected.en}.")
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
        return Text(
            "Le mot de passe ne va pas dans ce fichier. Retirez cette ligne, puis saisissez-le "
            f"dans la page d'administration ou définissez {PASSWORD_VARIABLE}.",
            "The password does not belong in this file. Remove that line, then enter it on the "
            f"admin page or set {PASSWORD_VARIABLE}.",
        )
    misplaced = [known for known in KEYS if known.rpartition(".")[2] == name]
    nearest = (misplaced or get_close_matches(key.lower(), KEYS, n=1, cutoff=0))[0]
    table, _, name = nearest.rpartition(".")
    return Text(
        f"Clé inconnue : {key}. Vouliez-vous dire {name}, "
        + (f"sous [{table}] ?" if table else "en tête du fichier ?"),
        f"Unknown key: {key}. Did you mean {name}, "
        + (f"under [{table}]?" if table else "at the top of the file?"),
    )
