"""What a command does to the sheets, for the GM to see before it is confirmed."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from storage.database import Database
from storage.sheets import characters, ledger
from storage.sheets.characters import Character, Detail
from storage.sheets.ledger import Change

T = TypeVar("T")


@dataclass(frozen=True)
class SheetChanges:
    character: Character  # as the command leaves it
    changes: tuple[Change, ...]
    is_new: bool


@dataclass(frozen=True)
class Consequences(Generic[T]):
    result: T
    sheets: tuple[SheetChanges, ...]


def consequences_of(db: Database, command: Callable[[], T]) -> Consequences[T]:
    """Runs the command: call it inside a transaction or a dry run."""
    last_before = ledger.last_command_id(db)
    result = command()
    made = defaultdict(list)
    for command_id in range(last_before + 1, ledger.last_command_id(db) + 1):
        for entry in ledger.entries_of(db, command_id):
            made[entry.character_id].append(entry.change)
    touched = characters.several(db, list(made))
    return Consequences(result, tuple(_sheet_changes(each, made[each.id]) for each in touched))


def _sheet_changes(character: Character, changes: list[Change]) -> SheetChanges:
    is_new = any(change.field is Detail.NAME and not change.old for change in changes)
    implied = (Detail.NAME, Detail.ARCHIVED) if is_new else ()
    return SheetChanges(character, tuple(c for c in changes if c.field not in implied), is_new)
