"""The watched sections and their sub-forums, as last seen."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from storage.records import Records, marks

# The section has been read, but the index will not tell when it changes.
NO_STAMP = ""


@dataclass(frozen=True)
class WatchedSection:
    # The configured section that this one is, or lies under.
    root_id: int
    id: int
    # As the index or the listing above last gave it. None has the next round read the section.
    stamp: str | None = None
    ancestor_ids: tuple[int, ...] = ()
    # On a root: every topic with a post up to this id has been noticed.
    horizon: int = 0
    walked_at: datetime | None = None
    # Where the stamp is ``NO_STAMP``: what the index showed of the section when it was last read.
    hint: str = ""


_SECTIONS = Records("sections", WatchedSection)


def under(db: Database, root_id: int) -> dict[int, WatchedSection]:
    return {row.id: row for row in _SECTIONS.select(db, "WHERE root_id = ?", [root_id])}


def longest_unwalked(db: Database, before: datetime, limit: int) -> list[WatchedSection]:
    return _SECTIONS.select(db, "WHERE walked_at <= ? ORDER BY walked_at LIMIT ?", [before, limit])


def save(db: Database, section: WatchedSection) -> None:
    _SECTIONS.save(db, section)


def keep_only(db: Database, root_ids: Collection[int]) -> None:
    ids = list(root_ids)
    db.execute(f"DELETE FROM sections WHERE root_id NOT IN ({marks(ids)})", ids)


def forget_stamps(db: Database, section_ids: Collection[int] | None = None) -> None:
    """Have the next round walk these listings, or else all of them."""
    which = "" if section_ids is None else f" WHERE id IN ({marks(list(section_ids))})"
    db.execute("UPDATE sections SET stamp = NULL" + which, list(section_ids or ()))
