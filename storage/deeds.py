"""Each tag or import that changed something, so that it can be found again and undone whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlite_utils import Database

from storage.records import Records, marks


class Marks(NamedTuple):
    """How far the history and the roll log go."""

    command: int
    roll: int


@dataclass(frozen=True)
class Deed:
    topic_id: int | None
    keyword: str  # the tag's, in English
    after_command: int
    last_command: int
    after_roll: int
    last_roll: int

    @property
    def command_ids(self) -> range:
        return range(self.after_command + 1, self.last_command + 1)


IMPORT = "import"
_DEEDS = Records("deeds", Deed)
_MARKS = """(SELECT coalesce(max(id), 0) FROM commands) AS command,
    (SELECT coalesce(max(number), 0) FROM rolls) AS roll"""


def marks_now(db: Database) -> Marks:
    return Marks(*db.execute(f"SELECT {_MARKS}").fetchone())


def add(db: Database, topic_id: int | None, keyword: str, before: Marks) -> None:
    """Note what was done since ``before``, if anything was."""
    sql = f"""INSERT INTO deeds SELECT NULL, ?1, ?2, ?3, command, ?4, roll
        FROM (SELECT {_MARKS}) WHERE command > ?3 OR roll > ?4"""
    db.execute(sql, [topic_id, keyword, *before])


def latest(
    db: Database, topic_id: int, up_to: Marks, keywords: Sequence[str], most: int
) -> list[Deed]:
    """Return the topic's deeds, the latest first. With no ``keywords``, they are of any kind."""
    clause = f"""WHERE topic_id = ? AND last_command <= ? AND last_roll <= ?
        AND (? OR keyword IN ({marks(keywords)})) ORDER BY id DESC LIMIT ?"""
    return _DEEDS.select(db, clause, [topic_id, *up_to, not keywords, *keywords, most])


def last_in(db: Database, topic_id: int) -> Deed | None:
    return _DEEDS.first(db, "WHERE topic_id = ? ORDER BY id DESC", [topic_id])


def import_with(db: Database, command_id: int) -> Deed | None:
    clause = (
        "WHERE topic_id IS NULL AND keyword = ? AND ? BETWEEN after_command + 1 AND last_command"
    )
    return _DEEDS.first(db, clause, [IMPORT, command_id])
