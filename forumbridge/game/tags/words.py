"""Cutting a bracket into words, once, from left to right. The longest word wins."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from forumbridge.folding import APOSTROPHES, ATOM, DOUBLE_QUOTES, fold_character, tidy
from forumbridge.game.limits import MAX_NAME_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import Bearers, LooseNames, Roster
from forumbridge.game.names.spelling import SEPARATORS
from forumbridge.game.tags.lexicon import Lexicon, Senses, stem
from forumbridge.game.tags.numbers import DICE, NUMBER

# Read on the text as typed, where « » can still be told from the quotes within them.
_QUOTED = re.compile(
    rf"«[^«»]*»|“[^“”]*”|[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*[{DOUBLE_QUOTES}]"
    rf"|(?<!\w)[{APOSTROPHES}].*?[{APOSTROPHES}](?= ?(?:[|;,]|$))"
)
_TIMES = re.compile(r"[x*] ?([0-9]{1,12})(?![^\W_])")
_UNKNOWN = re.compile(r"\w+(?:['-]\w+)*|.")
_GOES_ON = re.compile(r"[-'][^\W\d_]|-[a-z]*[0-9]+[a-z]")
_POSSESSIVE = re.compile(r"'s\b")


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

    def end_of_quotation(self, start: int) -> int | None:
        match = _QUOTED.match(self.text, self._origins[start])
        if match is None:
            return None
        return next(at for at, origin in enumerate(self._origins) if origin >= match.end())

    def rewritten(self, replacements: list[tuple[tuple[int, int], str]]) -> str:
        pieces, position = [], 0
        for (start, end), replacement in sorted(replacements, key=lambda item: item[0]):
            kept = self.between(position, start)
            pieces += [kept, replacement] if replacement else [kept.rstrip(" |;,")]
            position = end
        return ("".join(pieces) + self.between(position, len(self.folded))).lstrip(" |;,")


@lru_cache(maxsize=MAX_TAGS)
def inside(tag: str) -> TagText:
    return TagText(tag[1:].removesuffix("]"))


class Word(NamedTuple):
    start: int
    end: int
    text: str
    # Empty for a word that is not known.
    senses: Senses
    # The separator before it, if there is one: a bar, a comma or a colon.
    after: str


class Bracket:
    """The inside of a bracket, with what its words may mean in one topic."""

    def __init__(self, tag: str, lexicon: Lexicon, roster: Roster) -> None:
        self.typed, self.lexicon, self.roster = inside(tag), lexicon, roster
        self._folded = self.typed.folded
        self._atoms = list(ATOM.finditer(self._folded))
        self._names = roster.opening_with({atom[0] for atom in self._atoms})
        self.words = list(self._cut())

    @property
    def has_bars(self) -> bool:
        return any(word.after == "|" for word in self.words)

    def _cut(self) -> Iterator[Word]:
        end, after, depth = 0, "", 0
        for at, atom in enumerate(self._atoms):
            if atom.start() < end:
                continue
            if atom[0] in SEPARATORS:
                if atom[0] in "|;":
                    after, depth = "|", 0
                elif not (after or depth):
                    after = atom[0]
                continue
            end, senses = self._word_at(at)
            depth = max(0, depth + (atom[0] == "(" and "(" in senses) - (atom[0] == ")"))
            yield Word(atom.start(), end, self.typed.between(atom.start(), end), senses, after)
            after = ""

    def _word_at(self, at: int) -> tuple[int, Senses]:
        start, folded = self._atoms[at].start(), self._folded
        if folded[start] in "\"'" and (end := self.typed.end_of_quotation(start)):
            # This is how Forumactif writes a mention.
            is_mention = folded[:start].rstrip().endswith("@")
            words = self.typed.between(start, end)[1:-1].strip()
            bearers = self.roster.find(words) if is_mention else None
            return end, {"name": bearers} if bearers else {"quoted": words}
        found = [*self._known(at), *self._figures(start), *self._named(at, self._names.get)]
        if not any(senses.keys() - {"little", "article"} for _, senses in found):
            found += self._named(at, self._loose.find) if folded[start].isalpha() else ()
        elif any("all" in senses or "little" in senses for _, senses in found):
            found += self._named(at, self._loose.everyone)
        if not found:
            unknown = _UNKNOWN.match(folded, start)
            return unknown.end() if unknown else start + 1, {}
        end = max(end for end, _ in found)
        return end, {k: v for each, senses in found if each == end for k, v in senses.items()}

    @cached_property
    def _loose(self) -> LooseNames:
        return LooseNames(self.roster, [atom[0] for atom in self._atoms])

    def _ends_a_word(self, end: int) -> bool:
        """Tell "jet" and "pv20" from the start of "jet-pack" or "R2D2"."""
        rest = self._folded[end : end + 12]
        if not self._folded[end - 1].isalnum() or _POSSESSIVE.match(rest):
            return True
        return not (_GOES_ON.match(rest) or re.match(r"[0-9]+[a-z]+[0-9]", rest))

    def _known(self, at: int) -> Iterator[tuple[int, Senses]]:
        key, start = "", self._atoms[at].start()
        for atom in self._atoms[at:]:
            if atom[0] == "-" and key.isalpha():
                continue
            key += stem(atom[0])
            if (senses := self.lexicon.senses.get(key)) and self._ends_a_word(atom.end()):
                yield atom.end(), _by_accent(senses, key, self.typed.between(start, atom.end()))
            if key not in self.lexicon.openings:
                return

    def _figures(self, start: int) -> Iterator[tuple[int, Senses]]:
        folded = self._folded
        is_signed = folded[start] in "+-"
        if dice := DICE.match(folded, start):
            yield dice.end(), {"signed_dice" if is_signed else "dice": dice[0]}
        elif number := NUMBER.match(folded, start):
            yield number.end(), {"signed" if is_signed else "number": number[0]}
        elif times := _TIMES.match(folded, start):
            yield times.end(), {"times": int(times[1])}

    def _named(
        self, at: int, find: Callable[[str], Bearers | None]
    ) -> Iterator[tuple[int, Senses]]:
        key, limit = "", self._atoms[at].start() + 2 * MAX_NAME_LENGTH
        for atom in self._atoms[at : at + _LONGEST_NAME]:
            if atom[0] in SEPARATORS or atom.end() > limit:
                return
            key = f"{key} {atom[0]}".lstrip()
            is_cut = atom[0][-1].isalnum() and self._folded[atom.end() : atom.end() + 1].isalnum()
            if (bearers := find(key)) and not is_cut and self._ends_a_word(atom.end()):
                yield atom.end(), {"name": bearers}


_LONGEST_NAME = 20


def _by_accent(senses: Senses, key: str, typed: str) -> Senses:
    """Only its accent tells "dé" from "de", and "à" from "a"."""
    if key not in ("de", "a") or not typed.isascii():
        return senses
    return {k: v for k, v in senses.items() if k != ("keyword" if key == "de" else "little")}
