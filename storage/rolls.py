"""Rolls: a die that never changes, and the versions of all that surrounds it. Append-only."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from rules.roll import Difficulty, Outcome, threshold
from rules.skills import Skill
from storage.database import Database
from storage.origins import Origin
from storage.records import from_row, to_columns
from storage.rows import append, select, stamp


@dataclass(frozen=True)
class Terms:
    """All that is known of a roll before its die."""

    character_id: int | None  # None for a name with no sheet
    character: str
    skill: Skill
    rank: int
    rank_given: bool  # by the GM, rather than read from a sheet
    difficulty: Difficulty
    bonus: int
    penalty: int
    modifier: int
    target_id: int | None
    target: str
    target_ac: int
    damage: int | None
    raw: bool
    note: str
    secret: bool  # stays true once revealed

    @property
    def threshold(self) -> int:
        return threshold(self.rank, self.difficulty, self.bonus, self.penalty, self.modifier)


class Event(StrEnum):
    ROLLED = "rolled"
    CORRECTED = "corrected"
    VOIDED = "voided"
    REVEALED = "revealed"
    RESTORED = "restored"  # a correction or a void was undone, or that undo was


@dataclass(frozen=True)
class Version:
    origin: Origin
    event: Event
    reason: str
    terms: Terms
    outcome: Outcome
    void: bool
    hidden: bool  # secret, and not revealed yet


@dataclass(frozen=True)
class Roll:
    number: int
    key: str
    place: int
    die: int
    versions: tuple[Version, ...]  # oldest first

    @property
    def origin(self) -> Origin:
        return self.versions[0].origin

    @property
    def present(self) -> Version:
        return self.versions[-1]


def add(db: Database, key: str, place: int, die: int, version: Version) -> Roll:
    values = {"key": key, "place": place, "die": die, "topic_id": version.origin.topic_id}
    number = append(db, "rolls", values, "number")
    return add_version(db, Roll(number, key, place, die, ()), version)


def add_version(db: Database, roll: Roll, version: Version) -> Roll:
    append(db, "roll_versions", {"number": roll.number, **to_columns(version, stamp)})
    return Roll(roll.number, roll.key, roll.place, roll.die, (*roll.versions, version))


def where(db: Database, clause: str, values: Sequence[object] = ()) -> list[Roll]:
    """Oldest first. For the other modules of this package, since it takes SQL."""
    rows = select(
        db,
        "SELECT key, place, die, roll_versions.* FROM rolls JOIN roll_versions USING (number) "
        f"WHERE {clause} ORDER BY number, id",
        values,
    )
    versions = defaultdict(list)
    for row in rows:
        die = row["number"], row["key"], row["place"], row["die"]
        versions[die].append(from_row(Version, row))
    return [Roll(*die, versions=tuple(found)) for die, found in versions.items()]


def get(db: Database, number: int) -> Roll | None:
    return next(iter(where(db, "number = ?", [number])), None)


def with_key(db: Database, key: str) -> list[Roll]:
    return where(db, "key = ?", [key])


def all_rolls(db: Database) -> list[Roll]:
    return where(db, "1")


def last_number(db: Database) -> int:
    return int(select(db, "SELECT coalesce(max(number), 0) FROM rolls")[0][0])
