"""Why the campaign's file could not be used. The layers above put these into words."""

from pathlib import Path


class StorageError(Exception):
    pass


class NewerDatabase(StorageError):
    """Written by a later version of Forumbridge."""


class DamagedDatabase(StorageError):
    """Not a whole Forumbridge database."""


class MissingDatabase(DamagedDatabase):
    """Absent or empty, where a backup shows that there was a campaign."""

    def __init__(self, path: Path, latest_backup: Path) -> None:
        super().__init__(f"{path} is missing or empty")
        self.path = path
        self.latest_backup = latest_backup


class CannotWrite(StorageError):
    """The disk is full or read-only, or another program holds the file."""


class DatabaseInUse(CannotWrite):
    """Another connection has held the write lock for too long."""
