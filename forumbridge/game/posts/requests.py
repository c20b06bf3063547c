"""A player's tag that only the GM may run, and that tag with the GM's difficulty and bonus."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from forumbridge.folding import ATOM
from forumbridge.game.catalogue import Candidate, catalogue_of
from forumbridge.game.errors import GameError
from forumbridge.game.features.rolls.fields import given_in
from forumbridge.game.limits import MAX_PLAYER_TAG_WORDS, MAX_TAG_LENGTH
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.fields import WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Language
from rules.rulebook import Rulebook
from storage import characters, progress, rulebooks
from storage.database import Database
from storage.requests import Request

_RULED = ("difficulty", "bonus", "bare_number")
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
    rulebook: Rulebook
    # What the GM may pick from: nothing, unless it is a check.
    difficulties: tuple[str, ...]
    bonuses: tuple[int, ...]

    @property
    def as_typed(self) -> Ruling:
        given = given_in(self.reading, self.rulebook)
        difficulty = given.get("difficulty", self.rulebook.default_difficulty)
        return Ruling(difficulty if self.difficulties else None, given.get("bonus", 0))

    def rulings(self) -> Iterator[Ruling]:
        for difficulty, bonus in product((None, *self.difficulties), self.bonuses or (0,)):
            yield Ruling(difficulty, bonus)

    def ruled(self, ruling: Ruling, language: Language) -> str:
        """The GM's difficulty and bonus take the place of any that the player typed."""
        reading = self.reading
        typed = [x.span for x in reading.pieces if x.field and x.field.name in _RULED]
        changes = [(span, "") for span in typed]
        if not reading.has(WHO):
            # It runs as the GM's tag, and so must name the character that the player left out.
            at = reading.keyword.end if reading.keyword else 0
            changes.insert(0, ((at, at), f" {reading.names()[0].spelling} |"))
        rest = reading.typed.rewritten(changes)
        return f"[{' | '.join([rest, *ruling.fields(self.rulebook, language)])}]"


def players_reading(roster: Roster, tag: str) -> Candidate | None:
    """Anyone can post, so a player's long tag is not read at all."""
    if len(tag) > MAX_TAG_LENGTH or len(ATOM.findall(tag)) > MAX_PLAYER_TAG_WORDS:
        return None
    return next(iter(catalogue_of(rulebooks.current(roster.db)).candidates(tag, roster)), None)


def read_request(
    db: Database, account_id: int | None, tag: str, topic_id: int
) -> RequestedTag | None:
    """Read a request. It must read whole, and be about this account's characters alone."""
    own = {character.id for character in characters.owned_by(db, account_id)}
    roster = Roster(db, topic_id, for_player=True, player_id=account_id)
    found = players_reading(roster, tag) if own and tag.endswith("]") else None
    if found is None or not found.reading.is_whole:
        return None
    reading, rulebook = found.reading, rulebooks.current(db)
    try:
        given_in(reading, rulebook)
    except GameError:
        return None
    named = [each.bearers for each in reading.names()]
    if not named or not all(each and own.issuperset(each.ids) for each in named):
        return None
    is_free = "dice" in reading.fields_given and reading.fields_given.isdisjoint(
        ("skill", "check", "attribute", "target_id")
    )
    fields = {field.name for field in reading.grammar.fields}
    ruled = set() if is_free else fields & rulebook.used_by_checks
    most = min(rulebook.bonus.max, _LARGEST_BONUS_OFFERED) if rulebook.bonus else -1
    return RequestedTag(
        reading,
        rulebook,
        tuple(rulebook.difficulties) if "difficulty" in ruled else (),
        tuple(range(most + 1)) if "bonus" in ruled else (),
    )


def request_key(db: Database, request: Request) -> str:
    """Return what a request's dice are drawn from."""
    return f"{request.post_id}/{progress.get(db).era}/request {request.place}"
