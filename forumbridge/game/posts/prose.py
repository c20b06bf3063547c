"""Whether a bracket that opens with a keyword is a tag, or part of the story.

A keyword of version 1.0.0 makes a tag unless the bracket is plainly prose. Any other keyword, in
whichever definition, makes one only if the bracket is plainly a tag: stories had it first.
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from forumbridge.folding import ATOM, fold, near_miss
from forumbridge.game.catalogue import Catalogue
from forumbridge.game.limits import MAX_TAG_LENGTH
from forumbridge.game.names.roster import Roster, RosterWithNewcomers
from forumbridge.game.names.spelling import ARTICLE, SEPARATORS
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import TagDefinition
from forumbridge.game.tags.fields import A_DIE, AMOUNT, WHO, any_of
from forumbridge.game.tags.reading import Reading
from forumbridge.game.tags.scanning import FILLER, Scanner, TagText
from forumbridge.language import Language
from storage import rulebooks

_RELEASED = (
    *("jet", "roll", "check", "dégâts", "damage", "soins", "heal", "pnj", "npc", "xp"),
    *("progression", "train", "fiche", "sheet", "crédits", "transfert", "transfer", "prêt"),
    *("loan", "remboursement", "repay", "corriger", "correct", "annuler", "void"),
)
_RELEASED_KEYWORD = re.compile(rf" ?{any_of(_RELEASED)}")
LONGEST_READ = 50  # words, numbers and signs

_GAP = re.compile(rf"[ {SEPARATORS}]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_WORD_AND_NUMBER = re.compile(
    rf"(?:(?:{FILLER.pattern}) ?)?[^\W\d_]+[ {SEPARATORS}]+(?:x ?)?{AMOUNT.pattern} ?"
)
# Not a colon, which is how a story labels things, as in "[PV Kaël : 35]".
_FIRST_FIELD = re.compile(r"([^|;,:]+?) ?([|;,])")


def is_released(keyword: str, definition: TagDefinition) -> bool:
    """The name that a rulebook gives to its money counts as ``crédits``."""
    is_main = fold(keyword) in (fold(definition.keyword.fr), fold(definition.keyword.en))
    words = definition.keywords if is_main else (keyword,)
    return any(_RELEASED_KEYWORD.fullmatch(fold(word)) for word in words)


def is_for_own_character(definition: TagDefinition, rest: str) -> bool:
    """Tell whether this is a keyword alone, such as ``[fiche]``: a player's tag, but a GM's
    heading.
    """
    is_open = Role.PLAYER in definition.roles and definition.is_for_players is None
    return is_open and definition.required == (WHO,) and bool(_GAP.fullmatch(rest))


@dataclass(frozen=True)
class Bracket:
    """``start`` is where its first word ends."""

    typed: TagText
    start: int
    catalogue: Catalogue
    roster: Roster | None  # None where only its shape may be judged
    newcomers: Set[str] = frozenset()  # words of the names that earlier tags of the post bring in

    def is_tag(self, definition: TagDefinition) -> bool:
        if is_for_own_character(definition, self._rest):
            return True
        if is_released(self.typed.folded[: self.start], definition):
            return not self._is_plainly_prose(definition)
        if definition.is_meant and A_DIE.search(self._rest):
            return True
        if self.roster is None or self._is_long:
            return not definition.is_meant and self._has_the_shape_of_a_tag
        if definition.is_meant:
            return definition.is_meant(self._read(definition, self.roster))
        same_keyword = (d for d in self.catalogue.definitions if d.keyword == definition.keyword)
        return (
            self._has_the_shape_of_a_tag
            or self.opens_with_a_name
            or any(self._reads_or_nearly(self._read(each, self.roster)) for each in same_keyword)
        )

    def _reads_or_nearly(self, reading: Reading) -> bool:
        """``[pv Miro -5]`` is owed a suggestion, and not silence."""
        is_terse = self.typed.text[:1].islower() or bool(reading.bearers)
        return all(is_terse and fault.is_near_miss for fault in reading.faults)

    @cached_property
    def _rest_at(self) -> int:
        gap = _GAP.match(self.typed.folded, self.start)
        return gap.end() if gap else self.start

    @property
    def _rest(self) -> str:
        return self.typed.folded[self._rest_at :]

    @property
    def _is_long(self) -> bool:
        return len(ATOM.findall(self.typed.folded)) > LONGEST_READ

    @property
    def _initial(self) -> str:
        """Return the first letter after the keyword, as typed."""
        return self.typed.between(self._rest_at, len(self.typed.folded))[:1]

    def _read(self, definition: TagDefinition, roster: Roster) -> Reading:
        return self.catalogue.read(
            definition, self.typed, self.start, self._with_newcomers(roster), Language.FR
        )

    def _with_newcomers(self, roster: Roster) -> Roster:
        return RosterWithNewcomers(roster.db, roster.topic_id, self.newcomers)

    @property
    def _has_the_shape_of_a_tag(self) -> bool:
        """Accept ``[objet Zorba | corde]``, whoever Zorba is, not ``[Tour Nord | Coruscant]``."""
        field = _FIRST_FIELD.match(self._rest)
        is_barred = field is not None and field[2] == "|"
        return is_barred and self.typed.text[:1].islower() and self._initial.isupper()

    @property
    def opens_with_a_name(self) -> bool:
        """Tell whether a known or nearly known name and a separator come first, or a name new in
        this post.
        """
        article = ARTICLE.match(self._rest)
        word = _LETTERS.match(self._rest, article.end() if article else 0)
        if word and word[0] in self.newcomers and ":" not in self._rest:
            return True
        field = _FIRST_FIELD.match(self._rest)
        if field is None or self.roster is None or FILLER.match(field[1]):
            return False
        scanner = Scanner(TagText(field[1]), (WHO,), self._with_newcomers(self.roster), loose=True)
        return bool(scanner.understood()) or self._is_nearly_a_name(field[1], self.roster)

    def _is_nearly_a_name(self, words: str, roster: Roster) -> bool:
        npcs = rulebooks.current(roster.db).npcs.values()
        known = [*self.newcomers, *(spelling for npc in npcs for spelling in npc.spellings)]
        return near_miss(words, [*roster.resembling(words), *known]) is not None

    def _is_plainly_prose(self, definition: TagDefinition) -> bool:
        rest, roster = self._rest, self.roster
        if not rest:
            return True
        if roster is None or "|" in rest or not self._initial.islower():
            return False
        is_cut = len(self.typed.text) >= MAX_TAG_LENGTH - 1
        if is_cut or _WORD_AND_NUMBER.fullmatch(rest) or A_DIE.search(rest):
            return False
        reading = self._read(definition, roster)
        first = next(iter(reading.pieces), None)
        # With NPCs in the rulebook, any word reads as the name of one, and is refused only later.
        is_only_a_new_name = definition.new_names_with is WHO and reading.fields_given == {WHO.name}
        would_run = not (reading.faults or (is_only_a_new_name and rulebooks.current(roster.db).hp))
        if would_run or (first and first.field not in (None, WHO)):
            return False
        skills = [field for field in self.catalogue.fields if field.name == "skill"]
        scanner = Scanner(self.typed, (WHO, *skills), roster, loose=True)
        pieces = [*reading.pieces, *scanner.pieces(self.start)]
        if any(piece.bearers or piece.field in skills for piece in pieces):
            return False
        words = [rest, *_LETTERS.findall(rest)[:LONGEST_READ]]
        return not any(self._is_nearly_a_name(word, roster) for word in words if len(word) > 2)
