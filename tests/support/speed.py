"""Spares each test the work that is the same for all. Each still gets its own files."""

import gc
import os
import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from forumbridge.file_system import make_private_file
from storage.database import open_database
from storage.secret import dice_secret

MEMORY_DISK = Path("/dev/shm")


@cache
def _blank_campaign():
    """The bytes of a new campaign's file, and the secret among them."""
    with TemporaryDirectory() as folder:
        with closing(open_database(Path(folder, "blank.db"))) as db:
            secret = dice_secret(db)
        return Path(folder, "blank.db").read_bytes(), secret


def lay_blank_campaign(path):
    """What the migrations would make there, with dice of its own."""
    if not path.exists():
        blank, secret = _blank_campaign()
        make_private_file(path)
        path.write_bytes(blank.replace(secret, secrets.token_bytes(len(secret))))


def share_work():
    # Each full collection walks all the collected tests.
    gc.set_threshold(20_000, 20, 20)
    # SQLite waits for the disk at each commit. Docker's own memory disk is too small to serve.
    if MEMORY_DISK.is_dir() and (disk := os.statvfs(MEMORY_DISK)).f_bavail * disk.f_bsize > 2e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))
