"""Words for every failure that is no bug: ours, the database's and the disk's."""

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from forumbridge.phrases import phrase
from storage.errors import (
    DamagedDatabase,
    DatabaseInUse,
    MissingDatabase,
    NewerDatabase,
    StorageError,
)

EXPECTED = (ForumbridgeError, StorageError, OSError)


def explain(error: ForumbridgeError | StorageError | OSError) -> Text:
    if isinstance(error, ForumbridgeError):
        return error.text
    if isinstance(error, NewerDatabase):
        return phrase(
            "This file comes from a newer version of Forumbridge. Nothing was changed. Upgrade "
            "Forumbridge to open it."
        )
    if isinstance(error, MissingDatabase):
        command = f'forumbridge --home "{error.path.parent}" restore "{error.latest_backup}"'
        return phrase(
            "The campaign is damaged: {path} is empty or missing, although this home has backups. "
            "Nothing was changed. Restore the latest with: {command}",
            path=str(error.path),
            command=command,
        )
    if isinstance(error, DamagedDatabase):
        return phrase(
            "This file is damaged, or is no Forumbridge campaign ({error}). Nothing was changed. "
            "Restore a sound backup with 'forumbridge restore'.",
            error=str(error),
        )
    if isinstance(error, DatabaseInUse):
        return phrase(
            "Another program or a long operation has locked the campaign. Nothing is half applied. "
            "Try again in a moment; if it lasts, close whatever has campaign.db open."
        )
    if isinstance(error, StorageError):
        return phrase(
            "Cannot save ({error}). Nothing is half applied. Free some disk space, and check the "
            "folder's permissions.",
            error=str(error),
        )
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return phrase(
        "Cannot use a file ({cause}). Check the path, the permissions and the free disk space.",
        cause=cause,
    )
