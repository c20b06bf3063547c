"""The roll log by pages, for the GM and for players."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlite_utils import Database

from rules.rulebook import Outcome
from storage import rolls
from storage.characters import PAGE_SIZE
from storage.records import select
from storage.rolls import Roll

Item = TypeVar("Item")


@dataclass(frozen=True)
class RollFilter:
    """Matches a roll as it now stands, after its corrections."""

    character_id: int | None = None
    skill: str | None = None  # or ``check:KEY``, for the rolls of a check that name no skill
    outcome: Outcome | None = None
    topic_id: int | None = None


@dataclass(frozen=True)
class HiddenRoll:
    """All that a player may know of a secret roll."""

    number: int


@dataclass(frozen=True)
class RollPage(Generic[Item]):
    rolls: tuple[Item, ...]  # newest first
    next_before: int | None


def _page(db: Database, wanted: RollFilter, before: int | None, public: bool) -> RollPage[Roll]:
    filters = {name: value for name, value in vars(wanted).items() if value is not None}
    clauses = [f"{name} = ?" for name in filters] + ["number < coalesce(?, 1e18)"]
    if public and filters:
        # A secret roll that answered a filter would give away what it matched.
        clauses.append("NOT hidden")
    found = rolls.where(
        db,
        f"number IN (SELECT number FROM roll_index WHERE {' AND '.join(clauses)} "
        "ORDER BY number DESC LIMIT ?)",
        [*filters.values(), before, PAGE_SIZE + 1],
    )
    shown = tuple(reversed(found))[:PAGE_SIZE]
    return RollPage(shown, shown[-1].number if len(found) > PAGE_SIZE else None)


def gm_page(db: Database, wanted: RollFilter, before: int | None = None) -> RollPage[Roll]:
    """``before`` is the ``next_before`` of the previous page."""
    return _page(db, wanted, before, public=False)


def public_page(
    db: Database, wanted: RollFilter, before: int | None = None
) -> RollPage[Roll | HiddenRoll]:
    page = _page(db, wanted, before, public=True)
    shown = tuple(HiddenRoll(roll.number) if roll.present.hidden else roll for roll in page.rolls)
    return RollPage(shown, page.next_before)


def face_counts(db: Database, sides: int) -> dict[int, int]:
    """Count how often each face of this die came up, with void rolls and without secret ones."""
    rows = select(db, "SELECT face, rolled FROM face_counts WHERE sides = ?", [sides])
    return dict.fromkeys(range(1, sides + 1), 0) | {row["face"]: row["rolled"] for row in rows}


def dice_thrown(db: Database) -> list[int]:
    """Return the sides of the dice that everyone has seen."""
    return [row[0] for row in select(db, "SELECT DISTINCT sides FROM face_counts ORDER BY sides")]
