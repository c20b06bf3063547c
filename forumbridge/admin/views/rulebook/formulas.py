"""Formulas as a GM reads and types them: "30 + 5 × Force", where the file has "30 + 5 * for"."""

import re
from collections.abc import Collection

from flask_babel import gettext

from forumbridge.admin.web.translation import language, say
from forumbridge.game.text.folding import fold, nearest
from forumbridge.language import Text
from forumbridge.rulebook.faults import expression_fault
from rules.dice.parsing import NAME, BadExpression, parse_expression
from rules.rulebook import Label, Rulebook

_BUILT_IN = {
    "rank": Text("rang", "rank"),
    "attribute": Text("attribut", "attribute"),
    "level": Text("niveau", "level"),
    "ac": Text("armure", "armour"),
    "difficulty": Text("difficulté", "difficulty"),
    "mod": Text("modificateur", "modifier"),
    "wound": Text("blessures", "wounds"),
    "die": Text("dé", "die"),
    "threshold": Text("seuil", "threshold"),
    "margin": Text("marge", "margin"),
    "weapon": Text("arme", "weapon"),
    "value": Text("valeur", "value"),
    "tie_succeeds": Text("égalité gagnante", "winning tie"),
    "and": Text("et", "and"),
    "or": Text("ou", "or"),
}
_SIGNS = {"*": "×", "<=": "≤", ">=": "≥", "-": "−"}
_WORD = re.compile(rf"(?<!\w){NAME}|\*|-|(?<= )[<>]=")
_TIE = re.compile(r"< *(\w+) *\+ *tie_succeeds$")


def _names(rulebook: Rulebook) -> dict[str, Text | Label]:
    names: dict[str, Text | Label] = {**_BUILT_IN}
    names |= {key: each.name for key, each in rulebook.abilities.items()}
    return names | ({"ac": rulebook.armour.name} if rulebook.armour else {})


def in_words(formula: str, rulebook: Rulebook) -> str:
    def word(match: re.Match[str]) -> str:
        if ability := rulebook.abilities.get(match[0]):
            return ability.name.say(language())
        name = rulebook.armour.name if match[0] == "ac" and rulebook.armour else None
        found = name or _BUILT_IN.get(match[0])
        return found.say(language()) if found else _SIGNS.get(match[0], match[0])

    return _WORD.sub(word, formula)


def condition_in_words(condition: str, rulebook: Rulebook, tie_succeeds: bool) -> str:
    """With the house rule on ties worked in."""
    return in_words(_TIE.sub(r"<= \1" if tie_succeeds else r"< \1", condition), rulebook)


def from_words(typed: str, rulebook: Rulebook, extra: Collection[str], dice: bool) -> str:
    """Raises ``ValueError``, in the GM's words. ``extra`` are names beside the sheet's."""
    known = {*rulebook.abilities, "level", "ac", *extra}
    text = fold(typed.replace("×", "*").replace("÷", "/").replace("≤", "<=").replace("≥", ">="))
    keys = {"x": "*"} | {key.lower(): key for key in known}
    names = {key: name for key, name in _names(rulebook).items() if key in known}
    keys |= {fold(word): key for key, each in rulebook.abilities.items() for word in each.words}
    keys |= {fold(half): key for key, name in names.items() for half in (name.en, name.fr)}
    used = sorted((word for word in keys if word in text), key=len, reverse=True)
    if used:
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, used))})(?!\w)"
        text = re.sub(pattern, lambda match: keys[match[0]], text)
    try:
        expression = parse_expression(text, dice=dice)
    except BadExpression as error:
        in_their_words = BadExpression(error.problem, in_words(error.rest, rulebook))
        raise ValueError(say(expression_fault(in_their_words))) from error
    for name in (name for name in expression.names if name not in known):
        message = gettext("“%(word)s” is not a value that can be used here.", word=name)
        if guess := nearest(name, (each.say(language()) for each in names.values())):
            message += " " + gettext("Did you mean %(guess)s?", guess=guess)
        raise ValueError(message)
    return expression.text
