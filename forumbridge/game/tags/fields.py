"""The fields of a tag: how each is recognised, what it means, and those that tags share."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Generic, TypeVar

from forumbridge.folding import APOSTROPHES, DOUBLE_QUOTES, WORD_END, fold
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import MAX_AMOUNT
from forumbridge.game.names.roster import Bearers
from forumbridge.game.vocabulary import spellings_of
from forumbridge.language import Text
from forumbridge.phrases import labelled, phrase, quoted
from forumbridge.rulebook.faults import expression_fault
from rules.dice.parsing import BadExpression, parse_expression, reads_as_dice
from rules.rulebook import Rulebook
from rules.sheet import Tally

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
    """Return a pattern for these words, singular or plural, longest first."""
    phrases = sorted({fold(spelling) for spelling in spellings}, key=lambda s: (-len(s), s))
    patterns = ("[ -]?".join(map(_either_number, phrase.split())) for phrase in phrases)
    return f"(?:{'|'.join(patterns) or NOTHING})"


def _either_number(word: str) -> str:
    return re.escape(word) if len(word) < 3 else re.escape(word.removesuffix("s")) + "s?"


def chooser(options: Mapping[T, Iterable[str]]) -> Callable[[str], T]:
    """Find which option a text names. The longest wins: "très facile" holds "facile"."""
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
    """Make a field of any words after the names, such as a grade.

    Its meaning is the text as typed.
    """
    return Field(name, label, NOTHING, str.strip, sample=sample, is_free_text=True)


def flag(name: str, *words: str) -> Field[bool]:
    return Field(name, Text(words[0], words[-1]), any_of(words), lambda _: True, words)


_WHOLE = re.compile(r"([+-]?) ?([0-9]+|[1-9][0-9]{0,2}([ .,'])[0-9]{3}(?:\3[0-9]{3})*)")
_LONGEST = 500


def whole_number(typed: str, limit: int) -> int:
    """1000, 1 000, 1.000 and 1,000 are the same number. 1,5 is none."""
    match = _WHOLE.fullmatch(fold(typed[:_LONGEST]))
    if not match:
        raise refusal(
            "{typed} n'est pas un nombre entier.",
            "{typed} is not a whole number.",
            typed=quoted(typed),
        )
    number = int(re.sub(r"\D", "", match[2]))
    if number > limit:
        raise refusal(
            "{typed} dépasse la limite, qui est de {limit}.",
            "{typed} is past the limit of {limit}.",
            typed=quoted(typed),
            limit=limit,
        )
    return -number if match[1] == "-" else number


_GROUP = r"(?:min|max)?\((?:[^()|]|\([^()|]*\))*+\)"
_PART = rf"(?:[0-9]+|{_GROUP})"
_TERM = rf"{_PART}?d{_PART}!?(?:k[hl]{_PART})?(?:[<>]={_PART})?"
_SIGN = r"[-+*/%]"
# "Mira -2d6" is a name and dice, so a word that leads is joined to its sign.
DICE = (
    rf"(?:{_PART} ?{_SIGN} ?|[a-z_]+{_SIGN})*?"
    rf"(?:{_TERM}|(?=(?:min|max)?\([^|]*?d[0-9]){_GROUP})"
    rf"(?: ?{_SIGN} ?(?>(?:{_TERM}|{_PART}|\w+){WORD_END}))*"
)
"""An expression that holds a die, in folded text."""
A_DIE = re.compile(rf"(?<![^\W_])[0-9]*d[0-9]+(?:k[hl][0-9]+)?{WORD_END}")

_WORD = re.compile(r"(?<![\w)!])[^\W\d]\w*")
_LOOSE_SIGN = re.compile(r" [-+](?! )")


@lru_cache(maxsize=8)
def _keys_by_word(rulebook: Rulebook) -> dict[str, str]:
    keys = [*rulebook.abilities, *([Tally.AC] if rulebook.armour else [])]
    found = {fold(word): str(key) for key in keys for word in (key, *spellings_of(key, rulebook))}
    return found | ({"niveau": "level", "level": "level"} if rulebook.levels else {})


def dice_in(typed: str, rulebook: Rulebook) -> str:
    """Return the expression, with the rulebook's keys for its names."""
    keys = _keys_by_word(rulebook)

    def key_of(word: re.Match[str]) -> str:
        if word[0] in keys or word[0] in ("min", "max") or reads_as_dice(word[0]):
            return keys.get(word[0], word[0])
        raise refusal(
            "Des dés ne nomment qu'un attribut ou une compétence, en un mot, et non {word}.",
            "Dice name only an attribute or a skill, in one word, and not {word}.",
            word=quoted(word[0]),
        )

    try:
        return parse_expression(_WORD.sub(key_of, fold(typed)), dice=True).text
    except BadExpression as error:
        raise GameError(labelled(quoted(typed), expression_fault(error))) from error


