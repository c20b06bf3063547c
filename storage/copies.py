"""A consistent copy of the campaign's file, safe while others write to it."""

import os
from pathlib import Path

from sqlite_utils import Database

from forumbridge.file_system import make_private_file, rename
from storage.scratch import scratch_folder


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
