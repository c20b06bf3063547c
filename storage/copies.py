"""Consistent copies of the campaign's file, made in private folders that a crash leaves clean.

A folder's lock is held while it is in use, and the system frees it when its process dies.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from forumbridge.file_system import make_private_file, rename


def copy_database(db: Database, target: Path) -> None:
    """``target`` is either the whole copy or left as it was."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as scratch:
        partial = scratch / "copy.db"
        # Private, as it holds the secret of the dice.
        make_private_file(partial)
        db.execute("VACUUM INTO ?", [str(partial)])
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        rename(partial, target)


_PREFIX = ".forumbridge-scratch-"
_LOCK = "lock"
_WORK = "work"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Make a private folder, by default in the system's temporary one."""
    clear_leftovers(*filter(None, [parent]))
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        # A download ends on another thread than the one that began it.
        with FileLock(folder / _LOCK, thread_local=False):
            (folder / _WORK).mkdir()
            try:
                yield folder / _WORK
            finally:
                shutil.rmtree(folder / _WORK, ignore_errors=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_leftovers(*parents: Path) -> None:
    """Clear abandoned scratch folders, here and in the system's temporary folder."""
    # On a full disk, there may be no temporary folder.
    with suppress(OSError):
        parents = (*parents, Path(tempfile.gettempdir()))
    for parent in parents:
        for folder in parent.glob(f"{_PREFIX}*"):
            # filelock's Timeout is an OSError.
            with suppress(OSError):
                _clear(folder)


def _clear(folder: Path) -> None:
    # Without its work folder it holds no copy, and its owner may be about to take the lock.
    if not folder.is_symlink() and (folder / _WORK).exists():
        with FileLock(folder / _LOCK, blocking=False):
            shutil.rmtree(folder / _WORK)
        shutil.rmtree(folder)
