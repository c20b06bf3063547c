"""Lines in both languages, and the way from a result to its lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import singledispatch

from forumbridge.game.commands.results import Result
from forumbridge.game.text.phrases import Value, as_text, quoted
from forumbridge.language import Language
from forumbridge.message import Message, Span, Style


@dataclass(frozen=True)
class Styled:
    value: Value
    style: Style


Part = Value | Styled
Lines = list[list[Part]]


def strong(value: Value) -> Styled:
    return Styled(value, Style.STRONG)


def quiet(value: Value) -> Styled:
    return Styled(value, Style.QUIET)


def verdict(value: Value, good: bool) -> Styled:
    return Styled(value, Style.GOOD if good else Style.BAD)


def remark(text: str) -> Lines:
    """A note or a reason, if there is one."""
    return [[quiet(quoted(text))]] if text else []


@singledispatch
def lines_of(result: Result) -> Lines:
    """Each kind of result registers its own wording."""
    raise TypeError(f"no wording for {type(result).__name__}")


def _span(part: Part, language: Language) -> Span:
    styled = part if isinstance(part, Styled) else Styled(part, Style.PLAIN)
    return Span(as_text(styled.value).say(language), styled.style)


def message_of(blocks: Iterable[Lines], language: Language) -> Message:
    return Message(
        tuple(
            tuple(tuple(_span(part, language) for part in parts) for parts in block)
            for block in blocks
            if block
        )
    )
