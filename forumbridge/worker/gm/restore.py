"""Going back to a backup, between two rounds, with the present campaign kept aside."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from forumbridge.home import Home
from forumbridge.worker.campaign import system_clock
from storage import ledger
from storage.backup import back_up, checked_copy, move_aside, overwrite
from storage.database import Database, named_failures, open_database
from storage.errors import DamagedDatabase, NewerDatabase


@dataclass(frozen=True)
class Restored:
    # Where the campaign that was replaced now is.
    previous: Path | None
    # Changes that no post on the board will bring back. None if they could not be counted.
    changes_lost: int | None


def restore_backup(home: Home, file: Path) -> Restored:
    """A damaged or newer file is refused before anything is touched."""
    with checked_copy(file) as backup, home.round_lock():
        restored = _keep_present_campaign(home, backup)
        with closing(open_database(home.database_file, home.backups)) as live:
            overwrite(live, backup)
    return restored


def _keep_present_campaign(home: Home, backup: Database) -> Restored:
    if not (home.database_file.exists() and home.database_file.stat().st_size):
        return Restored(None, None)
    previous = home.backups / f"before-restore-{system_clock():%Y-%m-%d-%H%M%S-%f}.db"
    try:
        with closing(home.open_database()) as live, named_failures():
            back_up(live, previous)
            lost = _changes_without_post(live) - _changes_without_post(backup)
    except (DamagedDatabase, NewerDatabase):
        move_aside(home.database_file, previous)
        return Restored(previous, None)
    return Restored(previous, max(lost, 0))


def _changes_without_post(db: Database) -> int:
    return ledger.count_without_post_since(db, datetime.fromtimestamp(0, UTC))
