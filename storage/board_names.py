"""The names of the board's accounts and sections, as the admin page last saw them."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from storage.database import transaction
from storage.records import Records


@dataclass(frozen=True)
class SectionName:
    position: int
    id: int
    name: str
    # How many sections lie above it.
    depth: int


_SECTIONS = Records("section_names", SectionName)


def accounts(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM account_names").fetchall())


def accounts_seen(db: Database) -> dict[int, str]:
    """Return the known accounts and the authors of stored posts, each under its latest name."""
    sql = "SELECT author_id, author, max(id) FROM inbox WHERE author_id AND NOT pasted GROUP BY 1"
    return {account_id: name for account_id, name, _ in db.execute(sql)} | accounts(db)


def note_account(db: Database, account_id: int, name: str) -> None:
    with transaction(db):
        sql = "INSERT OR REPLACE INTO account_names (id, name) VALUES (?, ?)"
        db.execute(sql, [account_id, name])


def sections(db: Database) -> list[SectionName]:
    return _SECTIONS.select(db, "ORDER BY position")


def replace_sections(db: Database, found: Iterable[SectionName]) -> None:
    with transaction(db):
        db.execute("DELETE FROM section_names")
        for section in found:
            _SECTIONS.save(db, section)


def forget(db: Database) -> None:
    """Forget the names, which were another board's."""
    with transaction(db):
        db.execute("DELETE FROM account_names")
        db.execute("DELETE FROM section_names")
