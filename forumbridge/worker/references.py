"""The line by which the bot knows its own reply again, such as ``réf. 1287-rk3f9q``.

It is a digest of what is answered and of the answer's figures, and no counter, so it comes out the
same after a restore just when the answer does. It is keyed with the secret of the dice, so nobody
can post it ahead of the bot, or learn a secret roll from it.
"""

import base64
import hmac
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from forumbridge.game.posts.finding import fingerprint
from forumbridge.language import Language
from forumbridge.message import Line, Span, Style
from forumbridge.phrases import phrase

_LABEL = phrase("ref.")
_REFERENCE = r"r[ée]f\.\s+(\d{1,15}-[ren][a-z2-7]{5}(?:-\d{1,4})?)(?:\.[a-z2-7]{5})?"
# A line of its own, so that a note which the bot repeats inside another line is never one.
_LINE = re.compile(rf"^[^\S\n]*{_REFERENCE}(?:\s+\(\d+/\d+\))?[^\S\n]*$", re.MULTILINE)
_NUMBERED = re.compile(rf"{_REFERENCE}(?:\s+\(\d+/(\d{{1,4}})\))?")


class ReplyKind(StrEnum):
    RESULT = "r"
    REFUSAL = "e"
    NOTICE = "n"


@dataclass(frozen=True)
class Subject:
    """What a reply answers: all of a post's tags so far, or a notice's nonce."""

    kind: ReplyKind
    post_id: int
    tags: Sequence[str] = ()
    nonce: str = ""
    # Empty in the references of format 1.
    figures: str = ""

    def digest(self, secret: bytes, part: int = 1) -> str:
        tags = [fingerprint(tag) for tag in self.tags]
        answered = json.dumps(["reference", self.kind, self.post_id, tags, self.nonce, part])
        digest = base64.b32encode(hmac.digest(secret, (answered + self.figures).encode(), "sha256"))
        return digest[:5].decode().lower()

    def reference(self, secret: bytes, part: int = 1) -> str:
        first = f"{self.post_id}-{self.kind}{self.digest(secret, part)}"
        return first if part == 1 else f"{first}-{part}"


def reference_line(
    reference: str, part: int, parts: int, language: Language, check: str = ""
) -> Line:
    """``check`` is a digest of the figures, for a reference that does not depend on them."""
    ending = (f".{check}" if check else "") + (f" ({part}/{parts})" if parts > 1 else "")
    return (Span(f"{_LABEL.say(language)} {reference}{ending}", Style.SMALL),)


def references_in(text: str) -> list[str]:
    return _LINE.findall(text)


def replies_in(text: str) -> dict[str, str]:
    """Return each reference in the text, with the words that it ends: posts may be merged."""
    replies: dict[str, str] = {}
    start = 0
    for mention in _NUMBERED.finditer(text):
        replies[mention[1]], start = text[start : mention.end()], mention.end()
    return replies


def part_count(words: str) -> int:
    """Read the number of parts from the reference line at the end of those words."""
    return max((int(mention[2] or 1) for mention in _NUMBERED.finditer(words)), default=1)


def answered_post_id(reference: str) -> int:
    return int(reference.partition("-")[0])


def kind_of(reference: str) -> ReplyKind:
    return ReplyKind(reference.split("-")[1][0])


def is_a_result(reference: str) -> bool:
    return kind_of(reference) is ReplyKind.RESULT


def opens_an_answer(reference: str) -> bool:
    """Tell whether this is the first part of a result or of a refusal."""
    return is_a_first_part(reference) and kind_of(reference) is not ReplyKind.NOTICE


def is_a_first_part(reference: str) -> bool:
    return reference.count("-") == 1


def edit_notice_subject(post_id: int) -> Subject:
    """The subject is the same each time, so the topic is told once however often a post changes."""
    return Subject(ReplyKind.NOTICE, post_id, nonce="edited")


# What the GM or a player typed, which the board may have drawn with smileys.
_REMARK = re.compile(r"[«“].*|(?:Motif|Reason)\s?:.*")
_ROLL_NUMBER = re.compile(r"(?<!message )(?<!post )\b(?:n°|no\.)\s([0-9]{1,9})\b", re.I)
_DATE = re.compile(r"\b[0-9]{2}/[0-9]{2}/[0-9]{4}\b|\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b")


def own_words_of(reply: str) -> str:
    """Leave out of a reply's words the notes and the reasons that it repeats."""
    return _REMARK.sub("", reply)


def roll_numbers_in(reply: str) -> list[int]:
    return [int(number) for number in _ROLL_NUMBER.findall(own_words_of(reply))]


def dates_in(reply: str) -> Iterator[date]:
    for shown in _DATE.findall(own_words_of(reply)):
        with suppress(ValueError):
            yield date.fromisoformat("-".join(shown.split("/")[::-1]))
