"""The fields of the tags about items. Only a second reading tries them, so they take no name."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from forumbridge.game.tags.grammar.field import NOTHING, Field, any_of, free_text
from forumbridge.game.tags.grammar.fields import DIGITS, NUMBER, number_after, number_in
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import as_text
from forumbridge.language import Text
from rules.rulebook import Rulebook

_IN_LETTERS = {
    word: number
    for words in ("deux trois quatre cinq six", "two three four five six")
    for number, word in enumerate(words.split(), 2)
}


class Price(NamedTuple):
    amount: int
    is_total: bool


def _count(typed: str) -> int:
    folded = fold(typed)
    if re.search("[0-9]", folded):
        return number_in(typed)
    return _IN_LETTERS.get(folded) or (-1 if folded.startswith("-") else 1)


COUNT = Field(
    "count",
    Text("quantité", "count"),
    NOTHING,
    _count,
    second_pattern=(
        rf"{NUMBER}(?: ?[x*])?|[x*] ?{DIGITS}|(?:{'|'.join(_IN_LETTERS)})(?= )|[+-](?= ?[ |])"
    ),
)


@lru_cache(maxsize=8)
def item_field(rulebook: Rulebook) -> Field[str]:
    """Its meaning is the name as typed, since it takes the holder's sheet to find the item."""
    items = list(rulebook.items.values())
    sample = as_text(items[0].name) if items else Text("corde", "rope")
    words = tuple(word for item in items for word in item.spellings)
    field = free_text("item", Text("objet", "item"), sample)
    return replace(field, second_pattern=any_of(words), second_words=words)


@lru_cache(maxsize=8)
def price_field(rulebook: Rulebook) -> Field[Price]:
    """``prix 80`` is for each, as in the rulebook. ``pour 80`` and ``80 crédits`` are for all."""
    unit = rf" ?{any_of(('cr', *(rulebook.money.spellings if rulebook.money else ())))}"
    each, for_all = number_after("prix", "price", "à", "at"), number_after("pour", "for")

    def meaning(typed: str) -> Price:
        return Price(number_in(typed), is_total=not re.match(each, fold(typed)))

    pattern = rf"(?:{each}|{for_all})(?:{unit})?|{NUMBER}{unit}"
    return Field("price", Text("prix", "price"), NOTHING, meaning, second_pattern=pattern)
