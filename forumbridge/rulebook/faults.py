"""What can be wrong with a rulebook, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from rules.dice.expressions import MAX_DICE, MAX_LENGTH, MAX_SIDES
from rules.dice.parsing import BadExpression, Problem

_SHOWN = 40
_LISTED = 20
_PROBLEMS = {
    Problem.TOO_LONG: Text(
        f"Une formule compte {MAX_LENGTH} caractères au plus.",
        f"An expression holds {MAX_LENGTH} characters at most.",
    ),
    Problem.UNEXPECTED: Text(
        "La formule n'est pas comprise à partir de « {rest} ».",
        "The expression is not understood from “{rest}” on.",
    ),
    Problem.UNFINISHED: Text(
        "La formule s'arrête trop tôt : il manque un nombre, un nom ou une parenthèse.",
        "The expression stops too soon: a number, a name or a parenthesis is missing.",
    ),
    Problem.TOO_LARGE: Text("{rest} est un nombre trop grand.", "{rest} is too large a number."),
    Problem.DIVISOR: Text(
        "On ne divise que par un nombre écrit en chiffres, autre que 0.",
        "A divisor is a plain number other than 0.",
    ),
    Problem.DICE_COUNT: Text(
        f"Une formule lance de 1 à {MAX_DICE} dés.",
        f"An expression throws from 1 to {MAX_DICE} dice.",
    ),
    Problem.SIDES: Text(
        f"Un dé a de 1 à {MAX_SIDES} faces.", f"A die has from 1 to {MAX_SIDES} sides."
    ),
    Problem.DICE_NOT_ALLOWED: Text(
        "Les dés ne sont pas permis à cet endroit.", "Dice are not allowed in this place."
    ),
    Problem.NO_COMPARISON: Text(
        "Une condition compare deux valeurs par =, <, <=, > ou >=, comme « die >= 4 ».",
        "A condition compares two values by =, <, <=, > or >=, as in “die >= 4”.",
    ),
}


@dataclass(frozen=True)
class Fault:
    key: str  # such as "checks.duel.outcomes[2].when", rows counted from 1; "" for the whole file
    cause: Text

    @property
    def text(self) -> Text:
        return Text(f"{self.key} :", f"{self.key}:") + self.cause if self.key else self.cause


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
        return Text("Ce jeu n'en a pas.", "This game has none.")
    for guess in get_close_matches(typed[:_SHOWN].lower(), options, n=1, cutoff=0.7):
        return Text(f"Vouliez-vous dire {guess} ?", f"Did you mean {guess}?")
    listed = ", ".join(options[:_LISTED]) + ("…" if len(options) > _LISTED else ".")
    return Text(f"Au choix : {listed}", f"Choose from: {listed}")
