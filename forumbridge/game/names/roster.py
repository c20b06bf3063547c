"""Finding characters by the names that a GM types, exactly or loosely."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from forumbridge.folding import key_of
from forumbridge.game.names.spelling import EVERYONE, SMALL_WORDS, words_of
from storage import characters, names, scenes
from storage.characters import Character, CharacterKind
from storage.database import Database
from storage.names import Name, Usage

_PRECEDENCE = list(Usage)


def names_of(character: Character) -> list[Name]:
    return [
        Name(key_of(spelling), usage, character.id, spelling)
        for usage, spelling in _spellings(character)
    ]


def _spellings(character: Character) -> Iterator[tuple[Usage, str]]:
    if character.topic_id is None:
        # An archived sheet keeps its names, so that it can always come back.
        yield Usage.NAME, character.name
        yield from ((Usage.ALIAS, alias) for alias in character.aliases)
        first, _, rest = character.name.partition(" ")
        # "Garde" is no first name for "Garde 1": "Garde 2" would be read as him, with a bonus.
        if rest and not rest[0].isdigit() and not character.archived:
            yield Usage.FIRST_NAME, first
    elif not character.archived:
        yield Usage.TOPIC_NPC, character.name
        if character.batch:
            yield Usage.BATCH, character.batch


@dataclass(frozen=True)
class Bearers:
    """Those who answer to one name."""

    usage: Usage
    ids: tuple[int, ...]
    # Where it was typed loosely: by a word of the name, or as "tous"; and the name in full.
    is_word: bool = False
    is_everyone: bool = False
    spelling: str = ""


@dataclass(frozen=True)
class Roster:
    """The names known in one topic; with no topic, those of the sheets alone."""

    db: Database
    topic_id: int | None = None
    for_player: bool = field(default=False, kw_only=True)
    # The player's account, whose character a tag with no name then means.
    player_id: int | None = field(default=None, kw_only=True)

    def among(self, keys: Sequence[str]) -> dict[str, Bearers]:
        found: dict[str, list[Name]] = {}
        for name in names.matching(self.db, self.topic_id, keys):
            found.setdefault(name.key, []).append(name)
        return {key: self._foremost(same) for key, same in found.items()}

    def find(self, name: str) -> Bearers | None:
        key = key_of(name)
        return self.among([key]).get(key)

    def resembling(self, typed: str) -> list[str]:
        return names.resembling(self.db, self.topic_id, key_of(typed))

    def words_like(self, typed: str) -> list[str]:
        """Return the words of longer names, where a near miss of one word may be sought."""
        letter = key_of(typed)[:1]
        spellings = names.with_a_word_starting(self.db, self.topic_id, letter)
        words = (word for spelling in spellings for word in spelling.split())
        return [word for word in words if len(word) > 3 and key_of(word).startswith(letter)]

    def _foremost(self, same: list[Name]) -> Bearers:
        usage = min((name.usage for name in same), key=_PRECEDENCE.index)
        ids = [name.character_id for name in same if name.usage is usage]
        if usage is Usage.FIRST_NAME:
            ids += names.former_bearers(self.db, same[0].key, self.topic_id)
        return Bearers(usage, tuple(sorted(set(ids))))

    def opening_none(self, atoms: Sequence[str]) -> set[str]:
        return names.opening_none(self.db, self.topic_id, atoms)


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
        """Find NPCs by their whole name, in the singular or the plural."""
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
    """Include those who bore the name before, so that it is in doubt and does not change hands."""
    ids = tuple(sorted({name.character_id for name in same}))
    present = [name for name in same if name.usage is not Usage.FORMER]
    is_one = len({name.key for name in present}) == 1
    if not is_one or len(ids) > len({name.character_id for name in present}):
        return Bearers(Usage.FIRST_NAME, ids, is_word=is_word)
    usage = present[0].usage if present[0].usage in _OF_NPCS else Usage.FIRST_NAME
    return Bearers(usage, ids, is_word=is_word, spelling=present[0].spelling)


def _everyone(roster: Roster) -> tuple[int, ...]:
    named = scenes.mentioned_in(roster.db, roster.topic_id or 0)
    sheets = {each.id: each for each in characters.several(roster.db, named)}
    return tuple(
        id_ for id_ in named if sheets[id_].kind is CharacterKind.PC and not sheets[id_].archived
    )


def keep_word(db: Database, typed: str, bearers: Bearers) -> None:
    """Note that a tag has meant someone by this word, so that ``rename`` guards it like a first
    name.
    """
    for character in characters.several(db, bearers.ids):
        names.add(db, character.topic_id, Name(key_of(typed), Usage.FORMER, character.id, typed))


@dataclass(frozen=True)
class RosterWithNewcomers(Roster):
    """Nobody bears them yet, so it can tell whether a tag reads, and not whom it means."""

    words: Set[str] = frozenset()  # of their names: folded, and in the singular

    def among(self, keys: Sequence[str]) -> dict[str, Bearers]:
        expected = {key: Bearers(Usage.TOPIC_NPC, ()) for key in keys if self._expects(key)}
        return expected | super().among(keys)

    def opening_none(self, atoms: Sequence[str]) -> set[str]:
        return {atom for atom in super().opening_none(atoms) if not self._expects(atom)}

    def _expects(self, key: str) -> bool:
        name = key.rstrip("0123456789").removesuffix(" ")
        words = [word for word in name.split() if word not in ("-", "'")]
        is_whole = bool(words) and name[-1].isalpha() and words[-1] not in SMALL_WORDS
        return is_whole and all(singular_key(word) in self.words for word in words)
