"""Where the ledger ends, so that what a command adds can be read back."""

from storage.database import Database
from storage.rows import select


def last_command_id(db: Database) -> int:
    return int(select(db, "SELECT coalesce(max(id), 0) FROM commands")[0][0])
