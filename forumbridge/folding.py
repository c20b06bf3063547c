"""Text reduced to what matters: no case, no accents, one kind of space, dash and quote."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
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
    "\ufffd": "?",
}
_INVISIBLE = {"Mn", "Me", "Cf", "Cc", "Cs"}
_HARMFUL = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"  # controls, other than spaces
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # marks that reorder the text around them
    r"\ud800-\udfff\ufffe\uffff]"  # what no file may hold
)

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
    """Return a key that is the same for all the ways to type one name."""
    return " ".join(ATOM.findall(fold(text)))


def harmless(text: str) -> str:
    """Drop whatever would upset a page, a terminal or a file. A lost letter becomes "?"."""
    return _HARMFUL.sub("", text).replace("\ufffd", "?")


def tidy(text: str) -> str:
    """Put typed text on one line and make it harmless.

    Every tag, form and file comes in this way.
    """
    return " ".join(unicodedata.normalize("NFC", harmless(text)).split())


def near_miss(typed: str, candidates: Iterable[str]) -> str | None:
    """Return the one that ``typed`` is a slip or an abbreviation of, and no mere lookalike."""
    word, by_fold = fold(typed), {fold(candidate): candidate for candidate in candidates}
    for other in get_close_matches(word, by_fold, n=5, cutoff=0.6):
        is_close = SequenceMatcher(None, other, word).ratio() >= 0.8
        if is_close or _one_slip_apart(word, other) or (len(word) > 3 and other.startswith(word)):
            return by_fold[other]
    return None


def _one_slip_apart(one: str, other: str) -> bool:
    """Tell whether two words differ by one wrong letter or one swap: much, for a short word."""
    if len(one) != len(other) or len(one) < 3:
        return False
    wrong = [at for at in range(len(one)) if one[at] != other[at]]
    is_swap = len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(one) == sorted(other)
    return is_swap or (len(wrong) == 1 and wrong[0] > 0)


MUTED = "\u2063"
"""Invisible. It follows the ``[`` of a bracket that is struck out or is a link's label."""
