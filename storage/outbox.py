"""The replies owed to the board, and the references found in those that it has."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from storage.database import Database
from storage.records import Records


class ReplyState(StrEnum):
    # Not sent, or clearly refused for now.
    PENDING = "pending"
    # Perhaps sent. It is looked for on the board before it is sent again.
    UNSURE = "unsure"
    CONFIRMED = "confirmed"
    # Waits for the GM.
    HELD = "held"
    # The GM has posted it by hand, or does not want it.
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Reply:
    id: int
    reference: str
    topic_id: int
    # The post that it answers. It can only stand after that one.
    post_id: int
    bbcode: str
    bbcode_by_hand: str
    state: ReplyState
    queued_at: datetime
    due_at: datetime
    refusals: int = 0
    unknown_fates: int = 0


_OUTBOX = Records("outbox", Reply)


def get(db: Database, reply_id: int) -> Reply | None:
    return _OUTBOX.first(db, "WHERE id = ?", [reply_id])


def by_reference(db: Database, reference: str) -> Reply | None:
    return _OUTBOX.first(db, "WHERE reference = ?", [reference])


def for_post(db: Database, post_id: int) -> list[Reply]:
    return _OUTBOX.select(db, "WHERE post_id = ? ORDER BY id", [post_id])


def undelivered(db: Database) -> list[Reply]:
    return _OUTBOX.select(db, "WHERE state IN ('pending', 'unsure') ORDER BY id")


def next_id(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM outbox").fetchone()[0])


def save(db: Database, reply: Reply) -> None:
    _OUTBOX.save(db, reply)


def count_for_author(db: Database, author_id: int, since: datetime) -> int:
    sql = """SELECT count(*) FROM outbox CROSS JOIN inbox ON inbox.id = outbox.post_id
        WHERE outbox.queued_at > ? AND inbox.author_id = ?"""
    return int(db.execute(sql, [since.timestamp(), author_id]).fetchone()[0])


def note_on_board(db: Database, reference: str, post_id: int) -> None:
    sql = "INSERT OR IGNORE INTO board_references (reference, post_id) VALUES (?, ?)"
    db.execute(sql, [reference, post_id])


def references_on_board(db: Database, post_id: int) -> list[str]:
    """The references of the bot's replies to that post, in the order in which they stand."""
    sql = "SELECT reference FROM board_references WHERE post_id = ? ORDER BY id"
    return [reference for (reference,) in db.execute(sql, [post_id]).fetchall()]
