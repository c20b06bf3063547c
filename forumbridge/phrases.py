"""Putting values into sentences, in both languages at once."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from forumbridge.folding import harmless
from forumbridge.language import Text
from forumbridge.translations import in_french


class InBothLanguages(Protocol):
    """A ``Text``, or a name from a rulebook."""

    @property
    def fr(self) -> str: ...

    @property
    def en(self) -> str: ...


Value = InBothLanguages | str | int

_LOOSE_SPACES = re.compile(r" (?:(?=[:;?!»·]|%(?!\())|(?<=« ))")


def as_text(value: Value) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, int):
        digits = f"{value:,}".replace("-", "−")
        return Text(digits.replace(",", "\u00a0"), digits)
    # A refusal quotes text before it is tidied, and format 1 stored some as it came.
    if isinstance(value, str):
        words = harmless(value)
        return Text(words, words)
    return Text(value.fr, value.en)


def phrase(english: str, /, **values: Value) -> Text:
    """Make a sentence in both languages. What a user typed goes in ``values``."""
    return phrase_for(None, english, **values)


def phrase_for(context: str | None, english: str, /, **values: Value) -> Text:
    """Do the same for English words whose French depends on where they stand."""
    french = in_french(english, context)
    if not values:
        return Text(french, english)
    in_fr, in_en = {}, {}
    for name, value in values.items():
        text = as_text(value)
        in_fr[name], in_en[name] = text.fr, text.en
    return Text(french.format_map(in_fr), english.format_map(in_en))


def bound(french: str) -> str:
    """Make no line break between a word and its punctuation."""
    return _LOOSE_SPACES.sub("\N{NO-BREAK SPACE}", french)


def joined(separator: str, values: Iterable[Value]) -> Text:
    texts = [as_text(value) for value in values]
    return Text(separator.join([x.fr for x in texts]), separator.join([x.en for x in texts]))


def signed(amount: int) -> Text:
    return joined("", ["+", amount]) if amount > 0 else as_text(amount)


def quoted(typed: str) -> Text:
    return phrase("“{typed}”", typed=typed)


def labelled(label: Value, value: Value) -> Text:
    return phrase("{label}: {value}", label=label, value=value)


def counted(count: int, one: Text, several: Text) -> Text:
    noun = Text(one.fr if abs(count) < 2 else several.fr, one.en if abs(count) == 1 else several.en)
    return joined(" ", [count, noun])


def day(moment: datetime) -> Text:
    return Text(moment.strftime("%d/%m/%Y"), moment.strftime("%Y-%m-%d"))


def capitalised(value: Value) -> Text:
    text = as_text(value)
    return Text(*(words[:1].upper() + words[1:] for words in (text.fr, text.en)))
