"""The test message, and the page that shows it, from which a theme can be learnt."""

import secrets
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from forumbridge.forum.http.page import Page

# BBCode, HTML, a mention, a hashtag and a smiley, all harmless should one get through.
SIGNS = "[b]a[/b] <i>b</i> &amp; @forumbridge #forumbridge :) (8)"
_ACCENTS = "é à ç œ « » − 🎲"


@dataclass(frozen=True)
class TrialMessage:
    """Each part carries a word that no other post has."""

    key: str = field(default_factory=lambda: f"fb{secrets.randbelow(10**8):08}")

    @property
    def first_word(self) -> str:
        return f"{self.key}a"

    @property
    def last_word(self) -> str:
        return f"{self.key}z"

    def bbcode(self, with_entities: str, with_look_alikes: str) -> str:
        """Take ``SIGNS`` escaped in both ways, since one message must settle which to use."""
        return "\n".join(
            (
                f"{self.first_word} Message de test de Forumbridge. Vous pouvez le supprimer.",
                "Forumbridge test message. You may delete it.",
                f"[quote]{self.key}q citation / quote[/quote]",
                f"[code]{self.key}c code[/code]",
                f"[b]{self.key}b[/b] {_ACCENTS}",
                f"{self.key}e {with_entities}",
                f"{self.key}l {with_look_alikes}",
                self.last_word,
            )
        )

    def is_whole(self, text: str) -> bool:
        """Tell whether the text runs from the first word to the last, with nothing before it."""
        return text.startswith(self.first_word) and self.last_word in text

    def has_more_after(self, text: str) -> bool:
        return not text.endswith(self.last_word)

    def leaks_quote_or_code(self, text: str) -> bool:
        return f"{self.key}q" in text or f"{self.key}c" in text

    def shows_bbcode(self, text: str) -> bool:
        return f"[b]{self.key}b" in text

    def keeps_accents(self, text: str) -> bool:
        # A board may draw the emoji as a picture.
        return _ACCENTS[:-1].strip() in text.replace("\xa0", " ")

    def entities_hold(self, text: str) -> bool:
        # An engine with no entities parts the signs with a space of no width.
        return f"{self.key}e {SIGNS}" in text.replace("\u200b", "")

    def look_alikes_hold(self, text: str, with_look_alikes: str) -> bool:
        return f"{self.key}l {with_look_alikes}" in text


@dataclass(frozen=True)
class Sample:
    """A topic page that shows the test message, with the markup of each post by its id."""

    page: Page
    posts: dict[int, str]
    own_id: int


@runtime_checkable
class Teachable(Protocol):
    """A board whose engine can tell where a post begins, whatever the theme."""

    def sample(self, topic_id: int, words: str) -> Sample | None:
        """Return the page near the topic's end on which a post holds these words."""
