"""Backups of the campaign's file, the way back from one, and reading it on a full disk."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from sqlite_utils import Database

from forumbridge.file_system import rename
from storage.copies import copy_database, scratch_folder
from storage.database import BUSY_SECONDS, connect, named_failures, snapshot
from storage.errors import CannotWrite, DamagedDatabase
from storage.formats.migrations import MIGRATIONS, check_format, migrate

DAILY_BACKUPS_KEPT = 14


def back_up(db: Database, target: Path) -> None:
    try:
        with named_failures():
            copy_database(db, target)
    except OSError as error:
        raise CannotWrite(f"{target}: {error.strerror}") from error


def backup_bytes(db: Database) -> bytes:
    """Make a backup in memory, for when no copy can be written."""
    with snapshot(db):
        check_format(db)
        return bytes(db.conn.serialize())


def keep_daily_backup(db: Database, folder: Path, today: date) -> None:
    target = folder / f"daily-{today.isoformat()}.db"
    if target.exists():
        return
    back_up(db, target)
    kept = sorted(folder.glob("daily-*.db"))
    # Those dated after today were made under a wrong clock, or today's is: they go first.
    kept.sort(key=lambda path: path <= target)
    for old in kept[:-DAILY_BACKUPS_KEPT]:
        old.unlink(missing_ok=True)


@contextmanager
def checked_copy(backup: Path) -> Iterator[Database]:
    """Open a checked copy of a backup, in today's format. The file itself is not touched."""
    with scratch_folder() as scratch:
        path = Path(shutil.copyfile(backup, scratch / "backup.db"))
        with closing(connect(path)) as db:
            try:
                _verify(db)
                migrate(db, None)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                raise DamagedDatabase(str(error)) from error
            yield db


def _verify(db: Database) -> None:
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise DamagedDatabase(verdict)
    if not MIGRATIONS.applied(db):
        raise DamagedDatabase("no campaign in the file")


def overwrite(live: Database, backup: Database) -> None:
    """Overwrite in one transaction, so that other connections see the old campaign or the restored
    one.
    """
    with named_failures():
        backup.conn.backup(live.conn)


def move_aside(path: Path, target: Path) -> None:
    """Keep a file that SQLite can no longer copy, with its journal."""
    for suffix in ("", "-wal", "-shm"):
        source = path.with_name(path.name + suffix)
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            rename(source, target.with_name(target.name + suffix))


_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


def copy_in_memory(path: Path) -> Database:
    """Copy the campaign into memory, with what its journal holds.

    Even to read a file in WAL mode, SQLite writes an index beside it.
    """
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
