"""What a command did, as data that can put itself into words."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from forumbridge.language import Language
from forumbridge.message import Message, Span, Style
from forumbridge.phrases import Value, as_text, quoted
from storage.characters import Character

_KEYS_IN_REFERENCES = frozenset(
    [
        "hp",
        "dex",
        "for",
        "sag",
        "acrobatics",
        "melee_weapons",
        "ranged_weapons",
        "athletics",
        "knowledge",
        "demolition",
        "stealth",
        "animal_handling",
        "sleight_of_hand",
        "computers",
        "intimidation",
        "throwing",
        "mechanics",
        "piloting",
        "first_aid",
        "investigation",
        "resistance",
        "survival",
        "deception",
        "vigilance",
    ]
)


@dataclass(frozen=True)
class Styled:
    value: Value
    style: Style
    is_ornament: bool = False
    data: str = ""


Part = Value | Styled
Lines = list[list[Part]]


def strong(value: Value) -> Styled:
    return Styled(value, Style.STRONG)


def quiet(value: Value) -> Styled:
    return Styled(value, Style.QUIET)


def small(value: Value) -> Styled:
    return Styled(value, Style.SMALL)


def accent(value: Value) -> Styled:
    return Styled(value, Style.ACCENT)


def ornament(text: str, style: Style = Style.ACCENT) -> Styled:
    return Styled(text, style, is_ornament=True)


def heading(value: Value, sign: str = "◆") -> list[Part]:
    return [ornament(sign), ornament("\N{NO-BREAK SPACE}", Style.PLAIN), accent(value)]


def verdict(value: Value, good: bool) -> Styled:
    return Styled(value, Style.GOOD if good else Style.BAD)


def remark(text: str) -> Lines:
    """Show a note or a reason, if there is one."""
    return [[quiet(quoted(text))]] if text else []


def is_a_remark(parts: Sequence[Part]) -> bool:
    return all(isinstance(part, Styled) and part.style is Style.QUIET for part in parts)


def _span(part: Part, language: Language) -> Span:
    if not isinstance(part, Styled):
        return Span(as_text(part).say(language))
    return Span(as_text(part.value).say(language), part.style, part.is_ornament, data=part.data)


def message_of(blocks: Iterable[Lines], language: Language) -> Message:
    return Message(
        tuple(
            tuple(tuple(_span(part, language) for part in parts) for parts in block)
            for block in blocks
            if block
        )
    )


class Result:
    """One block of a reply."""

    @property
    def is_a_row(self) -> bool:
        """Several of its kind in a row share one block."""
        return False

    def lines(self) -> Lines:
        raise NotImplementedError

    def compact_lines(self) -> tuple[Lines, Lines]:
        """Return what a compact reply shows, and the working that it folds away."""
        return self.lines(), []

    def figures(self) -> Iterable[object]:
        """Return the dice, outcomes and amounts that must come out the same after a restore.

        Names, dates, ids, roll numbers and running totals are left out. Replies on boards carry a
        digest of these figures, so what an existing result returns here must never change.
        """
        return ()


def figures_of(results: Iterable[Result]) -> str:
    return json.dumps([list(_flattened(result)) for result in results])


def _flattened(figure: object) -> Iterator[object]:
    """Zero, False and None give nothing, so a new figure with such a default changes no digest."""
    if isinstance(figure, Result):
        figure = figure.figures()
    if isinstance(figure, Iterable) and not isinstance(figure, str):
        for part in figure:
            yield from _flattened(part)
    elif figure:
        yield figure


def moves_between(before: Character, after: Character) -> list[int]:
    old, new = before.sheet, after.sheet
    return [new[stat] - old[stat] for stat in sorted({*old.values, *new.values})]


def key_as_figure(key: str) -> str | None:
    """Published references hold these keys, and no other key of a rulebook."""
    return key if key in _KEYS_IN_REFERENCES else None
