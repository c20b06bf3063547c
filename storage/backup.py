"""Backups of the campaign's file, and the way back from one."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from forumbridge.file_system import rename
from storage.copies import copy_database
from storage.database import Database, connect, named_failures, snapshot
from storage.errors import CannotWrite, DamagedDatabase
from storage.formats.migrations import MIGRATIONS, check_format, migrate
from storage.scratch import scratch_folder

DAILY_BACKUPS_KEPT = 14


def back_up(db: Database, target: Path) -> None:
    try:
        with named_failures():
            copy_database(db, target)
    except OSError as error:
        raise CannotWrite(f"{target}: {error.strerror}") from error


def backup_bytes(db: Database) -> bytes:
    """For when no copy can be written: it takes the campaign's size in memory."""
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
    """A whole backup, in today's format. The file itself is not touched."""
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
    """One transaction, so that other connections see the old campaign or the restored one."""
    with named_failures():
        backup.conn.backup(live.conn)


def move_aside(path: Path, target: Path) -> None:
    """Keep a file that SQLite can no longer copy, with its journal."""
    for suffix in ("", "-wal", "-shm"):
        source = path.with_name(path.name + suffix)
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            rename(source, target.with_name(target.name + suffix))
