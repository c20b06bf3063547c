"""Opening the campaign's file, and transactions on it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database as Database

from forumbridge.file_system import make_private_file
from storage.errors import CannotWrite, DamagedDatabase, DatabaseInUse
from storage.formats.migrations import migrate

BUSY_SECONDS = 30
_CANNOT_WRITE = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
}
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


@contextmanager
def named_failures() -> Iterator[None]:
    """Turn the failures that a user can mend into storage errors. Bugs pass through."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise DatabaseInUse(str(error)) from error
        if code in _CANNOT_WRITE:
            raise CannotWrite(str(error)) from error
        if code in _DAMAGED:
            raise DamagedDatabase(str(error)) from error
        raise


def connect(path: Path) -> Database:
    """Connect one thread to a file that ``open_database`` has prepared."""
    with named_failures():
        # The poller's is used by the scheduler's thread, and closed by the main one.
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, check_same_thread=False, cached_statements=256
        )
        try:
            db = Database(connection, execute_plugins=False)
            db.execute("PRAGMA foreign_keys = ON")
            # A reply is marked unsure before it is sent; that mark must survive a power cut.
            db.execute("PRAGMA synchronous = FULL")
            # Or what each savepoint must remember would go to a temporary file.
            db.execute("PRAGMA temp_store = MEMORY")
        except BaseException:
            # Windows cannot move a damaged file aside while it is open.
            connection.close()
            raise
    return db


def open_database(path: Path, backups: Path | None = None) -> Database:
    """Create the file or bring it up to date, after a copy into ``backups``."""
    # The file holds the secret of the dice, so it is private from its first byte.
    # It is never opened once it exists: closing it would drop this process's SQLite locks.
    with suppress(FileExistsError):
        make_private_file(path)
    db = connect(path)
    try:
        with named_failures():
            migrate(db, backups or path.parent)
            # WAL mode fails on a network disk, and before SQLite 3.51.3 two writers can corrupt it.
            db.execute("PRAGMA journal_mode = TRUNCATE").fetchall()
    except BaseException:
        db.close()
        raise
    return db


class KeptConnection:
    """One connection for several rounds, with its compiled statements, until the file changes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: Database | None = None
        self._left_as: tuple[int, int] | None = None

    @contextmanager
    def lent(self, open_it: Callable[[], Database]) -> Iterator[Database]:
        found = self._stamp()
        if found != self._left_as:
            self.close()
        db = self._db = self._db or open_it()
        self._left_as = None
        try:
            yield db
            left = self._stamp()
            # Windows could not move a damaged file aside while it is open.
            if found and left and found[0] == left[0] and os.name != "nt":
                self._left_as = left
        finally:
            if self._left_as is None:
                self.close()

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _stamp(self) -> tuple[int, int] | None:
        """Tell which file has that name, and when it last changed."""
        with suppress(OSError):
            status = self._path.stat()
            return status.st_ino, status.st_ctime_ns
        return None


def memory_database() -> Database:
    """Make an empty campaign that leaves no file."""
    db = Database(memory=True, execute_plugins=False)
    migrate(db, Path())
    db.execute("PRAGMA foreign_keys = ON")
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Write all or nothing. Inside another transaction, this is a savepoint.

    The write lock is taken at once: a read that upgrades later fails when two threads write.
    """
    with named_failures():
        if db.conn.in_transaction:
            with _savepoint(db):
                yield
            return
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
            db.commit()
        finally:
            db.rollback()


@contextmanager
def _savepoint(db: Database) -> Iterator[None]:
    # Always the same name, so that SQLite compiles these statements once.
    db.conn.execute("SAVEPOINT step")
    try:
        yield
    except BaseException:
        # A full disk may have ended the whole transaction already.
        if db.conn.in_transaction:
            db.conn.execute("ROLLBACK TO step")
        raise
    finally:
        if db.conn.in_transaction:
            db.conn.execute("RELEASE step")


class _DryRunEnded(Exception):
    pass


@contextmanager
def dry_run(db: Database) -> Iterator[None]:
    """Open a transaction that is always taken back, to see what would happen."""
    with suppress(_DryRunEnded), transaction(db):
        yield
        raise _DryRunEnded


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Let several reads see one state of the file. A writer waits meanwhile."""
    with named_failures(), db.atomic():
        yield
