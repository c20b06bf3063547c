"""The folded names by which tags find characters."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlite_utils import Database

from storage.records import from_row, marks, select

_CAMPAIGN = -1
_MOST_RESEMBLING = 200


class Usage(StrEnum):
    """In order of precedence, when one word has several."""

    NAME = "name"
    ALIAS = "alias"
    TOPIC_NPC = "topic_npc"
    BATCH = "batch"
    FIRST_NAME = "first_name"
    # Given up, archived, or a word of a name that a tag has used. It finds nobody, but keeps a
    # first name in doubt.
    FORMER = "former"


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
        add(db, topic_id, replace(name, character_id=character_id))


def add(db: Database, topic_id: int | None, name: Name) -> None:
    db.execute(
        "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)",
        [_scope(topic_id), name.key, name.usage, name.character_id, name.spelling],
    )


def _where(db: Database, topic_id: int | None, clause: str, values: Sequence[object]) -> list[Name]:
    rows = select(
        db,
        f"SELECT * FROM names WHERE scope IN (?, ?) AND usage != 'former' AND {clause}",
        [_CAMPAIGN, _scope(topic_id), *values],
    )
    return [from_row(Name, row) for row in rows]


def matching(db: Database, topic_id: int | None, keys: Sequence[str]) -> list[Name]:
    return _where(db, topic_id, f"key IN ({marks(keys)})", keys)


def everywhere(db: Database, key: str) -> list[Name]:
    """Find a name in any topic, former names too. The newest bearer comes first."""
    rows = select(db, "SELECT * FROM names WHERE key = ? ORDER BY character_id DESC", [key])
    return [from_row(Name, row) for row in rows]


def former_bearers(db: Database, key: str, topic_id: int | None = None) -> list[int]:
    sql = "SELECT character_id FROM names WHERE scope IN (?, ?) AND key = ? AND usage = 'former'"
    return [row[0] for row in select(db, sql, [_CAMPAIGN, _scope(topic_id), key])]


def with_any_word(db: Database, topic_id: int | None, words: Iterable[str]) -> list[Name]:
    """Return the sheets' names that hold one of these, former ones too, and the topic's own."""
    rows = select(
        db,
        "SELECT * FROM names WHERE scope IN (?1, ?2) AND (scope != ?1 OR ("
        "(usage = 'former' OR (usage = 'name' AND instr(key, ' '))) AND EXISTS ("
        "SELECT 1 FROM json_each(?3) WHERE instr(' ' || names.key || ' ', value))))",
        [_CAMPAIGN, _scope(topic_id), json.dumps([f" {word} " for word in words])],
    )
    return [from_row(Name, row) for row in rows]


def of_character(db: Database, character_id: int) -> list[Name]:
    rows = select(db, "SELECT * FROM names WHERE character_id = ?", [character_id])
    return [from_row(Name, row) for row in rows]


def opening_with(db: Database, topic_id: int | None, atoms: Iterable[str]) -> list[Name]:
    """Return the names that start with one of these words or signs."""
    rows = select(
        db,
        "SELECT names.* FROM json_each(?) CROSS JOIN names WHERE scope IN (?, ?) "
        "AND names.key >= value AND names.key < value || '!' AND usage != 'former'",
        [json.dumps(sorted(atoms)), _CAMPAIGN, _scope(topic_id)],
    )
    return [from_row(Name, row) for row in rows]


def containing(db: Database, topic_id: int | None, key: str) -> list[Name]:
    # The first test only spares most rows the second, which is slower.
    return _where(db, topic_id, "instr(key, ?) AND instr(' ' || key || ' ', ?)", [key, f" {key} "])


def known_in_topic(db: Database, topic_id: int | None, first: str, last: str) -> list[str]:
    """Return the spellings that players know there, if one of their words starts or ends so."""
    rows = select(
        db,
        """SELECT DISTINCT spelling FROM names JOIN characters ON characters.id = character_id
        WHERE scope IN (?1, ?2) AND usage != 'former'
            AND (instr(' ' || names.key, ' ' || ?3) OR substr(names.key, -1) = ?4)
            AND (kind = 'pc' OR scope != ?1 OR EXISTS (SELECT 1 FROM mentions
                WHERE mentions.topic_id = ?2 AND mentions.character_id = characters.id))
        LIMIT ?5""",
        [_CAMPAIGN, _scope(topic_id), first, last, _MOST_RESEMBLING],
    )
    return [row["spelling"] for row in rows]


def of_sheets(db: Database, key: str) -> list[Name]:
    """Find a name among the sheets alone, former names too."""
    rows = select(db, "SELECT * FROM names WHERE scope = ? AND key = ?", [_CAMPAIGN, key])
    return [from_row(Name, row) for row in rows]
