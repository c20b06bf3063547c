"""The line by which the bot knows its own reply again, such as ``réf. 1287-rk3f9q``.

It is a digest of what is answered and no counter, so it comes out the same after a restore. It is
keyed with the secret of the dice, so nobody can post it ahead of the bot.
"""

import base64
import hmac
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from forumbridge.game.posts.resolving import fingerprint
from forumbridge.language import Language, Text
from forumbridge.message import Line, Span, Style

_LABEL = Text("réf.", "ref.")
_REFERENCE = r"r[ée]f\.\s+(\d{1,15}-[ren][a-z2-7]{5}(?:-\d{1,4})?)"
# A line of its own, so that a note which the bot repeats inside another line is never one.
_LINE = re.compile(rf"^[^\S\n]*{_REFERENCE}(?:\s+\(\d+/\d+\))?[^\S\n]*$", re.MULTILINE)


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

    def reference(self, secret: bytes, part: int = 1) -> str:
        tags = [fingerprint(tag) for tag in self.tags]
        answered = json.dumps(["reference", self.kind, self.post_id, tags, self.nonce, part])
        digest = base64.b32encode(hmac.digest(secret, answered.encode(), "sha256"))
        first = f"{self.post_id}-{self.kind}{digest[:5].decode().lower()}"
        return first if part == 1 else f"{first}-{part}"


def reference_line(reference: str, part: int, parts: int, language: Language) -> Line:
    numbering = f" ({part}/{parts})" if parts > 1 else ""
    return (Span(f"{_LABEL.say(language)} {reference}{numbering}", Style.QUIET),)


def references_in(text: str) -> list[str]:
    return _LINE.findall(text)


def mentioned_references(text: str) -> list[str]:
    """Anywhere in the text. They prove nothing."""
    return re.findall(_REFERENCE, text)


def answered_post_id(reference: str) -> int:
    return int(reference.partition("-")[0])


def opens_an_answer(reference: str) -> bool:
    """The first part of a result or of a refusal."""
    _, digest, *later_part = reference.split("-")
    return not later_part and not digest.startswith(ReplyKind.NOTICE)
