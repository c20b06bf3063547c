"""A backup takes the campaign back in time, but not what has been done on the board."""

from dataclasses import replace

from storage.database import Database, transaction
from storage.sync import members, parts, private_notes


def prepare_backup(backup: Database) -> None:
    """Before it is restored: it no longer knows what the board shows, or which notes have gone."""
    with transaction(backup):
        parts.doubt_the_board(backup)
        private_notes.doubt_pending(backup)
        backup.execute("DELETE FROM field_writes WHERE verdict = 'unchecked'")


def carry_over(live: Database, backup: Database) -> None:
    """Keep the notes that were sent since, and the old values of fields that were harmed."""
    with transaction(backup):
        for note in private_notes.every(live):
            private_notes.save(backup, note)
        known = {(each.place, each.at): each.id for each in members.harmful_writes(backup)}
        for write in members.harmful_writes(live):
            write_id = known.get((write.place, write.at)) or members.next_write_id(backup)
            members.save_write(backup, replace(write, id=write_id))
