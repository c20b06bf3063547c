"""The GM's private notes about short posts: at most one for a post."""

from dataclasses import dataclass
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records


class NoteState(StrEnum):
    PENDING = "pending"
    # Perhaps sent. It is never sent again.
    UNSURE = "unsure"
    SENT = "sent"
    # Clearly not sent, so the GM may ask again.
    REFUSED = "refused"


@dataclass(frozen=True)
class PrivateNote:
    post_id: int
    topic_id: int
    account_id: int
    text: str
    state: NoteState = NoteState.PENDING


_NOTES = Records("private_notes", PrivateNote)


def get(db: Database, post_id: int) -> PrivateNote | None:
    return _NOTES.first(db, "WHERE post_id = ?", [post_id])


def pending(db: Database) -> list[PrivateNote]:
    return _NOTES.select(db, "WHERE state = 'pending' ORDER BY post_id")


def save(db: Database, note: PrivateNote) -> None:
    _NOTES.save(db, note)


def doubt_pending(db: Database) -> None:
    db.execute("UPDATE private_notes SET state = 'unsure' WHERE state = 'pending'")
