"""One field of a tag: how it is recognised, and what it means."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Generic, TypeVar

from forumbridge.game.names.roster import Bearers
from forumbridge.game.text.folding import WORD_END, fold
from forumbridge.language import Text

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
NOTHING = "(?!)"
"""A pattern that never matches."""


@dataclass(frozen=True, eq=False)
class Field(Generic[T_co]):
    name: str  # as in ``GameError.field``
    label: Text
    pattern: str  # on folded text
    meaning: Callable[[str], T_co]  # of the text as typed; may raise GameError
    words: tuple[str, ...] = ()  # offered for a near miss
    sample: Text | None = None  # offered when it is missing
    repeats: bool = False
    # Tried only on a tag that cannot be read without, and never ahead of a character's name.
    second_pattern: str = ""
    second_words: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()  # the fields that make a required one optional, by name
    is_free_text: bool = False  # see ``Scanner._free_text``
    after_a_target: Text | None = None  # the word to offer before it, if it is given again there

    @cached_property
    def second_regex(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.second_pattern or NOTHING}){WORD_END}")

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
    unless: tuple[str, ...] = ()
    second_prefix: str = NOTHING  # tried only as ``Field.second_pattern`` is

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.prefix}){WORD_END} ?:? ?" if self.prefix else "")

    @cached_property
    def second_regex(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.second_prefix}) ?:? ?")


AnyField = Field[object] | NameField


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for these words, singular or plural, longest first."""
    phrases = sorted({fold(spelling) for spelling in spellings}, key=lambda s: (-len(s), s))
    patterns = ("[ -]?".join(map(_either_number, phrase.split())) for phrase in phrases)
    return f"(?:{'|'.join(patterns) or NOTHING})"


def _either_number(word: str) -> str:
    return re.escape(word) if len(word) < 3 else re.escape(word.removesuffix("s")) + "s?"


def chooser(options: Mapping[T, Iterable[str]]) -> Callable[[str], T]:
    """Finds which option a text names. The longest wins: "très facile" holds "facile"."""
    # Only the options whose letters are in the text are tried, as there may be hundreds.
    letters = [(_letters(word), word, value) for value, words in options.items() for word in words]

    def choose(typed: str) -> T:
        folded, present = fold(typed), _letters(typed)
        found = [
            (len(match), value)
            for needed, word, value in letters
            if needed in present
            for match in re.findall(any_of([word]), folded)
        ]
        return max(found, key=itemgetter(0), default=(0, letters[0][2]))[1]

    return choose


def _letters(text: str) -> str:
    return re.sub("[ s-]", "", fold(text))


def choice(
    name: str,
    label: Text,
    options: Mapping[T, Iterable[str]],
    sample: Text | None = None,
    second_options: Mapping[T, Iterable[str]] | None = None,
) -> Field[T]:
    """``second_options`` has all the spellings, with those that only a second reading tries."""
    every = second_options or options
    words = tuple(word for spellings in options.values() for word in spellings)
    more = tuple({w: None for each in every.values() for w in each}.keys() - set(words))
    meaning = chooser(every)
    return Field(
        name, label, any_of(words), meaning, words, sample, False, any_of(more), tuple(sorted(more))
    )


def free_text(name: str, label: Text, sample: Text | None = None) -> Field[str]:
    """Any words after the names, such as a grade. Its meaning is the text as typed."""
    return Field(name, label, NOTHING, str.strip, sample=sample, is_free_text=True)


def flag(name: str, *words: str) -> Field[bool]:
    return Field(name, Text(words[0], words[-1]), any_of(words), lambda _: True, words)
