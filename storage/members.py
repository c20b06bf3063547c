"""Members' fields: which exist, what was written to them, and what the board made of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlite_utils import Database

from storage.database import transaction
from storage.records import Records


@dataclass(frozen=True)
class ListedField:
    """As the settings last read it on a member's page."""

    place: str
    id: int
    name: str
    type: str
    content: str


@dataclass(frozen=True)
class WrittenMember:
    place: str
    account_id: int
    # Of the values that were last to be shown.
    digest: str
    at: datetime
    # Why they are not, in French and in English. Empty if they are.
    problem: tuple[str, ...] = ()


class Verdict(StrEnum):
    # Sent, and not yet read back.
    UNCHECKED = "unchecked"
    # A trial's outcomes. Later writes that do no harm are not kept.
    ACCEPTED = "accepted"
    NOT_ACCEPTED = "not_accepted"
    # Another field changed. Nothing more is written until the GM has seen it.
    HARMFUL = "harmful"
    HARM_SEEN = "harm_seen"


@dataclass(frozen=True)
class FieldWrite:
    id: int
    place: str
    account_id: int
    character: str
    verdict: Verdict
    at: datetime
    aimed_ids: tuple[int, ...]
    # All the page's fields, as JSON values.
    before: tuple[Any, ...]
    after: tuple[Any, ...] = ()


_LISTED = Records("listed_fields", ListedField)
_MEMBERS = Records("written_members", WrittenMember)
_WRITES = Records("field_writes", FieldWrite)


def listed(db: Database, place: str) -> list[ListedField]:
    return _LISTED.select(db, "WHERE place = ? ORDER BY rowid", [place])


def replace_listed(db: Database, place: str, fields: Iterable[ListedField]) -> None:
    with transaction(db):
        db.execute("DELETE FROM listed_fields WHERE place = ?", [place])
        for field in fields:
            _LISTED.save(db, field)


def written(db: Database, place: str) -> dict[int, WrittenMember]:
    return {row.account_id: row for row in _MEMBERS.select(db, "WHERE place = ?", [place])}


def save_member(db: Database, member: WrittenMember) -> None:
    _MEMBERS.save(db, member)


def forget_member(db: Database, place: str, account_id: int) -> None:
    sql = "DELETE FROM written_members WHERE place = ? AND account_id = ?"
    db.execute(sql, [place, account_id])


def writes(db: Database, place: str, *verdicts: Verdict) -> list[FieldWrite]:
    """Return the writes with these verdicts, the latest first."""
    found = _WRITES.select(db, "WHERE place = ? ORDER BY id DESC", [place])
    return [write for write in found if write.verdict in verdicts]


def next_write_id(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM field_writes").fetchone()[0])


def save_write(db: Database, write: FieldWrite) -> None:
    _WRITES.save(db, write)


def forget_writes(db: Database, place: str, *verdicts: Verdict) -> None:
    for verdict in verdicts:
        db.execute("DELETE FROM field_writes WHERE place = ? AND verdict = ?", [place, verdict])


@dataclass(frozen=True)
class OldValue:
    """What a member's field held before the bot first wrote there."""

    place: str
    account_id: int
    field_id: int
    character: str
    name: str
    content: str
    may_be_replaced: bool


_OLD_VALUES = Records("old_field_values", OldValue)


def old_values(db: Database, place: str, account_id: int | None = None) -> list[OldValue]:
    clause = "WHERE place = ? AND account_id = coalesce(?, account_id) ORDER BY character, name"
    return _OLD_VALUES.select(db, clause, [place, account_id])


def keep_old_value(db: Database, value: OldValue) -> None:
    _OLD_VALUES.save(db, value)
