"""Text reduced to what matters: no case, no accents, one kind of space, dash and quote."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

DOUBLE_QUOTES = '"«»“”„‟″‹›＂'
APOSTROPHES = "'’‘‚‛ʼʹ′´`＇"
_SAME = {
    **dict.fromkeys(DOUBLE_QUOTES, '"'),
    **dict.fromkeys(APOSTROPHES, "'"),
    "−": "-",
    "×": "x",
    "¦": "|",
    "œ": "oe",
    "æ": "ae",
}
_INVISIBLE = {"Mn", "Me", "Cf", "Cc", "Cs"}

WORD_END = r"(?![^\W_])"
ATOM = re.compile(r"[^\W\d_]+|\d+|\S")
"""A run of letters, a run of digits, or one other sign."""


@lru_cache(maxsize=4096)
def fold_character(character: str) -> str:
    if character.isspace():
        return " "
    if character in _SAME:
        return _SAME[character]
    if unicodedata.category(character) == "Pd":
        return "-"
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(
        _SAME.get(part, part) for part in parts if unicodedata.category(part) not in _INVISIBLE
    )


def fold(text: str) -> str:
    return " ".join("".join(map(fold_character, text)).split())


def key_of(text: str) -> str:
    """Equal for all the ways to type one name."""
    return " ".join(ATOM.findall(fold(text)))


def tidy(text: str) -> str:
    """As typed, on one line and with nothing that cannot be stored or shown."""
    kept = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def nearest(typed: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Only ever offered, never acted on."""
    by_fold = {fold(candidate): candidate for candidate in candidates}
    found = get_close_matches(fold(typed), by_fold, n=1, cutoff=cutoff)
    return by_fold[found[0]] if found else None
