"""A player's tag that only the GM may run, and that tag with the GM's difficulty and bonus."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from forumbridge.folding import ATOM, fold
from forumbridge.game.catalogue import catalogue_of, inside
from forumbridge.game.limits import MAX_PLAYER_TAG_WORDS, MAX_TAG_LENGTH
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.fields import WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Language
from rules.rulebook import Rulebook
from storage import characters, rulebooks
from storage.database import Database

_RULED = ("difficulty", "bonus")
_LARGEST_BONUS_OFFERED = 100


@dataclass(frozen=True)
class Ruling:
    difficulty: str | None = None
    bonus: int = 0

    def fields(self, rulebook: Rulebook, language: Language) -> list[str]:
        """Write the ruling as a tag would. The usual difficulty goes without saying."""
        is_usual = self.difficulty in (None, rulebook.default_difficulty)
        level = None if is_usual else rulebook.difficulties[self.difficulty or ""]
        names = [level.name.say(language)] if level else []
        return names + ([f"+{self.bonus}"] if self.bonus else [])


@dataclass(frozen=True)
class RequestedTag:
    reading: Reading
    keyword_end: int
    rulebook: Rulebook
    # What the GM may pick from: nothing, unless it is a check.
    difficulties: tuple[str, ...]
    bonuses: tuple[int, ...]

    @property
    def as_typed(self) -> Ruling:
        given = self.reading.given
        difficulty = given.get("difficulty", self.rulebook.default_difficulty)
        return Ruling(difficulty if self.difficulties else None, given.get("bonus", 0))

    def rulings(self) -> Iterator[Ruling]:
        for difficulty, bonus in product((None, *self.difficulties), self.bonuses or (0,)):
            yield Ruling(difficulty, bonus)

    def ruled(self, ruling: Ruling, language: Language) -> str:
        """The GM's difficulty and bonus take the place of any that the player typed."""
        typed = [x for x in self.reading.pieces if x.field and x.field.name in _RULED]
        changes = [((x.start, x.end), "") for x in typed]
        if all(x.field is not WHO for x in self.reading.pieces):
            # It runs as the GM's tag, and so must name the character that the player left out.
            name = self.reading.names()[0].spelling
            changes.insert(0, ((self.keyword_end, self.keyword_end), f" {name} |"))
        rest = self.reading.typed.rewritten(changes)
        return f"[{' | '.join([rest, *ruling.fields(self.rulebook, language)])}]"


def read_request(
    db: Database, account_id: int | None, tag: str, topic_id: int
) -> RequestedTag | None:
    """Read a request. It must read whole, and be about this account's characters alone."""
    is_whole = tag.endswith("]") and len(tag) <= MAX_TAG_LENGTH
    if not is_whole or len(ATOM.findall(fold(tag))) > MAX_PLAYER_TAG_WORDS:
        return None
    own = {character.id for character in characters.owned_by(db, account_id)}
    rulebook, typed = rulebooks.current(db), inside(tag)
    catalogue = catalogue_of(rulebook)
    found = catalogue.keyword_in(typed.folded) if own else None
    if found is None:
        return None
    roster = Roster(db, topic_id, for_player=True, player_id=account_id)
    # Two tags may share a keyword, as the transfers of credits and of items do.
    for definition in (x for x in catalogue.definitions if x.keyword == found[0].keyword):
        reading = catalogue.read(definition, typed, found[1], roster, Language.FR)
        named = [each.bearers for each in reading.names()]
        if reading.faults or not named or not all(x and own.issuperset(x.ids) for x in named):
            continue
        is_free = "dice" in reading.fields_given and reading.fields_given.isdisjoint(
            ("skill", "check", "attribute", "target_id")
        )
        ruled = set() if is_free else {x.name for x in definition.fields} & rulebook.used_by_checks
        most = min(rulebook.bonus.max, _LARGEST_BONUS_OFFERED) if rulebook.bonus else -1
        return RequestedTag(
            reading,
            found[1],
            rulebook,
            tuple(rulebook.difficulties) if "difficulty" in ruled else (),
            tuple(range(most + 1)) if "bonus" in ruled else (),
        )
    return None
