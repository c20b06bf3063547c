"""Text that a GM or a player reads, always in both French and English."""

from dataclasses import dataclass
from enum import StrEnum


class Language(StrEnum):
    FR = "fr"
    EN = "en"


@dataclass(frozen=True)
class Text:
    """One sentence in both languages, so that the reader's language is chosen last."""

    fr: str
    en: str

    def say(self, language: Language | str) -> str:
        return self.fr if language == Language.FR else self.en

    def __add__(self, other: "Text") -> "Text":
        """Return this sentence, then the other."""
        return Text(" ".join((self.fr, other.fr)), " ".join((self.en, other.en)))
