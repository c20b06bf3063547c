"""Formulas as a GM reads and types them: "30 + 5 × Force", where the file has "30 + 5 * for"."""

import re
from collections.abc import Callable, Collection
from functools import partial

from flask_babel import gettext

from forumbridge.admin.web.translation import language, say
from forumbridge.folding import fold, near_miss
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.rulebook.faults import expression_fault
from rules.dice.expressions import Condition, DiceTerm, Expression
from rules.dice.parsing import NAME, BadExpression, parse_condition, parse_expression
from rules.rulebook import Check, Label, Rulebook

_BUILT_IN = {
    "rank": phrase("rank"),
    "attribute": phrase("attribute"),
    "level": phrase("level"),
    "ac": phrase("armour"),
    "difficulty": phrase("difficulty"),
    "mod": phrase("modifier"),
    "wound": phrase("wounds"),
    "die": phrase("die"),
    "threshold": phrase("threshold"),
    "margin": phrase("margin"),
    "weapon": phrase("weapon"),
    "value": phrase("value"),
    "tie_succeeds": phrase("winning tie"),
    "and": phrase("and"),
    "or": phrase("or"),
}
_SIGNS = {"*": "×", "<=": "≤", ">=": "≥", "-": "−"}
_WORD = re.compile(rf"(?<!\w){NAME}|\*|-|(?<= )[<>]=")
_TIE = re.compile(r"< *(\w+) *\+ *tie_succeeds$")


def _name_of(key: str, rulebook: Rulebook) -> Text | Label | None:
    thing = rulebook.armour if key == "ac" else rulebook.abilities.get(key)
    return thing.name if thing else _BUILT_IN.get(key)


def in_words(formula: str, rulebook: Rulebook) -> str:
    def word(match: re.Match[str]) -> str:
        name = _name_of(match[0], rulebook)
        return name.say(language()) if name else _SIGNS.get(match[0], match[0])

    return _WORD.sub(word, formula)


def condition_in_words(condition: str, check: Check, rulebook: Rulebook, tie_succeeds: bool) -> str:
    """Write a condition with the house rule on ties worked in. A single die has no total."""
    if isinstance(die := check.dice.tree, DiceTerm) and die == DiceTerm(0, 1, die.sides):
        condition = re.sub(r"\btotal\b", "die", condition)
    return in_words(_TIE.sub(r"<= \1" if tie_succeeds else r"< \1", condition), rulebook)


def from_words(typed: str, rulebook: Rulebook, extra: Collection[str], dice: bool) -> str:
    return _read(typed, rulebook, extra, partial(parse_expression, dice=dice))


def condition_from_words(typed: str, rulebook: Rulebook, extra: Collection[str]) -> str:
    return _read(typed, rulebook, extra, parse_condition)


def _read(
    typed: str,
    rulebook: Rulebook,
    extra: Collection[str],
    parse: Callable[[str], Expression | Condition],
) -> str:
    """Read a formula, or raise ``ValueError`` in the GM's words.

    ``extra`` are names beside the sheet's.
    """
    known = ["level", "ac", *extra, *rulebook.abilities]
    text = fold(typed.replace("×", "*").replace("÷", "/").replace("≤", "<=").replace("≥", ">="))
    text = re.sub(r"(?<=[0-9])x\b", " x", text)
    keys = {"x": "*", "et": "and", "ou": "or"} | {key.lower(): key for key in known}
    names = {key: name for key in known if (name := _name_of(key, rulebook))}
    keys |= {fold(word): key for key, each in rulebook.abilities.items() for word in each.words}
    keys |= {fold(half): key for key, name in names.items() for half in (name.en, name.fr)}
    used = sorted((word for word in keys if word in text), key=len, reverse=True)
    if used:
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, used))})(?!\w)"
        text = re.sub(pattern, lambda match: keys[match[0]], text)
    try:
        expression = parse(text)
    except BadExpression as error:
        in_their_words = BadExpression(error.problem, in_words(error.rest, rulebook))
        raise ValueError(say(expression_fault(in_their_words))) from error
    if unknown := [word for word in expression.names if word not in known]:
        message = gettext("“%(word)s” is not a value that can be used here.", word=unknown[0])
        if guess := near_miss(unknown[0], (each.say(language()) for each in names.values())):
            message += " " + gettext("Did you mean %(guess)s?", guess=guess)
        raise ValueError(message)
    return expression.text
