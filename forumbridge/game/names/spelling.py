"""What a name may hold, and its plurals and numbers."""

import re

from forumbridge.folding import WORD_END, fold, key_of
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_NAME_LENGTH, check_length
from forumbridge.phrases import quoted

SEPARATORS = "|;,:"
COUNT = re.compile(rf" ?[x*] ?([0-9]+){WORD_END}")
# After a keyword, this is the board's own dice, as in [roll ="d20"], and no tag.
BBCODE_VALUE = r"=(?:(?![^\W\d_])|d[0-9])"
EVERYONE = frozenset(
    [
        "tous",
        "toutes",
        "tout le monde",
        "groupe",
        "tout le groupe",
        "equipe",
        "pjs",
        "tous les pj",
        "tous les joueurs",
        "everyone",
        "everybody",
        "party",
    ]
)
# What may stand before a name and say nothing: an article, or the sign of a mention.
ARTICLE = re.compile(rf"(?:les?|la|une?|the){WORD_END} ?|l' ?|@ ?")
SMALL_WORDS = frozenset(
    ("le", "la", "les", "l", "un", "une", "de", "du", "des", "d", "au", "aux", "a", "et", "en")
) | {"the", "an", "of", "and"}
_FORBIDDEN = re.compile(rf'[\[\]"{SEPARATORS}]')


def check_spelling(name: str, field: str) -> None:
    check_length(name, MAX_NAME_LENGTH, field)
    folded = fold(name)
    if not any(letter.isalpha() for letter in folded):
        raise refusal("A name has at least one letter.").about(field)
    if re.match(BBCODE_VALUE, folded):
        raise refusal(
            "{name} would be misread in a tag. Take out the = sign that starts it.",
            name=quoted(name),
        ).about(field)
    counted = any(match.end() == len(folded) for match in re.finditer(" " + COUNT.pattern, folded))
    if _FORBIDDEN.search(folded) or counted:
        raise refusal(
            "{name} would be misread in a tag. A name holds no bracket, no quote, none of | ; , : "
            "and does not end in “x2”.",
            name=quoted(name),
        ).about(field)


def words_of(name: str) -> set[str]:
    """Return the keys of each word of a name, and of each run of words.

    A number stays with them.
    """
    words = re.sub(r"\b([ld])'", r"\1' ", fold(name)).split()
    number = [words.pop()] if words and words[-1].isdigit() else []
    ends = [
        at
        for at, word in enumerate(words)
        if word.rstrip("'") not in SMALL_WORDS and len(word) > 1 and word[0].isalpha()
    ]
    runs = (words[first : last + 1] for first in ends for last in ends if first <= last)
    # "Grakk" of Grakk'tor, and "R5" of R5-K9.
    heads = (re.match(r"(\w{2,})['-]\w", word) for word in words)
    parts = [*runs, *([head[1]] for head in heads if head)]
    return {key_of(" ".join(part + number)) for part in parts}


_JOINER = re.compile(r" (?=(?:de|du|des|à|au|aux|en|of) |d['’])", re.IGNORECASE)
_ENDINGS = tuple(
    (re.compile(plural + r"\b"), singular)
    for plural, singular in (
        (r"(?<=eau)x", ""),
        (r"(?<=\w\w)aux", "al"),
        (r"(?<=\w\w[^\Ws])(?<!oi)s", ""),
    )
)


def singular(name: str) -> str:
    """Undo regular plurals: all of "Gardes impériaux", but the head of "Chasseurs de primes"."""
    head = _JOINER.split(name, maxsplit=1)[0]
    tail = name.removeprefix(head)
    for plural, ending in _ENDINGS:
        head = plural.sub(ending, head)
    return head + tail


def numbered(name: str, count: int | None) -> list[str]:
    return [name] if count is None else [f"{name} {number}" for number in range(1, count + 1)]