def check_no_loose_sign(typed: str) -> None:
    """In a roll, the ``+2`` of ``2d6 +2`` may as well be the bonus."""
    if _LOOSE_SIGN.search(fold(typed)):
        raise refusal(
            "{typed} n'est pas clair. Collez le signe aux dés s'il en fait partie, ou séparez-le "
            "par une barre |.",
            "{typed} is unclear. Join the sign to the dice if it is part of them, or set it apart "
            "with a bar |.",
            typed=quoted(typed),
        ).about(None, fix=re.sub(r" (?=[-+−]\S)", "", typed))


DAYS = r"(?:jours?|days?|j)"
# Wide enough to catch "1,5" and refuse it. In "500 100 jours" the space parts two numbers.
DIGITS = rf"[0-9]+(?:[.,'][0-9]+| [0-9]{{3}}(?![0-9]| ?%| ?{DAYS}\b))*"
NUMBER = rf"(?:[+-] ?)?{DIGITS}"
THOUSANDS = r"(?:[+-] ?)?[0-9]+(?:[.,][0-9]{1,2})? ?k"
ARROW = r"[-=]?>|→"
_NUMBER = re.compile(NUMBER)
_UNIT = r"(?: ?(?:pv|hp|xp|credits?|cr|points?))?"


def number_in(typed: str) -> int:
    if thousands := re.search(rf"(?<![0-9.,]){THOUSANDS}{WORD_END}", fold(typed)):
        whole, _, part = thousands[0].rstrip("k ").replace(",", ".").partition(".")
        return whole_number(whole + part.ljust(3, "0"), MAX_AMOUNT)
    found = _NUMBER.search(fold(typed))
    return whole_number(found[0] if found else typed, MAX_AMOUNT)


def number_after(*words: str) -> str:
    return rf"{any_of(words)} ?[:=]? ?{NUMBER}"


def signed_number_in(typed: str) -> int:
    number = number_in(typed)
    if fold(typed)[0] not in "+-":
        text = phrase(
            "Il manque le signe devant {typed} : + pour un gain.",
            "{typed} needs its sign: + for a gain.",
            typed=typed,
        )
        raise GameError(text, fix=f"+{typed}")
    return number


def with_dice(field: Field[T], rulebook: Rulebook) -> Field[T | str]:
    """Let an amount also be an expression, whose meaning is then its text."""

    def meaning(typed: str) -> T | str:
        found = re.match(DICE, fold(typed))
        return dice_in(found[0], rulebook) if found else field.meaning(typed)

    words = spellings_of(Tally.HP, rulebook)
    pattern = rf"{DICE}{_UNIT}|(?:{DICE}|{NUMBER}) ?{any_of(words)}"
    pattern += f"|{field.second_pattern or NOTHING}"
    return Field(
        field.name, field.label, field.pattern, meaning, field.words, field.sample, False, pattern
    )


def _amount(sample: str, signed: bool = False) -> Field[int]:
    meaning = signed_number_in if signed else number_in
    label = Text("montant", "amount")
    return Field(
        "amount",
        label,
        NUMBER + _UNIT,
        meaning,
        sample=Text(sample, sample),
        second_pattern=THOUSANDS + _UNIT,
    )


WHO = NameField("character_id", Text("personnage", "character"), unless=("check", "dice"))
AMOUNT = _amount("10")
SIGNED_AMOUNT = _amount("+100", signed=True)
RAW = flag("raw", "brut", "raw")
SPLIT = choice(
    "split",
    Text("partage", "split"),
    {True: ("à partager", "partager", "partagé", "split"), False: ("chacun", "each")},
)

# Read on the text as typed, where « » can still be told from the quotes within them.
QUOTED = re.compile(
    rf"«[^«»]*»|“[^“”]*”|[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*[{DOUBLE_QUOTES}]"
    rf"|[{APOSTROPHES}].*?[{APOSTROPHES}](?= ?(?:[|;,]|$))"
)
NOTE: Field[str] = Field("note", Text("note", "note"), "(?!)", lambda typed: typed[1:-1].strip())
