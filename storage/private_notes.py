"""The bot's private messages. Each has a key, and is sent at most once."""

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
    key: str
    post_id: int
    topic_id: int
    account_id: int
    # BBCode. With no subject, it is the GM's plain words about a short post.
    text: str
    subject: str = ""
    state: NoteState = NoteState.PENDING


def key_of_word(post_id: int) -> str:
    return f"word {post_id}"


_NOTES = Records("private_messages", PrivateNote)


def get(db: Database, key: str) -> PrivateNote | None:
    return _NOTES.first(db, "WHERE key = ?", [key])


def pending(db: Database) -> list[PrivateNote]:
    return _NOTES.select(db, "WHERE state = 'pending' ORDER BY post_id")


def save(db: Database, note: PrivateNote) -> None:
    _NOTES.save(db, note)


def doubt_pending(db: Database) -> None:
    db.execute("UPDATE private_messages SET state = 'unsure' WHERE state = 'pending'")
