"""The folded names by which tags find characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from storage.database import Database
from storage.records import from_row
from storage.rows import marks, select

_CAMPAIGN = -1
_MOST_RESEMBLING = 200


class Usage(StrEnum):
    """In order of precedence, when one word has several."""

    NAME = "name"
    ALIAS = "alias"
    TOPIC_NPC = "topic_npc"
    BATCH = "batch"
    FIRST_NAME = "first_name"


@dataclass(frozen=True)
class Name:
    key: str
    usage: Usage
    character_id: int
    spelling: str


def _scope(topic_id: int | None) -> int:
    return _CAMPAIGN if topic_id is None else topic_id


def replace_all(
    db: Database, character_id: int, topic_id: int | None, names: Iterable[Name]
) -> None:
    db.execute("DELETE FROM names WHERE character_id = ?", [character_id])
    for name in names:
        db.execute(
            "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)",
            [_scope(topic_id), name.key, name.usage, character_id, name.spelling],
        )


def _where(db: Database, topic_id: int | None, clause: str, values: Sequence[object]) -> list[Name]:
    rows = select(
        db,
        f"SELECT * FROM names WHERE scope IN (?, ?) AND {clause}",
        [_CAMPAIGN, _scope(topic_id), *values],
    )
    return [from_row(Name, row) for row in rows]


def matching(db: Database, topic_id: int | None, keys: Sequence[str]) -> list[Name]:
    return _where(db, topic_id, f"key IN ({marks(keys)})", keys)


def containing(db: Database, topic_id: int | None, key: str) -> list[Name]:
    # The first test only spares most rows the second, which is slower.
    return _where(db, topic_id, "instr(key, ?) AND instr(' ' || key || ' ', ?)", [key, f" {key} "])


def borne_by_another(db: Database, key: str, character_id: int) -> Name | None:
    """Among the sheets."""
    found = _where(db, None, "key = ? AND character_id != ? LIMIT 1", [key, character_id])
    return next(iter(found), None)


def resembling(db: Database, topic_id: int | None, key: str) -> list[str]:
    """Spellings of about that length that start or end alike: where to look for a near miss."""
    rows = select(
        db,
        "SELECT DISTINCT spelling FROM names WHERE scope IN (?, ?) AND abs(length(key) - ?) <= 4 "
        "AND (substr(key, 1, 1) = ? OR substr(key, -1) = ?) LIMIT ?",
        [_CAMPAIGN, _scope(topic_id), len(key), key[:1], key[-1:], _MOST_RESEMBLING],
    )
    return [row["spelling"] for row in rows]
