"""A reason with no quotes, as in ``[xp Kaël | 200 | mission Karsa]``."""

import re

from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import NOTE
from forumbridge.game.tags.grammar.scanning import Scanner
from forumbridge.game.text.folding import near_miss

_SEPARATOR = re.compile(r" ?[|;,:][ |;,:]*")
_BEFORE_A_PURPOSE = re.compile(r" (?=(?:pour|for) )")
_AMOUNTS = ("amount", "count", "price")
_LAST_BAR = re.compile(r"\| ?(?=[^|]+$)")
_WORDS = re.compile(r"[^\W\d_]{3,}")


def reason_at(scanner: Scanner, start: int) -> int | None:
    """Where it starts: in the last field, after the amount, and in lower case."""
    if NOTE not in scanner.fields:
        return None
    typed, pieces = scanner.typed, list(scanner.pieces(start))
    amount = next((each for each in pieces if each.field and each.field.name in _AMOUNTS), None)
    if amount is None:
        return None
    # The item may follow its count.
    items = [each for each in pieces if isinstance(each.field, Field) and each.field.is_free_text]
    amount = max((amount, *items), key=lambda each: each.end)
    stray = next((each for each in pieces if not each.field and each.start >= amount.end), None)
    if stray is None:
        return None
    gaps = [
        *_LAST_BAR.finditer(typed.folded, amount.end),
        *reversed([*_SEPARATOR.finditer(typed.folded, amount.end, stray.start)]),
        *filter(None, [_BEFORE_A_PURPOSE.match(typed.folded, amount.end)]),
    ]
    if not gaps or not typed.between(gaps[0].end(), len(typed.folded))[:1].islower():
        return None
    return None if _may_be_a_field(scanner, gaps[0].end()) else gaps[0].end()


def _may_be_a_field(scanner: Scanner, start: int) -> bool:
    """As "brutt" and "à partager entre eux" may: taken for a reason, they would do nothing."""
    text, pieces = scanner.typed.folded[start:].strip(), list(scanner.pieces(start))
    if not pieces or pieces[0].field:
        return True
    if any(isinstance(each.field, Field) and each.field.words for each in pieces):
        return True
    first = scanner.typed.folded[pieces[0].start : pieces[0].end]
    if near_miss(first, scanner.roster.resembling(first)):
        return True
    words = [word for field in scanner.fields if isinstance(field, Field) for word in field.words]
    return any(near_miss(part, words) for part in (text, *_WORDS.findall(text)[:1]))
