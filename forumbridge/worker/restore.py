"""Going back to a backup, between two rounds, with the present campaign kept aside."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from forumbridge.home import Home
from forumbridge.worker.clock import system_clock
from storage import ledger, sync
from storage.backup import back_up, checked_copy, move_aside, overwrite
from storage.copies import clear_leftovers
from storage.database import Database, named_failures
from storage.errors import DamagedDatabase, NewerDatabase


@dataclass(frozen=True)
class Restored:
    # Where the campaign that was replaced now is.
    previous: Path | None
    # Changes that no post on the board will bring back. None if they could not be counted.
    changes_lost: int | None


def restore_backup(home: Home, file: Path) -> Restored:
    """A damaged or newer file is refused before anything is touched."""
    clear_leftovers(home.path, home.backups)
    with checked_copy(file) as backup, home.round_lock():
        sync.prepare_backup(backup)
        existed = home.database_file.exists() and home.database_file.stat().st_size > 0
        previous = home.backups / f"before-restore-{system_clock():%Y-%m-%d-%H%M%S-%f}.db"
        lost = _overwrite_if_sound(home, backup, previous) if existed else None
        if lost is None:
            # Only here, where no traceback keeps a cursor, and so the damaged file, open.
            move_aside(home.database_file, previous)
            back_up(backup, home.database_file)
            home.open_database().close()
    return Restored(previous if existed else None, lost)


def _overwrite_if_sound(home: Home, backup: Database, previous: Path) -> int | None:
    """Overwrite the campaign and return how many changes are lost, or None if it cannot be read."""
    try:
        with closing(home.open_database()) as live, named_failures():
            back_up(live, previous)
            lost = _changes_without_post(live) - _changes_without_post(backup)
            sync.carry_over(live, backup)
            overwrite(live, backup)
    except (DamagedDatabase, NewerDatabase, UnicodeDecodeError):
        return None
    return max(lost, 0)


def _changes_without_post(db: Database) -> int:
    return ledger.count_without_post_since(db, datetime.fromtimestamp(0, UTC))
