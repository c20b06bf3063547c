"""The one mapping between rows and frozen dataclasses: a column for each field.

A field that is itself a dataclass is spread over columns of the same row.
"""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from datetime import UTC, datetime
from enum import EnumType
from functools import cache
from operator import itemgetter
from types import UnionType
from typing import Any, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

from sqlite_utils import Database

Record = TypeVar("Record")

Row = sqlite3.Row
_LARGEST_INTEGER = 2**63 - 1


def select(db: Database, sql: str, values: Sequence[object] = ()) -> list[Row]:
    # An id from an address bar may be too large for SQLite; it then matches nothing.
    cursor = db.execute(sql, [_storable(value) for value in values])
    cursor.row_factory = Row  # type: ignore[assignment, unused-ignore]
    return cursor.fetchall()


def _storable(value: object) -> object:
    if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
        return _LARGEST_INTEGER if value > 0 else -_LARGEST_INTEGER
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
    """Write a time as text that sorts as time does."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


# The campaign's tables keep times as text (``stamp``), and the others as seconds.
TimeFormat = Callable[[datetime], object]


def _to_column(value: object, time: TimeFormat = datetime.timestamp) -> object:
    if isinstance(value, datetime):
        return time(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else value


def to_columns(record: object, time: TimeFormat = datetime.timestamp) -> dict[str, object]:
    columns: dict[str, object] = {}
    for name, value in vars(record).items():
        if is_dataclass(value):
            columns |= to_columns(value, time)
        else:
            columns[name] = _to_column(value, time)
    return columns


def _time(stored: str | float) -> datetime:
    if isinstance(stored, str):
        return datetime.fromisoformat(stored)
    return datetime.fromtimestamp(stored, UTC)


def _reader(name: str, annotation: Any) -> Callable[[Row], object]:
    kind: Any = get_args(annotation)[0] if isinstance(annotation, UnionType) else annotation
    if isinstance(kind, type) and is_dataclass(kind):
        return lambda row: from_row(kind, row)
    if get_origin(kind) is tuple:
        return lambda row: tuple(json.loads(row[name]))
    if kind is datetime or kind is bool or isinstance(kind, EnumType):
        convert: Any = _time if kind is datetime else kind
        return lambda row: None if row[name] is None else convert(row[name])
    return itemgetter(name)


@cache
def _readers(record: type) -> list[tuple[str, Callable[[Row], object]]]:
    return [(name, _reader(name, hint)) for name, hint in get_type_hints(record).items()]


def from_row(record: type[Record], row: Row, **given: object) -> Record:
    """``given`` are the fields that no column holds as they are."""
    readers = _readers(cast(type, record))
    return record(**{name: read(row) for name, read in readers if name not in given}, **given)


class Records(Generic[Record]):
    """A table whose rows are whole records, each replaced when it is saved again."""

    def __init__(self, table: str, record: type[Record]) -> None:
        self._table, self._record = table, record

    def select(self, db: Database, clause: str, values: Sequence[object] = ()) -> list[Record]:
        rows = select(db, f"SELECT * FROM {self._table} {clause}", [*map(_to_column, values)])
        return [from_row(self._record, row) for row in rows]

    def first(self, db: Database, clause: str, values: Sequence[object] = ()) -> Record | None:
        return next(iter(self.select(db, clause + " LIMIT 1", values)), None)

    def save(self, db: Database, record: Record) -> None:
        names, values = zip(*to_columns(record).items(), strict=True)
        sql = f"INSERT OR REPLACE INTO {self._table} ({', '.join(names)}) VALUES ({marks(values)})"
        db.execute(sql, values)
