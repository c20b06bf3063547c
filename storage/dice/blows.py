"""Raw damage dealt without a roll, and its place among the rolls of its post."""

from dataclasses import dataclass

from storage.database import Database
from storage.dice import rolls
from storage.records import from_row
from storage.rows import append, select


@dataclass(frozen=True)
class Blow:
    id: int
    after_roll: int
    target_id: int
    target_ac: int
    damage: int


def add(db: Database, key: str, target_id: int, target_ac: int, damage: int) -> Blow:
    values = {
        "after_roll": rolls.last_number(db),
        "target_id": target_id,
        "target_ac": target_ac,
        "damage": damage,
    }
    return Blow(append(db, "blows", {"key": key, **values}), **values)


def with_key(db: Database, key: str) -> list[Blow]:
    rows = select(db, "SELECT * FROM blows WHERE key = ? ORDER BY id", [key])
    return [from_row(Blow, row) for row in rows]
