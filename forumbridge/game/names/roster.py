"""Finding characters by the names that a GM types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from forumbridge.game.text.folding import key_of
from storage.database import Database
from storage.sheets import names
from storage.sheets.characters import Character
from storage.sheets.names import Name, Usage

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
        """The words of longer names, where a near miss of one word may be sought."""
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
