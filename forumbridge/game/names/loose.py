"""Names typed loosely: one word of a name, an NPC's plural, or ``tous``.

They are sought only for a tag that the exact names do not make readable.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from forumbridge.game.names.roster import Bearers, Roster
from forumbridge.game.names.spelling import EVERYONE, SMALL_WORDS, words_of
from forumbridge.game.text.folding import key_of
from storage.database import Database
from storage.scenes import mentions
from storage.sheets import characters, names
from storage.sheets.characters import Kind
from storage.sheets.names import Name, Usage

_OF_NPCS = (Usage.TOPIC_NPC, Usage.BATCH)
_PLURAL = re.compile(r"(?<=\w\w\w)[sx]\b")
_PLURAL_OF_AL = re.compile(r"(?<=\w\w[^e])aux\b")


def singular_key(key: str) -> str:
    return _PLURAL.sub("", _PLURAL_OF_AL.sub("al", key))


@dataclass(frozen=True)
class LooseNames:
    """For one tag, whose words are ``atoms``, so that one look-up serves it all."""

    roster: Roster
    atoms: Sequence[str]

    @cached_property
    def _candidates(self) -> list[Name]:
        words = {atom for atom in self.atoms if atom.isalpha()} - SMALL_WORDS
        return names.with_any_word(self.roster.db, self.roster.topic_id, words)

    @cached_property
    def _npcs(self) -> dict[str, list[Name]]:
        found: dict[str, list[Name]] = {}
        for name in self._candidates:
            if name.usage in _OF_NPCS:
                found.setdefault(singular_key(name.key), []).append(name)
        return found

    @cached_property
    def _by_word(self) -> dict[str, list[Name]]:
        found: dict[str, list[Name]] = {}
        for name in self._candidates:
            for word in _parts_of(name):
                found.setdefault(word, []).append(name)
        return found

    def npcs_called(self, key: str) -> Bearers | None:
        """By their whole name, in the singular or the plural."""
        same = self._npcs.get(singular_key(key))
        return _bearers(same, is_word=False) if same else None

    def find(self, key: str) -> Bearers | None:
        if bearers := self.npcs_called(key):
            return bearers
        # A sheet's name takes no plural: "Dorns" is a near miss.
        npcs = [name for name in self._by_word.get(singular_key(key), ()) if name.usage in _OF_NPCS]
        same = [*self._by_word.get(key, ()), *npcs]
        if any(name.usage is not Usage.FORMER for name in same):
            return _bearers(same, is_word=True)
        if key in EVERYONE and not self.roster.for_player:
            return Bearers(Usage.NAME, _everyone(self.roster), is_everyone=True)
        return None


def _parts_of(name: Name) -> Iterator[str]:
    if name.usage is Usage.FORMER:
        yield name.key
    if name.usage not in (Usage.ALIAS, Usage.FIRST_NAME):
        for word in words_of(name.spelling):
            yield singular_key(word) if name.usage in _OF_NPCS else word


def _bearers(same: Sequence[Name], is_word: bool) -> Bearers:
    """With those who bore it before, so that it is in doubt, and does not change hands."""
    ids = tuple(sorted({name.character_id for name in same}))
    present = [name for name in same if name.usage is not Usage.FORMER]
    is_one = len({name.key for name in present}) == 1
    if not is_one or len(ids) > len({name.character_id for name in present}):
        return Bearers(Usage.FIRST_NAME, ids, is_word=is_word)
    usage = present[0].usage if present[0].usage in _OF_NPCS else Usage.FIRST_NAME
    return Bearers(usage, ids, is_word=is_word, spelling=present[0].spelling)


def _everyone(roster: Roster) -> tuple[int, ...]:
    named = mentions.in_topic(roster.db, roster.topic_id or 0)
    sheets = {each.id: each for each in characters.several(roster.db, named)}
    return tuple(id_ for id_ in named if sheets[id_].kind is Kind.PC and not sheets[id_].archived)


def keep_word(db: Database, typed: str, bearers: Bearers) -> None:
    """Once a tag has meant someone by a word, ``bearing.py`` guards it like a first name."""
    for character in characters.several(db, bearers.ids):
        names.add(db, character.topic_id, Name(key_of(typed), Usage.FORMER, character.id, typed))
