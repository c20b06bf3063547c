"""Tables whose rows are frozen dataclasses, column for field."""

import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from enum import Enum
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from storage.database import Database

Record = TypeVar("Record")


def _to_column(value: object) -> object:
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, tuple):
        return json.dumps(value, ensure_ascii=False)
    return value


def _reader(annotation: Any) -> Callable[[Any], object]:
    kind = get_args(annotation)[0] if isinstance(annotation, UnionType) else annotation
    if kind is datetime:
        return lambda seconds: datetime.fromtimestamp(seconds, UTC)
    if get_origin(kind) is tuple:
        return lambda text: tuple(json.loads(text))
    if kind is bool or issubclass(kind, Enum):
        return kind  # type: ignore[no-any-return]
    return lambda value: value


class Records(Generic[Record]):
    def __init__(self, table: str, record: type[Record]) -> None:
        self._record = record
        self._readers = {name: _reader(hint) for name, hint in get_type_hints(record).items()}
        columns = ", ".join(self._readers)
        marks = ", ".join("?" for _ in self._readers)
        self._select = f"SELECT {columns} FROM {table} "
        self._save = f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({marks})"

    def select(self, db: Database, clause: str, values: Sequence[object] = ()) -> list[Record]:
        rows = db.execute(self._select + clause, [_to_column(value) for value in values])
        return [self._load(row) for row in rows.fetchall()]

    def first(self, db: Database, clause: str, values: Sequence[object] = ()) -> Record | None:
        return next(iter(self.select(db, clause + " LIMIT 1", values)), None)

    def save(self, db: Database, record: Record) -> None:
        db.execute(self._save, [_to_column(getattr(record, name)) for name in self._readers])

    def _load(self, row: Sequence[object]) -> Record:
        fields = zip(self._readers.items(), row, strict=True)
        return self._record(
            **{name: None if value is None else read(value) for (name, read), value in fields}
        )
