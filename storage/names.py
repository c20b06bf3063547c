"""The folded names by which tags find characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from storage.database import Database
from storage.rows import marks, select

_CAMPAIGN = -1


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


def _where(db: Database, topic_id: int | None, clause: str, values: Sequence[str]) -> list[Name]:
    rows = select(
        db,
        f"SELECT * FROM names WHERE scope IN (?, ?) AND {clause}",
        [_CAMPAIGN, _scope(topic_id), *values],
    )
    return [
        Name(row["key"], Usage(row["usage"]), row["character_id"], row["spelling"]) for row in rows
    ]


def matching(db: Database, topic_id: int | None, keys: Sequence[str]) -> list[Name]:
    return _where(db, topic_id, f"key IN ({marks(keys)})", keys)


def containing(db: Database, topic_id: int | None, key: str) -> list[Name]:
    return _where(db, topic_id, "instr(' ' || key || ' ', ?)", [f" {key} "])


def known_in(db: Database, topic_id: int | None) -> list[Name]:
    return _where(db, topic_id, "1", [])
