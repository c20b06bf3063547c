"""Spares each test the work that is the same for all. Each still gets its own files."""

import gc
import os
import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from forumbridge.file_system import make_private_file
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.worker.campaign import offline_game
from storage.database import open_database
from storage.secret import dice_secret

MEMORY_DISK = Path("/dev/shm")


@cache
def _new_campaign(party):
    """The bytes of a new campaign's file, and the secret among them."""
    with TemporaryDirectory() as folder:
        with closing(open_database(Path(folder, "new.db"))) as db:
            secret = dice_secret(db)
            if party:
                import_sheets(offline_game(db), party, "test")
        return Path(folder, "new.db").read_bytes(), secret


def lay_new_campaign(path, party=b""):
    """What the migrations and an import of ``party`` would make there, with dice of its own."""
    if not path.exists():
        made, secret = _new_campaign(party)
        make_private_file(path)
        path.write_bytes(made.replace(secret, secrets.token_bytes(len(secret))))


def new_campaign(party=b""):
    """The same in memory."""
    made, secret = _new_campaign(party)
    db = Database(memory=True, execute_plugins=False)
    db.conn.deserialize(made.replace(secret, secrets.token_bytes(len(secret))))
    db.execute("PRAGMA foreign_keys = ON")
    return db


def share_work():
    gc.set_threshold(20_000, 20, 20)
    # SQLite waits for the disk at each commit. Docker's own memory disk is too small to serve.
    if MEMORY_DISK.is_dir() and (disk := os.statvfs(MEMORY_DISK)).f_bavail * disk.f_bsize > 2e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))
