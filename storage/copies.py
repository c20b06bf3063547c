"""A consistent copy of the campaign's file, safe while others write to it."""

import os
import tempfile
from pathlib import Path

from sqlite_utils import Database


def copy_database(db: Database, target: Path) -> None:
    """``target`` is either the whole copy or left as it was."""
    target.parent.mkdir(parents=True, exist_ok=True)
    # mkstemp makes the file private, as it must be: it holds the secret of the dice.
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".copy-")
    partial = Path(name)
    try:
        try:
            db.execute("VACUUM INTO ?", [name])
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
