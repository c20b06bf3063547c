"""What was asked of each gauge, in the order of the story. The ledger has what came of it.

Each step also keeps the level that it led to. Changing the story makes some of these stale, and
``replay`` works them out again, only as far as they differ.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from rules.gauges import FOLLOWING, Level, Step
from rules.sheet import Stat
from storage.records import Row, append, from_row, select, to_columns

_OF_GAUGE = "character_id = ? AND gauge = ?"


@dataclass(frozen=True)
class Moment:
    """A place in the story. A roll has one even if it missed, since it may be corrected."""

    id: int
    cause: str | None  # the roll or blow, if it is one
    command_id: int | None  # the line of history whose undo takes its steps out
    undone: bool


@dataclass(frozen=True)
class GaugeStep:
    character_id: int
    gauge: Stat
    step: Step


def add_moment(db: Database, cause: str | None, command_id: int | None) -> Moment:
    values = {"cause": cause, "command_id": command_id, "undone": False}
    return Moment(append(db, "moments", values), cause, command_id, undone=False)


def moment_of(db: Database, cause: str) -> Moment:
    """Return the moment of this roll or blow. If it has none yet, it happens now."""
    rows = select(db, "SELECT * FROM moments WHERE cause = ?", [cause])
    return from_row(Moment, rows[0]) if rows else add_moment(db, cause, None)


def tie(db: Database, moment: Moment, command_id: int) -> None:
    db.execute("UPDATE moments SET command_id = ? WHERE id = ?", [command_id, moment.id])


def set_undone(db: Database, command_id: int, undone: bool) -> None:
    db.execute("UPDATE moments SET undone = ? WHERE command_id = ?", [undone, command_id])
    db.execute(
        "UPDATE gauge_steps SET value = NULL "
        "WHERE moment_id IN (SELECT id FROM moments WHERE command_id = ?)",
        [command_id],
    )


def add(db: Database, moment: Moment, step: GaugeStep, reached: Level | None = None) -> None:
    # A roll may be corrected to hit someone who came on the scene after it.
    sql = f"SELECT min(place) FROM gauge_steps WHERE {_OF_GAUGE}"
    # All the targets of a roll are hit at its moment, even one that a correction adds.
    of_roll, is_further, _ = (moment.cause or "").partition("/")
    when = moment_of(db, of_roll) if is_further else moment
    place = max(when.id, select(db, sql, [step.character_id, step.gauge])[0][0] or 0)
    level = reached._asdict() if reached else {}
    append(db, "gauge_steps", {"moment_id": moment.id, "place": place, **to_columns(step), **level})


def rewrite(db: Database, moment: Moment, steps: Iterable[GaugeStep]) -> None:
    for row in select(db, "SELECT * FROM gauge_steps WHERE moment_id = ?", [moment.id]):
        if following := _beside(db, row, later=True):
            db.execute("UPDATE gauge_steps SET value = NULL WHERE id = ?", [following["id"]])
    db.execute("DELETE FROM gauge_steps WHERE moment_id = ?", [moment.id])
    for step in steps:
        add(db, moment, step)


def _rows(db: Database, clause: str, *values: object) -> list[Row]:
    tables = "gauge_steps JOIN moments ON moments.id = moment_id"
    return select(db, f"SELECT gauge_steps.*, undone FROM {tables} WHERE {clause}", values)


def _step(row: Row) -> GaugeStep:
    return from_row(GaugeStep, row)


def at(db: Database, moment: Moment) -> list[GaugeStep]:
    return [_step(row) for row in _rows(db, "moment_id = ?", moment.id)]


def tied_to(db: Database, command_id: int) -> list[GaugeStep]:
    return [_step(row) for row in _rows(db, "command_id = ?", command_id)]


def _first(db: Database, clause: str, *values: object, order: str = "ASC") -> Row | None:
    clause = f"{_OF_GAUGE} AND {clause} ORDER BY place {order}, gauge_steps.id {order} LIMIT 1"
    return next(iter(_rows(db, clause, *values)), None)


def _beside(db: Database, row: Row, later: bool) -> Row | None:
    sign, order = (">", "ASC") if later else ("<", "DESC")
    values = row["character_id"], row["gauge"], row["place"], row["id"]
    return _first(db, f"(place, gauge_steps.id) {sign} (?, ?)", *values, order=order)


def _level(row: Row | None) -> Level:
    return Level(row["value"], row["maximum"]) if row else Level()


def settled(
    db: Database, character_id: int, gauge: Stat, before: Row | None = None
) -> Level | None:
    """Return where play last left the gauge, whatever its maximum has done since."""
    clause = "NOT undone AND move NOT IN (?, ?) AND (place, gauge_steps.id) < (?, ?)"
    end = (before["place"], before["id"]) if before else (1e18, 0)
    row = _first(db, clause, character_id, gauge, *FOLLOWING, *end, order="DESC")
    return _level(row) if row else None


def replay(db: Database, character_id: int, gauge: Stat) -> Level:
    """Return where the story, as it now stands, leaves this gauge."""
    while row := _first(db, "value IS NULL", character_id, gauge):
        level = _level(_beside(db, row, later=False))
        while row:
            follows = row["move"] in FOLLOWING
            if not row["undone"]:
                start = settled(db, character_id, gauge, row) if follows else None
                level = from_row(Step, row).taken_from(level, start)
            # What comes after a change of maximum also depends on the level before it.
            if level == _level(row) and not (follows or row["undone"]):
                break
            sql = "UPDATE gauge_steps SET value = ?, maximum = ? WHERE id = ?"
            db.execute(sql, [*level, row["id"]])
            row = _beside(db, row, later=True)
    return _level(_first(db, "1", character_id, gauge, order="DESC"))


def lost_in(db: Database, character_id: int, gauge: Stat, topic_id: int) -> int:
    """Return all that the gauge has lost to one topic's tags, as the story now stands."""
    sql = f"""SELECT coalesce(sum(lost), 0) FROM (
        SELECT lag(value) OVER (ORDER BY place, id) - value AS lost, moment_id, move
        FROM gauge_steps WHERE {_OF_GAUGE}
    ) JOIN moments ON moments.id = moment_id
    WHERE lost > 0 AND move IN ('add', 'set') AND ? = coalesce(
        (SELECT topic_id FROM rolls
            WHERE cause GLOB 'roll:*' AND number = CAST(substr(cause, 6) AS INTEGER)),
        (SELECT topic_id FROM commands WHERE commands.id = command_id))"""
    return int(select(db, sql, [character_id, gauge, topic_id])[0][0])
