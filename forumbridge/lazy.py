"""A table whose values are imported when first used: cron starts a process for every poll."""

from collections.abc import Iterator, MutableMapping
from pkgutil import resolve_name
from typing import TypeVar, cast

Value = TypeVar("Value")


class LazyTable(MutableMapping[str, Value]):
    def __init__(self, paths: dict[str, str]) -> None:
        """Each path is ``module:name``."""
        self._entries: dict[str, Value | str] = dict(paths)

    def __getitem__(self, key: str) -> Value:
        entry = self._entries[key]
        return cast(Value, resolve_name(entry)) if isinstance(entry, str) else entry

    def __setitem__(self, key: str, value: Value) -> None:
        self._entries[key] = value

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
