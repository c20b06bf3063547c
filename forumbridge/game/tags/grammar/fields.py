"""The fields that several tags share."""

import re
from typing import TypeVar

from forumbridge.game.errors import GameError
from forumbridge.game.limits import MAX_AMOUNT
from forumbridge.game.tags.grammar.dice import DICE, dice_in
from forumbridge.game.tags.grammar.field import NOTHING, Field, NameField, any_of, choice, flag
from forumbridge.game.tags.grammar.numbers import whole_number
from forumbridge.game.text.folding import APOSTROPHES, DOUBLE_QUOTES, WORD_END, fold
from forumbridge.game.text.phrases import phrase
from forumbridge.game.text.vocabulary import spellings_of
from forumbridge.language import Text
from rules.rulebook import Rulebook
from rules.sheet import Tally

T = TypeVar("T")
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
    """An amount that may also be an expression, whose meaning is then its text."""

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
