"""What can be wrong with a rulebook, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from forumbridge.phrases import phrase
from rules.dice.expressions import MAX_DICE, MAX_LENGTH, MAX_SIDES
from rules.dice.parsing import BadExpression, Problem

_SHOWN = 40
_LISTED = 20
_PROBLEMS = {
    Problem.TOO_LONG: phrase(
        "An expression holds {max_length} characters at most.", max_length=MAX_LENGTH
    ),
    Problem.UNEXPECTED: phrase("The expression is not understood from “{rest}” on."),
    Problem.UNFINISHED: phrase(
        "The expression stops too soon: a number, a name or a parenthesis is missing."
    ),
    Problem.TOO_LARGE: phrase("{rest} is too large a number."),
    Problem.DIVISOR: phrase("A divisor is a plain number other than 0."),
    Problem.DICE_COUNT: phrase(
        "An expression throws from 1 to {max_dice} dice.", max_dice=MAX_DICE
    ),
    Problem.SIDES: phrase("A die has from 1 to {max_sides} sides.", max_sides=MAX_SIDES),
    Problem.DICE_NOT_ALLOWED: phrase("Dice are not allowed in this place."),
    Problem.NO_COMPARISON: phrase(
        "A condition compares two values by =, <, <=, > or >=, as in “die >= 4”."
    ),
}


@dataclass(frozen=True)
class Fault:
    key: str  # such as "checks.duel.outcomes[2].when", rows counted from 1; "" for the whole file
    cause: Text

    @property
    def text(self) -> Text:
        return phrase("{key}:", key=self.key) + self.cause if self.key else self.cause


class RulebookError(ForumbridgeError):
    """Its text has one fault a line."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        texts = [fault.text for fault in faults]
        super().__init__(Text("\n".join(t.fr for t in texts), "\n".join(t.en for t in texts)))
        self.faults = tuple(faults)


def shown(text: str) -> str:
    """Make a stranger's text short, and safe to print in a terminal."""
    kept = "".join(c if c.isprintable() else " " for c in text[:_SHOWN])
    return kept + "…" * (len(text) > _SHOWN)


def expression_fault(error: BadExpression) -> Text:
    text, rest = _PROBLEMS[error.problem], shown(error.rest)
    return Text(text.fr.format(rest=rest), text.en.format(rest=rest))


def choices(typed: str, known: Iterable[str]) -> Text:
    """Offer the near miss if there is one, or else the list to choose from."""
    options = list(known)
    if not options:
        return phrase("This game has none.")
    for guess in get_close_matches(typed[:_SHOWN].lower(), options, n=1, cutoff=0.7):
        return phrase("Did you mean {guess}?", guess=guess)
    listed = ", ".join(options[:_LISTED]) + ("…" if len(options) > _LISTED else ".")
    return phrase("Choose from: {listed}", listed=listed)
