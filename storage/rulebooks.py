"""The campaign's rulebooks: the last one is in force, and rolls keep the earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from sqlite_utils import Database

from forumbridge.rulebook.loading import DEFAULT_RULEBOOK, read_rulebook
from forumbridge.rulebook.presets import digest_of
from rules.rulebook import Rulebook
from storage.origins import Origin
from storage.records import append, select, stamp

IN_FORCE = "(SELECT digest FROM rulebooks ORDER BY id DESC LIMIT 1)"
"""SQL, so that a row can come with its rulebook at no further query."""

_MOST_KEPT = 32
# By digest, which means the same text in any database and after any rollback.
_read: dict[str, Rulebook] = {}


@lru_cache(maxsize=_MOST_KEPT)
def digest(rulebook: Rulebook) -> str:
    return digest_of(rulebook.text)


def with_digest(db: Database, wanted: str) -> Rulebook:

    if wanted == digest(DEFAULT_RULEBOOK):
        return DEFAULT_RULEBOOK
    if (rulebook := _read.get(wanted)) is None:
        text = select(db, "SELECT text FROM rulebooks WHERE digest = ? LIMIT 1", [wanted])[0][0]
        if len(_read) >= _MOST_KEPT:
            _read.clear()
        rulebook = _read[wanted] = read_rulebook(text)
    return rulebook


def current(db: Database) -> Rulebook:
    return with_digest(db, digest_in_force(db))


def digest_in_force(db: Database) -> str:
    return str(select(db, f"SELECT {IN_FORCE}")[0][0])


def add(db: Database, origin: Origin, text: str) -> Rulebook:
    """Store a text that has been checked, and return the rulebook as read back."""
    values = {"digest": digest_of(text), "at": stamp(origin.at), "author": origin.author}
    append(db, "rulebooks", {**values, "text": text})
    return current(db)


def find(db: Database, wanted: str) -> Rulebook | None:
    """Find the rulebook of a digest that comes from outside, if it is stored."""
    is_stored = select(db, "SELECT 1 FROM rulebooks WHERE digest = ? LIMIT 1", [wanted])
    return with_digest(db, wanted) if is_stored else None


@dataclass(frozen=True)
class Adoption:
    digest: str
    at: datetime | None  # None for the one that the campaign began with
    text: str


def history(db: Database, most: int) -> list[Adoption]:
    """List the rulebooks, from the one in force backwards."""
    rows = select(db, "SELECT digest, at, text FROM rulebooks ORDER BY id DESC LIMIT ?", [most])
    return [Adoption(row[0], row[1] and datetime.fromisoformat(row[1]), row[2]) for row in rows]


def that_had(db: Database, key: str) -> Iterator[Rulebook]:
    """Yield the rulebooks whose text holds this key, the latest first."""
    sql = "SELECT digest FROM rulebooks WHERE instr(text, ?) ORDER BY id DESC LIMIT 200"
    return (with_digest(db, row[0]) for row in select(db, sql, [key]))
