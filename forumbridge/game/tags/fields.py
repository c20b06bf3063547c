"""The fields that tags are made of, and those that many tags share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from forumbridge.game.names.roster import Bearers, Roster
from forumbridge.game.tags.numbers import number_in
from forumbridge.game.tags.words import Word
from forumbridge.language import Text
from forumbridge.phrases import as_text, phrase

T_co = TypeVar("T_co", covariant=True)
# The steps of a form: the senses that fit, and whether the step may be left out.
Pattern = list[tuple[frozenset[str], bool]]


@dataclass(frozen=True)
class Piece:
    """Some words in a row, and the field that they give. It has none if they were not read."""

    field: "Field[Any] | None"
    words: tuple[Word, ...]
    text: str
    # Its words were taken as they came: a new name, an item, a reason.
    is_free: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    def get(self, *senses: str) -> Any:
        """Return what the first word with one of these senses stands for, or None."""
        return next((w.senses[s] for w in self.words for s in senses if s in w.senses), None)

    @cached_property
    def number(self) -> int:
        return number_in(self.get("number", "signed"))


@dataclass(frozen=True, eq=False)
class Field(Generic[T_co]):
    """A form lists the senses of the words that give the field, such as ``mod equals? signed``.

    ``a|b`` is either sense, and ``a?`` may be left out. ``^`` and ``$`` stand for a separator.
    """

    name: str  # as in ``GameError.field``
    label: Text  # with its article: "Il manque le montant."
    forms: tuple[str, ...]
    meaning: Callable[[Piece], T_co]  # it may raise GameError
    repeats: bool = False
    unless: tuple[str, ...] = ()  # the fields that stand in for this one, by name
    # It takes the words that no form reads, such as an item's name.
    takes_any_words: bool = False
    # For such words: whether these characters, or the game, already know them.
    is_familiar: Callable[[Roster, list[int], str], bool] | None = None
    # The field that gets any names listed right after this one, by name.
    lists_into: str = ""

    @cached_property
    def patterns(self) -> list[Pattern]:
        return [
            [
                (frozenset(step.removesuffix("?").split("|")), step[-1] == "?")
                for step in form.split()
            ]
            for form in self.forms
        ]


@dataclass(frozen=True)
class Named:
    spelling: str
    bearers: Bearers | None  # None for a name that nobody has
    count: int | None = None  # 4 in "Garde x4"


def named(piece: Piece) -> Named:
    count = piece.words[-1].senses.get("times")
    if piece.is_free:
        spelling = (
            piece.text.removesuffix(piece.words[-1].text) if count is not None else piece.text
        )
        return Named(spelling.strip(), None, count)
    word = next(word for word in reversed(piece.words) if "name" in word.senses)
    return Named(word.senses["name"].spelling or word.text, word.senses["name"], count)


def names_field(name: str, label: Text, *openings: str, is_a_list: bool = True) -> Field[Named]:
    forms = tuple(f"{opening} article? article? name times?" for opening in openings)
    return Field(name, label, forms, named, lists_into=name if is_a_list else "")


def number_field(name: str, label: Text, *forms: str) -> Field[int]:
    return Field(name, label, forms, lambda piece: piece.number)


def thing_field(sense: str, label: Text) -> Field[str]:
    """Make the field that names one thing of the rulebook, and gives its key."""
    return Field(sense, label, (sense,), lambda piece: piece.get(sense))


def flag(sense: str) -> Field[bool]:
    return Field(sense, as_text(sense), (sense,), lambda _: True, repeats=True)


def free_text(name: str, label: Text) -> Field[str]:
    return Field(
        name, label, (), lambda piece: piece.get("quoted") or piece.text, takes_any_words=True
    )


THE_AMOUNT = phrase("the amount")


def amount_field(unit: str) -> Field[int]:
    return number_field("amount", THE_AMOUNT, f"equals? number|signed points? of? {unit}?")


WHO = Field(
    "character_id",
    phrase("the character"),
    ("name times?",),
    named,
    unless=("check", "dice", "threshold", "goal"),
)
NOTE: Field[str] = Field(
    "note",
    phrase("the note"),
    ("quoted",),
    lambda piece: piece.text if piece.is_free else piece.get("quoted"),
)
# 1 for a verb that gives, and -1 for one that takes.
DIRECTION: Field[int] = Field(
    "direction", phrase("the verb"), ("gains|loses",), lambda x: 1 if x.get("gains") else -1
)
SPLIT: Field[bool] = Field(
    "split", phrase("the sharing"), ("split|each",), lambda x: bool(x.get("split"))
)
RAW, NET = flag("raw"), flag("net")
