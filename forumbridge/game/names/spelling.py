"""The signs that end a name in a tag, and that no name may therefore hold."""

import re

from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_NAME_LENGTH, check_length
from forumbridge.game.text.folding import WORD_END, fold
from forumbridge.game.text.phrases import quoted

SEPARATORS = "|;,:"
COUNT = re.compile(rf" ?[x*] ?([0-9]+){WORD_END}")
# After a keyword, this is the board's own dice, as in [roll ="d20"], and no tag.
BBCODE_VALUE = r"=(?:(?![^\W\d_])|d[0-9])"
_FORBIDDEN = re.compile(rf'[\[\]"{SEPARATORS}]')


def check_spelling(name: str, field: str) -> None:
    check_length(name, MAX_NAME_LENGTH, field)
    folded = fold(name)
    if not any(letter.isalpha() for letter in folded):
        raise refusal(
            "Un nom contient au moins une lettre.", "A name has at least one letter."
        ).about(field)
    if re.match(BBCODE_VALUE, folded):
        raise refusal(
            "{name} serait mal lu dans une balise. Retirez le signe = qui le commence.",
            "{name} would be misread in a tag. Take out the = sign that starts it.",
            name=quoted(name),
        ).about(field)
    counted = any(match.end() == len(folded) for match in re.finditer(" " + COUNT.pattern, folded))
    if _FORBIDDEN.search(folded) or counted:
        raise refusal(
            "{name} serait mal lu dans une balise. Un nom ne contient ni crochet, ni guillemet, "
            "ni | ; , : et ne finit pas par « x2 ».",
            "{name} would be misread in a tag. A name holds no bracket, no quote, "
            "none of | ; , : and does not end in “x2”.",
            name=quoted(name),
        ).about(field)
