"""Selecting and appending rows. ``records`` turns them into dataclasses."""

import sqlite3
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from storage.database import Database

Row = sqlite3.Row
_LARGEST_INTEGER = 2**63 - 1


def select(db: Database, sql: str, values: Sequence[object] = ()) -> list[Row]:
    # An id from an address bar may be too large for SQLite; it then matches nothing.
    cursor = db.execute(sql, [_storable(value) for value in values])
    cursor.row_factory = Row  # type: ignore[assignment, unused-ignore]
    return cursor.fetchall()


def _storable(value: object) -> object:
    if isinstance(value, int):
        return max(-_LARGEST_INTEGER, min(value, _LARGEST_INTEGER))
    return value


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def append(db: Database, table: str, values: Mapping[str, object], key: str = "id") -> int:
    """Add a row under the next number, which is returned."""
    cursor = db.execute(
        f"INSERT INTO {table} ({key}, {', '.join(values)}) "
        f"VALUES ((SELECT coalesce(max({key}), 0) + 1 FROM {table}), {marks(list(values))})",
        list(values.values()),
    )
    assert cursor.lastrowid is not None
    return cursor.lastrowid


def stamp(moment: datetime) -> str:
    """Text that sorts as time does."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
