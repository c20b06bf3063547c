"""Loans. What is owed and when it is due change only along with the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from storage.records import append, from_row, select, stamp


@dataclass(frozen=True)
class Loan:
    id: int
    character_id: int
    character: str
    principal: int
    rate_percent: int
    owed: int
    made_at: datetime
    due_at: datetime
    post_id: int | None
    topic_id: int | None


def add(
    db: Database, character_id: int, command_id: int, principal: int, rate: int, due_at: datetime
) -> int:
    """Nothing is owed until the ledger says so."""
    values = {"character_id": character_id, "command_id": command_id, "principal": principal}
    return append(db, "loans", {**values, "rate_percent": rate, "owed": 0, "due_at": stamp(due_at)})


def save(db: Database, loan: Loan) -> None:
    sql = "UPDATE loans SET owed = ?, due_at = ? WHERE id = ?"
    db.execute(sql, [loan.owed, stamp(loan.due_at), loan.id])


def _where(db: Database, clause: str, values: Sequence[object] = ()) -> list[Loan]:
    rows = select(
        db,
        "SELECT loans.*, name AS character, at AS made_at, post_id, commands.topic_id FROM loans "
        "JOIN characters ON characters.id = character_id "
        f"JOIN commands ON commands.id = command_id WHERE {clause}",
        values,
    )
    return [from_row(Loan, row) for row in rows]


def get(db: Database, loan_id: int) -> Loan | None:
    return next(iter(_where(db, "loans.id = ?", [loan_id])), None)


def open_loans(db: Database, character_id: int) -> list[Loan]:
    """Return the loans that are still owed, oldest first."""
    return _where(db, "character_id = ? AND owed > 0 ORDER BY loans.id", [character_id])


def overdue(db: Database, now: datetime) -> list[Loan]:
    return _where(db, "owed > 0 AND due_at < ? ORDER BY due_at", [stamp(now)])


def all_loans(db: Database) -> list[Loan]:
    return _where(db, "1 ORDER BY loans.id")
