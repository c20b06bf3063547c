"""Which names a character may bear: those that leave every tag with one reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from forumbridge.game.errors import GameError
from forumbridge.game.limits import MAX_NAME_LENGTH, check_length
from forumbridge.game.names.roster import Bearers, Roster, names_of
from forumbridge.game.tags.grammar.scanning import COUNT, SEPARATORS, Scanner
from forumbridge.game.tags.grammar.typed import Typed
from forumbridge.game.text.folding import fold, key_of
from forumbridge.game.text.phrases import phrase, quoted
from forumbridge.language import Text
from storage import characters, names
from storage.characters import Character, Detail
from storage.database import Database
from storage.names import Name, Usage

_FORBIDDEN = re.compile(rf'[\[\]"{SEPARATORS}]')
_OWN = (Usage.NAME, Usage.ALIAS)


@dataclass(frozen=True)
class _RosterWithout(Roster):
    """How a name would be read if its bearer did not exist."""

    character_id: int = 0

    def among(self, keys: Sequence[str]) -> dict[str, Bearers]:
        found = (names.borne_by_another(self.db, key, self.character_id) for key in keys)
        return {name.key: Bearers(name.usage, (name.character_id,)) for name in found if name}


def check_spelling(name: str, field: str) -> None:
    check_length(name, MAX_NAME_LENGTH, field)
    folded = fold(name)
    if not any(letter.isalpha() for letter in folded):
        text = Text("Un nom contient au moins une lettre.", "A name has at least one letter.")
        raise GameError(text, field)
    counted = any(match.end() == len(folded) for match in re.finditer(" " + COUNT.pattern, folded))
    if _FORBIDDEN.search(folded) or counted:
        text = phrase(
            "{name} serait mal lu dans une balise. Un nom ne contient ni crochet, ni guillemet, "
            "ni | ; , : et ne finit pas par « x2 ».",
            "{name} would be misread in a tag. A name holds no bracket, no quote, "
            "none of | ; , : and does not end in “x2”.",
            name=quoted(name),
        )
        raise GameError(text, field)


def _reads_otherwise(db: Database, spelling: str, character_id: int) -> bool:
    """Whether it is made only of other people's names and of words that tags use."""
    # Imported late: the catalogue holds the tag that declares NPCs, which checks names here.
    from forumbridge.game.tags.catalogue import EVERY_FIELD

    typed = Typed(spelling)
    roster = _RosterWithout(db, None, character_id)
    pieces = Scanner(typed, EVERY_FIELD, roster).understood(most=MAX_NAME_LENGTH)
    if pieces is None:
        return False
    # Somebody's first name is no rival: an exact name comes before it.
    return not (len(pieces) == 1 and pieces[0].name_span == (0, len(typed.folded)))


def _ambiguous(spelling: str, field: str) -> GameError:
    text = phrase(
        "{name} rendrait des balises ambiguës : il se lit aussi comme d'autres noms ou comme "
        "des champs de balise. Choisissez un autre nom.",
        "{name} would make tags ambiguous: it also reads as other names or as the fields "
        "of a tag. Choose another name.",
        name=quoted(spelling),
    )
    return GameError(text, field)


def _taken(db: Database, spelling: str, other: Name, field: str) -> GameError:
    text = phrase(
        "{name} désigne déjà {bearer}. Choisissez un autre nom.",
        "{name} already means {bearer}. Choose another name.",
        name=quoted(spelling),
        bearer=characters.several(db, [other.character_id])[0].name,
    )
    return GameError(text, field)


class NameCheck:
    """For characters just written, in a transaction that can still be taken back.

    It remembers its findings, so that a file of many sheets that share a word stays quick.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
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
                self._db, near.spelling, near.character_id
            ):
                return _ambiguous(name.spelling, field)
        self._sound.add((topic_id, name.key))
        return None


def check_npc_name(db: Database, name: str, members: list[str]) -> None:
    for spelling in (name, members[-1]):
        check_spelling(spelling, Detail.NAME)
    for other in names.matching(db, None, [key_of(spelling) for spelling in (name, *members)]):
        raise _taken(db, other.spelling, other, Detail.NAME)
    if _reads_otherwise(db, name, 0):
        raise _ambiguous(name, Detail.NAME)
