"""One field of a tag: how it is recognised, and what it means."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from forumbridge.game.names.roster import Bearers
from forumbridge.game.text.folding import WORD_END, fold
from forumbridge.language import Text

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False)
class Field(Generic[T_co]):
    name: str  # as in ``GameError.field``
    label: Text
    pattern: str  # on folded text
    meaning: Callable[[str], T_co]  # of the text as typed; may raise GameError
    words: tuple[str, ...] = ()  # offered for a near miss
    sample: Text | None = None  # offered when it is missing
    repeats: bool = False

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.pattern}){WORD_END}")


@dataclass(frozen=True)
class Named:
    spelling: str
    bearers: Bearers | None  # None for a name that nobody has
    count: int | None = None  # 4 in "Garde x4"


@dataclass(frozen=True, eq=False)
class NameField:
    """A character's name, after ``prefix`` if there is one."""

    name: str
    label: Text
    prefix: str = ""
    words: tuple[str, ...] = ()

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.prefix}){WORD_END} ?:? ?" if self.prefix else "")


AnyField = Field[object] | NameField


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for these words, singular or plural, longest first."""
    phrases = sorted({fold(spelling) for spelling in spellings}, key=lambda s: (-len(s), s))
    return "(?:" + "|".join("[ -]?".join(map(_either_number, p.split())) for p in phrases) + ")"


def _either_number(word: str) -> str:
    return re.escape(word) if len(word) < 3 else re.escape(word.removesuffix("s")) + "s?"


def chooser(options: Mapping[T, Iterable[str]]) -> Callable[[str], T]:
    """Finds which option a text names. The longest wins: "très facile" holds "facile"."""
    patterns = {value: re.compile(any_of(words)) for value, words in options.items()}

    def choose(typed: str) -> T:
        folded = fold(typed)
        found = {
            value: max(map(len, p.findall(folded)), default=0) for value, p in patterns.items()
        }
        return max(found, key=found.__getitem__)

    return choose


def choice(
    name: str, label: Text, options: Mapping[T, Iterable[str]], sample: Text | None = None
) -> Field[T]:
    words = tuple(word for spellings in options.values() for word in spellings)
    return Field(name, label, any_of(words), chooser(options), words, sample)


def flag(name: str, *words: str) -> Field[bool]:
    return Field(name, Text(words[0], words[-1]), any_of(words), lambda _: True, words)
