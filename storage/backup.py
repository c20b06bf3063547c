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
from storage.database import BUSY_SECONDS, connect, named_failures, snapshot, transaction
from storage.errors import CannotWrite, DamagedDatabase
from storage.formats.migrations import MIGRATIONS, check_format, migrate
from storage.records import marks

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


def daily_backup(folder: Path, day: date) -> Path:
    return folder / f"daily-{day.isoformat()}.db"


def keep_daily_backup(db: Database, folder: Path, today: date) -> None:
    target = daily_backup(folder, today)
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
                verify(db)
                migrate(db, None)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                raise DamagedDatabase(str(error)) from error
            yield db


def verify(db: Database) -> None:
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise DamagedDatabase(verdict)
    if not MIGRATIONS.applied(db):
        raise DamagedDatabase("no campaign in the file")


def overwrite(live: Database, backup: Database) -> None:
    """Overwrite in one transaction, so that other connections never see half a restore."""
    with named_failures():
        backup.conn.backup(live.conn)


def move_aside(path: Path, target: Path) -> None:
    """Keep a file that SQLite can no longer copy, with its journal."""
    for suffix in ("", "-journal", "-wal", "-shm"):
        source = path.with_name(path.name + suffix)
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            rename(source, target.with_name(target.name + suffix))


_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


def copy_to_read(path: Path, *, is_disk_full: bool = False) -> Database:
    """Copy the campaign without writing beside it, so that a long export holds up no writer.

    SQLite keeps such a copy in memory, and in a temporary file once it is large.
    """
    db = Database(sqlite3.connect(":memory:" if is_disk_full else ""), execute_plugins=False)
    try:
        try:
            _copy(path, "mode=ro", db)
        except CannotWrite:
            _copy_with_journal(path, db)
        with named_failures():
            migrate(db, None)
    except BaseException:
        db.close()
        raise
    return db


def _copy_with_journal(path: Path, db: Database) -> None:
    """Read a file whose journal cannot be put to use in place. No lock is taken."""
    journal = path.with_name(f"{path.name}-wal")
    before, unfinished = _stamps(path, journal), path.with_name(f"{path.name}-journal")
    if unfinished.exists() and unfinished.stat().st_size:
        with scratch_folder() as scratch:
            shutil.copyfile(unfinished, scratch / unfinished.name)
            _copy(shutil.copyfile(path, scratch / path.name), "mode=rw", db)
    elif journal.exists() and journal.stat().st_size:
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


def continues(later: Database, earlier: Database) -> bool:
    """Tell whether ``later`` is the same campaign as ``earlier``, with all that one holds."""
    for table, key, columns in (
        ("dice_secret", "rowid", "secret"),
        ("commands", "id", "at, kind"),
        ("roll_versions", "id", "at, number"),
        ("outbox", "id", "reference"),
    ):
        last = f"SELECT {key}, {columns} FROM {table} ORDER BY {key} DESC LIMIT 1"
        for row in earlier.execute(last).fetchall():
            same = f"SELECT {key}, {columns} FROM {table} WHERE {key} = ?"
            if later.execute(same, [row[0]]).fetchall() != [row]:
                return False
    return True


# All that is known of the board, and settled with it. None of it names a sheet or a roll.
_BOARD_TABLES = """progress clock_reading sections section_names account_names topics
    looked_up_topics inbox pastes requests seen_posts presentations outbox board_references alerts
    submissions sync_parts sheet_posts tidied_refusals private_messages listed_fields
    written_members field_writes old_field_values"""


def copy_board_tables(source: Database, target: Database) -> None:
    target.execute("PRAGMA defer_foreign_keys = ON")
    for table in _BOARD_TABLES.split():
        target.execute(f"DELETE FROM {table}")
        for row in source.execute(f"SELECT * FROM {table}").fetchall():
            target.execute(f"INSERT INTO {table} VALUES ({marks(row)})", row)


def kept_settings(db: Database) -> str:
    """Return the settings that travel with the campaign's backups, which hold no secret."""
    return "".join(row[0] for row in db.execute("SELECT text FROM kept_settings").fetchall())


def keep_settings(db: Database, text: str) -> None:
    if text != kept_settings(db):
        with transaction(db):
            db.execute("DELETE FROM kept_settings")
            db.execute("INSERT INTO kept_settings VALUES (?)", [text])
