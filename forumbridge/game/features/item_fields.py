"""The fields of the tags about items. Only a second reading tries them, so they take no name."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from forumbridge.folding import fold
from forumbridge.game.errors import refusal
from forumbridge.game.tags.fields import (
    AMOUNT,
    DIGITS,
    NOTHING,
    NUMBER,
    Field,
    any_of,
    free_text,
    number_after,
    number_in,
)
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Text
from forumbridge.phrases import as_text
from rules.rulebook import Rulebook

_IN_LETTERS = {
    word: number
    for words in ("deux trois quatre cinq six", "two three four five six")
    for number, word in enumerate(words.split(), 2)
}


class Lot(NamedTuple):
    """So many of one item, whose name is as typed."""

    name: str
    number: int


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
    repeats=True,
)


@lru_cache(maxsize=8)
def item_field(rulebook: Rulebook) -> Field[str]:
    """Its meaning is the name as typed, since it takes the holder's sheet to find the item."""
    items = list(rulebook.items.values())
    sample = as_text(items[0].name) if items else Text("corde", "rope")
    words = tuple(word for item in items for word in item.spellings)
    field = free_text("item", Text("objet", "item"), sample)
    return replace(field, second_pattern=any_of(words), second_words=words, repeats=True)


@lru_cache(maxsize=8)
def price_field(rulebook: Rulebook) -> Field[Price]:
    """``prix 80`` is for each, as in the rulebook. ``pour 80`` and ``80 crédits`` are for all."""
    unit = rf" ?{any_of(('cr', *(rulebook.money.spellings if rulebook.money else ())))}"
    each, for_all = number_after("prix", "price", "à", "at"), number_after("pour", "for")

    def meaning(typed: str) -> Price:
        amount = AMOUNT.meaning(re.sub(r"^[^0-9+-]*", "", fold(typed)))
        return Price(amount, is_total=not re.match(each, fold(typed)))

    pattern = rf"(?:{each}|{for_all})(?: ?k)?(?:{unit})?|{NUMBER}(?: ?k)?{unit}"
    return Field("price", Text("prix", "price"), NOTHING, meaning, second_pattern=pattern)


def lots_of(reading: Reading) -> list[Lot]:
    """In a list such as ``blaster, 2 grenades``, a count goes with the item that it touches."""
    names, counts = reading.given["item"], reading.all(COUNT)
    if len(names) == 1 and len(counts) <= 1:
        return [Lot(names[0], counts[0] if counts else 1)]
    items = [piece for piece in reading.pieces if piece.field and piece.field.name == "item"]
    numbers: dict[int, int] = {}
    for piece, count in zip((p for p in reading.pieces if p.field is COUNT), counts, strict=True):
        spans = (sorted((piece.start, piece.end, item.start, item.end)) for item in items)
        touched = [n for n, s in enumerate(spans) if not reading.typed.folded[s[1] : s[2]].strip()]
        if len(touched) == 2 and reading.typed.folded[piece.start : piece.end] == "+":
            continue  # it only joins them
        if len(touched) != 1 or touched[0] in numbers:
            raise refusal(
                "Écrivez chaque quantité devant son objet, comme « 2 cordes, 3 rations ».",
                "Write each count before its item, as in “2 ropes, 3 rations”.",
            )
        numbers[touched[0]] = count
    return [Lot(name, numbers.get(place, 1)) for place, name in enumerate(names)]


def only_lot(reading: Reading) -> Lot:
    lot, *others = lots_of(reading)
    if others:
        raise refusal(
            "Cette balise vaut ici pour un seul objet. Écrivez-en une pour chacun.",
            "Here this tag is for one item. Write one for each.",
        )
    return lot
