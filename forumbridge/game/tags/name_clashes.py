"""Refusing a name that is taken, or that would give a tag two readings.

The lexicon is passed in, since one of the tags checks names.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from forumbridge.folding import key_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.names.roster import Bearers, Roster, names_of
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.tags.lexicon import Lexicon
from forumbridge.game.tags.words import Bracket, Word
from forumbridge.phrases import quoted
from storage import characters, names
from storage.characters import Character, Detail
from storage.database import Database
from storage.names import Name, Usage

_OWN = (Usage.NAME, Usage.ALIAS)


@dataclass(frozen=True)
class _RosterWithout(Roster):
    """How a name would be read if its bearer did not exist."""

    character_id: int = 0

    def opening_with(self, atoms: Iterable[str]) -> dict[str, Bearers]:
        found = names.opening_with(self.db, None, atoms)
        others = (name for name in found if name.character_id != self.character_id)
        return {name.key: Bearers(name.usage, (name.character_id,)) for name in others}


# A name made of these alone would give a tag two readings. Any other word yields to a name.
_FIRM = frozenset(
    [
        "skill",
        "difficulty",
        "number",
        "signed",
        "on",
        "against",
        "raw",
        "secret",
        "mod",
        "rank",
        "split",
        "to",
    ]
)


def _reads_otherwise(db: Database, lexicon: Lexicon, spelling: str, character_id: int) -> bool:
    """Tell whether it is made only of other people's names and of words that tags use."""
    roster = _RosterWithout(db, None, character_id)
    words = Bracket(f"[{spelling}]", lexicon, roster).words

    def is_a_name(word: Word) -> bool:
        return "name" in word.senses and not (
            word.senses["name"].spelling or word.senses["name"].is_word
        )

    def is_firm(word: Word) -> bool:
        return "verb" not in word.senses and not _FIRM.isdisjoint(word.senses)

    if not all(is_a_name(word) or is_firm(word) or "little" in word.senses for word in words):
        return False
    # Somebody's first name is no rival: an exact name comes before it.
    telling = [word for word in words if "article" not in word.senses]
    return not (len(telling) == 1 and is_a_name(telling[0]))


def _ambiguous(spelling: str, field: str) -> GameError:
    return refusal(
        "{name} would make tags ambiguous: it also reads as other names or as the words of a tag. "
        "Choose another name.",
        name=quoted(spelling),
    ).about(field)


def _taken(db: Database, spelling: str, other: Name, field: str) -> GameError:
    return refusal(
        "{name} already means {bearer}. Choose another name.",
        name=quoted(spelling),
        bearer=characters.several(db, [other.character_id])[0].name,
    ).about(field)


class NameCheck:
    """For characters just written, in a transaction that can still be taken back.

    It remembers its findings, so that a file of many sheets that share a word stays quick.
    """

    def __init__(self, db: Database, lexicon: Lexicon) -> None:
        self._db = db
        self._lexicon = lexicon
        self._sound: set[tuple[int | None, str]] = set()

    def clashes(self, character: Character) -> list[GameError]:
        errors: dict[str, GameError] = {}
        for name in names_of(character):
            field = Detail.ALIASES if name.usage is Usage.ALIAS else Detail.NAME
            if error := self._clash(character, name, field):
                errors.setdefault(name.spelling if field is Detail.ALIASES else "", error)
        return list(errors.values())

    def _clash(self, character: Character, name: Name, field: Detail) -> GameError | None:
        topic_id = character.topic_id
        rivals = _OWN if topic_id is None else (Usage.TOPIC_NPC,)
        if name.usage in rivals:
            for other in names.matching(self._db, topic_id, [name.key]):
                if other.usage in rivals and other.character_id != character.id:
                    return _taken(self._db, name.spelling, other, field)
        if (topic_id, name.key) in self._sound:
            return None
        # The names that hold it too: "Garde" makes an older "Garde 2" ambiguous.
        for near in names.containing(self._db, topic_id, name.key):
            if near.usage in rivals and _reads_otherwise(
                self._db, self._lexicon, near.spelling, near.character_id
            ):
                return _ambiguous(name.spelling, field)
        self._sound.add((topic_id, name.key))
        return None


def check_npc_name(db: Database, lexicon: Lexicon, name: str, members: list[str]) -> None:
    for spelling in (name, members[-1]):
        check_spelling(spelling, Detail.NAME)
    for other in names.matching(db, None, [key_of(spelling) for spelling in (name, *members)]):
        raise _taken(db, other.spelling, other, Detail.NAME)
    if _reads_otherwise(db, lexicon, name, 0):
        raise _ambiguous(name, Detail.NAME)
