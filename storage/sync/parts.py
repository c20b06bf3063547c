"""How far each part of the board is in step with the campaign."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from storage.database import Database, transaction
from storage.records import Records


class Part(IntEnum):
    """In the order in which a round takes them. The number is also its alert's subject."""

    PRIVATE_NOTES = 1
    SHEETS_TOPIC = 2
    PROFILE = 3
    RPG_SHEET = 4
    REFUSALS = 5


@dataclass(frozen=True)
class PartState:
    part: Part
    # The campaign and the settings when it was last tried.
    stamp: str = ""
    # When to try it again, even with the same stamp.
    due_at: datetime | None = None
    failures: int = 0
    # None while some of it is left to write.
    in_step_at: datetime | None = None


_PARTS = Records("sync_parts", PartState)


def states(db: Database) -> dict[Part, PartState]:
    return {state.part: state for state in _PARTS.select(db, "")}


def save(db: Database, state: PartState) -> None:
    with transaction(db):
        _PARTS.save(db, state)


def forget(db: Database, part: Part) -> None:
    db.execute("DELETE FROM sync_parts WHERE part = ?", [part])


def doubt_the_board(db: Database) -> None:
    """Have the next round compare everything with what the board really shows."""
    with transaction(db):
        db.execute("DELETE FROM sync_parts")
        db.execute("DELETE FROM written_members")
        db.execute("UPDATE sheet_posts SET digest = ''")


def forget_post_ids(db: Database) -> None:
    """The board is giving them out again."""
    with transaction(db):
        for table in ("sheet_posts", "tidied_refusals", "private_notes"):
            db.execute(f"DELETE FROM {table}")
        doubt_the_board(db)
