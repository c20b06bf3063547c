"""Attributes and skills in a presentation, however its lines are decorated.

A number is read only beside a name of the rulebook, and never out of a sentence. The lines whose
numbers were not all read are returned, so that nothing is dropped in silence.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from forumbridge.folding import fold, tidy
from rules.rulebook import Rulebook

_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqrstuvwyz")
_LONGEST_READ = 1_000
_WORD = re.compile(r"[^\W\d_]+")
_LIST_NUMBER = re.compile(r"^\W*[0-9]{1,2}[.)] (?=\W*[^\W\d_])")
# A minus counts where it touches the digits alone: "Dex - 2" and "Dex---2" are decoration.
_NUMBER = re.compile(
    r"(?P<value>(?:(?<![^ :=(\[])-)?[0-9]+(?:[.,'][0-9]+)*)"
    r"(?: ?(?:/|sur|out of) ?[0-9]+)?(?: ?(?:points?|pts?|rangs?|ranks?)\b)?"
)
_ASIDE = re.compile(r"\([^()]*\)")
_LEAD_IN = frozenset(("rang", "rank", "niveau", "niv", "level", "lvl", "en", "in"))
_LABEL_STARTS = re.compile(r"[^\w '-]| - ")
# What makes a number part of something else: "3 ans", "1m80", "50 %", "5 + 3".
_RUNS_ON = re.compile(r" ?(?:[^\W_]|%)|'")


@dataclass(frozen=True)
class Found:
    key: str
    value: int
    line: str


@dataclass(frozen=True)
class PresentationRead:
    found: tuple[Found, ...]
    unread: tuple[str, ...]  # lines with a number


def folded(text: str) -> str:
    return fold(text).translate(_SMALL_CAPITALS)


def _letters(text: str) -> str:
    """Reduce a label to its letters, with no spaces or plurals, so that "D E X" is Dex."""
    return "".join(word for word in _WORD.findall(text) if word not in _LEAD_IN).replace("s", "")


@lru_cache(maxsize=8)
def _keys(rulebook: Rulebook) -> dict[str, str]:
    abilities = rulebook.abilities.items()
    keys = {_letters(fold(word)): key for key, each in abilities for word in each.spellings}
    return {letters: key for letters, key in keys.items() if letters}


def _named(label: str, rulebook: Rulebook) -> str | None:
    """The label is a name, perhaps with an aside, as in "Pilotage (Dex)"."""
    keys = _keys(rulebook)
    return keys.get(_letters(_ASIDE.sub(" ", label))) or keys.get(_letters(label))


def _ending_in_a_name(text: str, rulebook: Rulebook) -> str | None:
    """A heading may come first, as in "Attributs : Dex". A sentence may not."""
    for label in (_ASIDE.sub(" ", text), text):
        starts = (0, *(match.end() for match in _LABEL_STARTS.finditer(label)))
        if key := next(filter(None, (_named(label[at:], rulebook) for at in starts)), None):
            return key
    return None


def _whole(number: re.Match[str]) -> int | None:
    return int(number["value"]) if re.fullmatch(r"-?[0-9]{1,15}", number["value"]) else None


def _pairs(line: str, rulebook: Rulebook) -> Iterator[tuple[str | None, int | None]]:
    """Yield the key that each number of a folded line belongs to, if any, and its value."""
    numbers = list(_NUMBER.finditer(line))
    edges = [0, *(at for number in numbers for at in number.span()), len(line)]
    texts = [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if len(numbers) == 1 and not _WORD.search(texts[0]):
        yield _named(texts[1], rulebook), _whole(numbers[0])
        return
    for place, number in enumerate(numbers):
        before, after = texts[place : place + 2]
        is_last = place == len(numbers) - 1
        runs_on = _RUNS_ON.match(after) and (is_last or not _named(after, rulebook))
        is_a_sum = not (is_last or _WORD.search(after) or "(" in after)
        key = None if runs_on or is_a_sum else _ending_in_a_name(before, rulebook)
        yield key, _whole(number)


def _as_cells(line: str, rulebook: Rulebook) -> tuple[str, list[str]]:
    """Tell whether a folded line holds only names or only numbers, as a table's do, and which."""
    if not _WORD.search(_NUMBER.sub("", line)):
        return "numbers", [number[0] for number in _NUMBER.finditer(line)]
    cells = [cell for cell in line.split("|") if _WORD.search(cell)]
    is_names = not _NUMBER.search(line) and all(_named(cell, rulebook) for cell in cells)
    return ("names", cells) if is_names else ("", [])


def _with_tables_joined(lines: list[str], rulebook: Rulebook) -> Iterator[tuple[str, str]]:
    """Yield each line as typed and folded.

    A run of names is paired with as many numbers after it.
    """
    each = [(line, folded(line)) for line in lines]
    rows = [(line, text, *_as_cells(text[:_LONGEST_READ], rulebook)) for line, text in each]
    names: list[str] = []
    for kind, group in groupby((row for row in rows if row[3] or not row[2]), lambda row: row[2]):
        run = list(group)
        cells = [cell for row in run for cell in row[3]]
        if kind == "numbers" and len(cells) == len(names):
            joined = (f"{name} : {cell}" for name, cell in zip(names, cells, strict=True))
            yield from ((text, text) for text in joined)
        else:
            yield from (row[:2] for row in run)
        names = [cell.strip(" :") for cell in cells] if kind == "names" else []


def read_presentation(text: str, rulebook: Rulebook) -> PresentationRead:
    """``text`` has no BBCode or HTML left."""
    found, unread = [], []
    lines = [tidy(line.replace("\t", " | ")) for line in text.splitlines()]
    for line, plain in _with_tables_joined(lines, rulebook):
        if not _NUMBER.search(plain):
            continue
        is_short = len(plain) <= _LONGEST_READ
        pairs = list(_pairs(_LIST_NUMBER.sub("", plain), rulebook)) if is_short else [(None, None)]
        read = [Found(key, value, line) for key, value in pairs if key and value is not None]
        found += read
        if len(read) < len(pairs):
            unread.append(line)
    return PresentationRead(tuple(found), tuple(dict.fromkeys(unread)))
