"""Reading the campaign's file where nothing can be written.

Even to read a file in WAL mode, SQLite writes an index beside it, the ``-shm`` file.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.database import BUSY_SECONDS, Database, named_failures
from storage.errors import CannotWrite
from storage.formats.migrations import migrate

_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


def copy_in_memory(path: Path) -> Database:
    """In today's format, and with what the journal holds."""
    db = Database(memory=True, execute_plugins=False)
    try:
        try:
            # Enough while the service runs, as it has made the index.
            _copy(path, "mode=ro", db)
        except CannotWrite:
            _copy_without_index(path, db)
        with named_failures():
            migrate(db, None)
    except BaseException:
        db.close()
        raise
    return db


def _copy_without_index(path: Path, db: Database) -> None:
    """This takes no lock, so it checks afterwards that nobody wrote meanwhile."""
    journal = path.with_name(f"{path.name}-wal")
    before = _stamps(path, journal)
    if journal.exists() and journal.stat().st_size:
        # In exclusive mode the journal's index is built in memory.
        _copy(path, f"mode=ro&vfs={_WITHOUT_LOCKS}", db, locking="EXCLUSIVE")
    else:
        _copy(path, "immutable=1", db)
    if _stamps(path, journal) != before:
        raise CannotWrite("the campaign changed while it was being read")


def _stamps(*files: Path) -> list[tuple[int, int]]:
    return [(file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()]


def _copy(path: Path, options: str, db: Database, locking: str = "NORMAL") -> None:
    address = f"{path.resolve().as_uri()}?{options}"
    with (
        named_failures(),
        closing(sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)) as source,
    ):
        source.execute(f"PRAGMA locking_mode = {locking}")
        # Read first: backup() would wait without end for a file that is busy.
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master").fetchall()
        source.backup(db.conn)
