"""Every configuration key, with the values that it takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import soupsieve

from forumbridge.forum.engines import ENGINES
from forumbridge.forum.markup.frames import is_a_frame
from forumbridge.language import Language, Text
from forumbridge.message import ReplyStyle

LARGEST_ID = 2**53
LONGEST_NOTE = 2000


@dataclass(frozen=True)
class Kind:
    # Returns the clean value, or None if the value is not of this kind.
    read: Callable[[Any], object]
    expected: Text


def _is_whole(value: object, least: int) -> bool:
    return type(value) is int and least <= value <= LARGEST_ID


def _whole(least: int) -> Kind:
    return Kind(
        lambda value: value if _is_whole(value, least) else None,
        Text(
            f"un nombre entier d'au moins {least}, sans guillemets",
            f"a whole number of at least {least}, without quotes",
        ),
    )


def _seconds(least: float) -> Kind:
    def read(value: Any) -> float | None:
        is_number = type(value) in (int, float) and math.isfinite(value)
        return value if is_number and least <= value <= 86_400 else None

    return Kind(
        read,
        Text(
            f"un nombre de secondes entre {least} et 86400, sans guillemets",
            f"a number of seconds from {least} to 86400, without quotes",
        ),
    )


def _ids(least_count: int) -> Kind:
    def read(value: object) -> tuple[int, ...] | None:
        if not isinstance(value, list | tuple) or len(value) < least_count:
            return None
        return tuple(dict.fromkeys(value)) if all(_is_whole(i, 1) for i in value) else None

    return Kind(read, Text("une liste de numéros, comme [3, 7]", "a list of ids, such as [3, 7]"))


def _text(read: Callable[[str], object], expected: Text) -> Kind:
    return Kind(lambda value: read(value.strip()) if isinstance(value, str) else None, expected)


def _choice(*choices: str) -> Kind:
    by_name = {str(choice): choice for choice in choices}
    listed = ", ".join(f'"{name}"' for name in by_name)
    return _text(
        lambda text: by_name.get(text.lower()), Text(f"un choix parmi {listed}", f"one of {listed}")
    )


def web_address(text: str) -> str | None:
    """``text`` if it is an HTTP or HTTPS address with a host and no password in it."""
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


_FIELDS = Kind(
    _fields,
    Text(
        "une table qui donne à chaque valeur le numéro d'un champ différent, comme hp = 7",
        "a table that gives each value the id of a different field, such as hp = 7",
    ),
)
_NOTE = _text(
    lambda text: text if len(text) <= LONGEST_NOTE else None,
    Text(
        f"un texte d'au plus {LONGEST_NOTE} caractères",
        f"a text of at most {LONGEST_NOTE} characters",
    ),
)
_FRAME = _text(
    _frame,
    Text(
        "un BBCode d'au plus 2 000 caractères, qui contient une fois {reply} et referme ses "
        "citations et ses blocs de code",
        "BBCode of at most 2,000 characters, which holds {reply} once and closes its quotes and "
        "code blocks",
    ),
)
_FLAG = Kind(
    lambda value: value if isinstance(value, bool) else None,
    Text("true ou false, sans guillemets", "true or false, without quotes"),
)
_ADDRESS = Text("une adresse qui commence par https://", "an address that starts with https://")
_SELECTOR = _text(_selector, Text('un sélecteur CSS, comme ".nom"', 'a CSS selector, like ".name"'))

KEYS: dict[str, Kind] = {
    "language": _choice(*Language),
    "forum.engine": _choice(*ENGINES),
    "forum.url": _text(lambda text: web_address(text.rstrip("/")), _ADDRESS),
    "forum.username": _text(
        lambda text: text or None, Text("un nom entre guillemets", "a name in quotes")
    ),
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
    "replies.frame": _FRAME,
    "theme.author": _SELECTOR,
    "theme.body": _SELECTOR,
    "theme.signature": _SELECTOR,
    "theme.entities_escape": _FLAG,
    "alerts.webhook_url": _text(lambda text: text and web_address(text), _ADDRESS),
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
