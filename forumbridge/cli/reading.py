"""Opening the campaign for a command that only reads it."""

from forumbridge.home import Home
from storage.database import Database
from storage.errors import CannotWrite
from storage.read_only import copy_in_memory


def campaign_to_read(home: Home) -> Database:
    """It works on a full or failing disk too, which is when the GM most needs a copy."""
    home.require_campaign()
    try:
        return home.open_database()
    except (CannotWrite, OSError):
        if not home.database_file.exists():
            raise
    return copy_in_memory(home.database_file)
