"""The steps of each topic's fights. An undo marks a step, and none is ever deleted."""

from dataclasses import dataclass
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records, select


class Action(StrEnum):
    JOIN = "join"
    LEAVE = "leave"
    NEXT_ROUND = "next_round"
    SET_STATE = "set_state"
    END_STATE = "end_state"
    END_FIGHT = "end_fight"


@dataclass(frozen=True)
class FightStep:
    topic_id: int
    command_id: int
    action: Action
    character_id: int | None = None
    roll_number: int | None = None  # the initiative of one who joins, unless they were down
    state: str = ""
    rounds: int | None = None  # None for a state with no set end
    modifier: int = 0
    undone: bool = False


_STEPS = Records("fight_steps", FightStep)


def add(db: Database, step: FightStep) -> None:
    _STEPS.save(db, step)


def set_undone(db: Database, command_id: int, undone: bool) -> None:
    db.execute("UPDATE fight_steps SET undone = ? WHERE command_id = ?", [undone, command_id])


def standing(db: Database, topic_id: int) -> list[FightStep]:
    """Return the steps that count since the end of the topic's last fight, oldest first."""
    return _STEPS.select(
        db,
        """WHERE topic_id = ?1 AND NOT undone AND id > coalesce((
            SELECT id FROM fight_steps WHERE topic_id = ?1 AND NOT undone AND action = ?2
            ORDER BY id DESC LIMIT 1
        ), 0) ORDER BY id""",
        [topic_id, Action.END_FIGHT],
    )


def in_topic(db: Database, topic_id: int) -> list[FightStep]:
    """Return all the topic's steps, oldest first."""
    return _STEPS.select(db, "WHERE topic_id = ? ORDER BY id", [topic_id])


def topic_ids(db: Database) -> list[int]:
    return [row[0] for row in select(db, "SELECT DISTINCT topic_id FROM fight_steps ORDER BY 1")]
