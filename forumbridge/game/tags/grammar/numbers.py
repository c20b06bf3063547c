"""Whole numbers as people write them."""

import re

from forumbridge.game.errors import refusal
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import quoted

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
