"""Finding characters by the names that a GM types, exactly or loosely."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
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
    # The names that earlier tags of the post will bring in. Nobody bears them yet.
    newcomers: frozenset[str] = field(default=frozenset(), kw_only=True)

    def among(self, keys: Sequence[str]) -> dict[str, Bearers]:
        return self._by_key(names.matching(self.db, self.topic_id, keys))

    def _by_key(self, known: Iterable[Name]) -> dict[str, Bearers]:
        found: dict[str, list[Name]] = {}
        for name in known:
            found.setdefault(name.key, []).append(name)
        return {key: self._foremost(same) for key, same in found.items()}

    def find(self, name: str) -> Bearers | None:
        key = key_of(name)
        return self.among([key]).get(key)

    def opening_with(self, atoms: Iterable[str]) -> dict[str, Bearers]:
        """Return the names that open with one of these words, by key."""
        return self._by_key(names.opening_with(self.db, self.topic_id, atoms))

    def expecting(self, spellings: Iterable[str]) -> "Roster":
        keys = {_in_the_singular(key_of(each).lstrip("0123456789 ")) for each in spellings}
        words = {word for key in keys for word in key.split() if word not in SMALL_WORDS}
        return replace(self, newcomers=self.newcomers | keys | words)

    def resembling(self, typed: str) -> list[str]:
        """List the names that may be offered for a slip. None is that of an unseen NPC."""
        key = key_of(typed)
        spellings = names.known_in_topic(self.db, self.topic_id, key[:1], key[-1:])
        words = (word for spelling in spellings for word in spelling.split() if len(word) > 3)
        return [*spellings, *words, *map(str.title, self.newcomers)]

    def _foremost(self, same: list[Name]) -> Bearers:
        usage = min((name.usage for name in same), key=_PRECEDENCE.index)
        ids = [name.character_id for name in same if name.usage is usage]
        if usage is Usage.FIRST_NAME:
            ids += names.former_bearers(self.db, same[0].key, self.topic_id)
        return Bearers(usage, tuple(sorted(set(ids))))


_OF_NPCS = (Usage.TOPIC_NPC, Usage.BATCH)
_PLURAL = re.compile(r"(?<=\w\w\w)[sx]\b")
_PLURAL_OF_AL = re.compile(r"(?<=\w\w[^e])aux\b")


def singular_key(key: str) -> str:
    return _PLURAL.sub("", _PLURAL_OF_AL.sub("al", key))


def _in_the_singular(key: str) -> str:
    return singular_key(key).rstrip("0123456789").removesuffix(" ")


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
        if _in_the_singular(key) in self.roster.newcomers:
            return Bearers(Usage.TOPIC_NPC, ())
        return self.everyone(key)

    def everyone(self, key: str) -> Bearers | None:
        if key in EVERYONE and not self.roster.for_player:
            return Bearers(Usage.NAME, party_in(self.roster), is_everyone=True)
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


def party_in(roster: Roster) -> tuple[int, ...]:
    """Return the PCs that a tag has named here, then those whose player has only one and posts."""
    db, topic_id = roster.db, roster.topic_id or 0
    named = scenes.mentioned_in(db, topic_id)
    sheets = {each.id: each for each in characters.several(db, named)}
    for author_id in scenes.authors_in(db, topic_id):
        if len(own := characters.owned_by(db, author_id)) == 1 and own[0].id not in sheets:
            named, sheets[own[0].id] = [*named, own[0].id], own[0]
    return tuple(
        id_ for id_ in named if sheets[id_].kind is CharacterKind.PC and not sheets[id_].archived
    )


def keep_word(db: Database, typed: str, bearers: Bearers) -> None:
    """Note that a tag has meant someone by this word, so that ``rename`` guards it."""
    for character in characters.several(db, bearers.ids):
        names.add(db, character.topic_id, Name(key_of(typed), Usage.FORMER, character.id, typed))
