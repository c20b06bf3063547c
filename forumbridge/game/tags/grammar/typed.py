"""A tag's text, folded for reading, with the way back to what was typed."""

import re

from forumbridge.game.text.folding import fold_character, tidy


class TagText:
    """Positions are those of ``folded``."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        letters: list[str] = []
        self._origins: list[int] = []
        for index, character in enumerate(self.text):
            for letter in fold_character(character):
                if letter != " " or letters[-1:] != [" "]:
                    letters.append(letter)
                    self._origins.append(index)
        self._origins.append(len(self.text))
        self.folded = "".join(letters)

    def between(self, start: int, end: int) -> str:
        return self.text[self._origins[start] : self._origins[end]]

    def end_of(self, pattern: re.Pattern[str], start: int) -> int | None:
        """Where ``pattern`` ends, if it matches the text as typed from ``start``."""
        match = pattern.match(self.text, self._origins[start])
        if match is None:
            return None
        return next(at for at, origin in enumerate(self._origins) if origin >= match.end())

    def rewritten(self, replacements: list[tuple[tuple[int, int], str]]) -> str:
        pieces, position = [], 0
        for (start, end), replacement in sorted(replacements, key=lambda item: item[0]):
            kept = self.between(position, start)
            pieces += [kept, replacement] if replacement else [kept.rstrip(" |;,")]
            position = end
        return "".join(pieces) + self.between(position, len(self.folded))
