"""Dice in a tag, where a GM writes ``1d8+For`` for the rulebook's ``1d8 + for``."""

import re
from functools import lru_cache

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.text.folding import WORD_END, fold
from forumbridge.game.text.phrases import labelled, quoted
from forumbridge.game.text.vocabulary import spellings_of
from forumbridge.rulebook.faults import expression_fault
from rules.dice.parsing import BadExpression, parse_expression, reads_as_dice
from rules.rulebook import Rulebook
from rules.sheet import Tally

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
    """The expression, with the rulebook's keys for its names."""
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
