"""A consistent copy of the campaign's file, safe while others write to it."""

import os
import time
from pathlib import Path

from sqlite_utils import Database

from storage.scratch import scratch_folder

_RENAME_WAITS = (0.05, 0.1, 0.25, 0.5, 1, 1, 2)


def copy_database(db: Database, target: Path) -> None:
    """``target`` is either the whole copy or left as it was."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as scratch:
        partial = scratch / "copy.db"
        # Private, as it holds the secret of the dice.
        partial.touch(mode=0o600)
        db.execute("VACUUM INTO ?", [str(partial)])
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        rename(partial, target)


def rename(source: Path, target: Path) -> None:
    """Windows refuses while a program has either file open, as an antivirus does for a moment."""
    for seconds in _RENAME_WAITS:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    source.replace(target)
