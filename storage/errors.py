"""Why the campaign's file could not be used. The layers above put these into words."""


class StorageError(Exception):
    pass


class NewerDatabase(StorageError):
    """Written by a later version of Forumbridge."""


class DamagedDatabase(StorageError):
    """Not a whole Forumbridge database."""


class CannotWrite(StorageError):
    """The disk is full or read-only, or another program holds the file."""
