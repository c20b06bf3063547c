"""The steps of each topic's fights, and its time in the story. An undo marks a step."""

from dataclasses import dataclass
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records, from_row, select


class Action(StrEnum):
    JOIN = "join"
    LEAVE = "leave"
    NEXT_ROUND = "next_round"
    SET_STATE = "set_state"
    END_STATE = "end_state"
    END_FIGHT = "end_fight"
    SIDE_STORY = "side_story"
    MAIN_STORY = "main_story"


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


# The steps that count since the end of the topic's last fight.
_STANDING = """topic_id = ?1 AND NOT undone AND id > (SELECT coalesce(max(id), 0)
    FROM fight_steps WHERE topic_id = ?1 AND NOT undone AND action = 'end_fight')"""


def comings_and_goings(db: Database, topic_id: int) -> list[FightStep]:
    """Return who has joined the present fight and who has left it, oldest first."""
    clause = f"WHERE {_STANDING} AND action IN ('join', 'leave') ORDER BY +id"
    return _STEPS.select(db, clause, [topic_id])


def latest_states(
    db: Database, topic_id: int, character_id: int | None = None
) -> list[tuple[int, FightStep]]:
    """Return the last word on each named state, with its id, oldest first."""
    sql = f"""SELECT *, max(id) FROM fight_steps WHERE {_STANDING}
        AND action IN ('set_state', 'end_state') AND character_id = coalesce(?2, character_id)
        GROUP BY character_id, state ORDER BY +id"""
    return [
        (row["id"], from_row(FightStep, row)) for row in select(db, sql, [topic_id, character_id])
    ]


def rounds_after(db: Database, topic_id: int, step_id: int = 0) -> int:
    """Count the rounds that the present fight has begun after its first, and after that step."""
    sql = f"""SELECT count(*) FROM fight_steps WHERE topic_id = ?1 AND NOT undone
        AND action = 'next_round' AND id > max(?2,
            (SELECT min(id) FROM fight_steps WHERE {_STANDING} AND action = 'join'))"""
    return int(select(db, sql, [topic_id, step_id])[0][0])


def apart(db: Database, topic_id: int | None) -> int:
    """Return the topic's id if it keeps its own gauges, or else 0."""
    sql = """SELECT action FROM fight_steps WHERE topic_id = ? AND NOT undone
        AND action IN ('side_story', 'main_story') ORDER BY +id DESC LIMIT 1"""
    rows = select(db, sql, [topic_id]) if topic_id else []
    return topic_id if topic_id and rows and rows[0][0] == Action.SIDE_STORY else 0


def other_fights_of(db: Database, character_id: int, topic_id: int) -> list[int]:
    """Return the other topics in which the character joined a fight that has not ended."""
    sql = """SELECT DISTINCT topic_id FROM fight_steps AS joined
        WHERE action = 'join' AND character_id = ? AND topic_id != ? AND NOT undone
        AND NOT EXISTS (SELECT 1 FROM fight_steps WHERE topic_id = joined.topic_id
            AND NOT undone AND action = 'end_fight' AND id > joined.id)"""
    return [row[0] for row in select(db, sql, [character_id, topic_id])]


def of_command(db: Database, command_id: int) -> list[FightStep]:
    return _STEPS.select(db, "WHERE command_id = ? ORDER BY id", [command_id])


def in_topic(db: Database, topic_id: int) -> list[FightStep]:
    """Return all the topic's steps, oldest first."""
    return _STEPS.select(db, "WHERE topic_id = ? ORDER BY id", [topic_id])


def topic_ids(db: Database) -> list[int]:
    return [row[0] for row in select(db, "SELECT DISTINCT topic_id FROM fight_steps ORDER BY 1")]
