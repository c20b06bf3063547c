"""The replies owed to the board, and the references found in those that it has."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlite_utils import Database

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


class Hold(StrEnum):
    """Why a reply was left to the GM."""

    # A 403 or a captcha, or too many tries.
    TURNED_AWAY = "turned_away"
    NO_PERMISSION = "no_permission"
    # The board has it, and shows it once a moderator approves it.
    MODERATION = "moderation"
    # A pasted post, or a locked or deleted topic: it says nothing of how other replies will fare.
    OTHER = "other"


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
    # It stays until the bot sends the reply after all.
    hold: Hold | None = None
    # For a notice: the last line of history when it was queued.
    tells_of_command: int | None = None
    # The topic's last post when it was last sent.
    sent_after_post: int = 0


_OUTBOX = Records("outbox", Reply)


def get(db: Database, reply_id: int) -> Reply | None:
    return _OUTBOX.first(db, "WHERE id = ?", [reply_id])


def by_reference(db: Database, reference: str) -> Reply | None:
    return _OUTBOX.first(db, "WHERE reference = ?", [reference])


def for_post(db: Database, post_id: int) -> list[Reply]:
    return _OUTBOX.select(db, "WHERE post_id = ? ORDER BY id", [post_id])


def undelivered(db: Database) -> list[Reply]:
    return _OUTBOX.select(db, "WHERE state IN ('pending', 'unsure') ORDER BY id")


def held_in(db: Database, topic_id: int) -> list[Reply]:
    return _OUTBOX.select(db, "WHERE state = 'held' AND topic_id = ? ORDER BY id", [topic_id])


def is_overtaken(db: Database, reply: Reply) -> bool:
    """Tell whether a later reply already stands in its topic."""
    clause = "WHERE id > ? AND topic_id = ? AND state = 'confirmed'"
    return _OUTBOX.first(db, clause, [reply.id, reply.topic_id]) is not None


def last_offered(db: Database) -> Reply | None:
    """Return the latest reply that the board took, or refused because it was the bot's."""
    clause = "WHERE hold != 'other' OR (hold IS NULL AND state = 'confirmed') ORDER BY id DESC"
    return _OUTBOX.first(db, clause)


def next_id(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM outbox").fetchone()[0])


def save(db: Database, reply: Reply) -> None:
    _OUTBOX.save(db, reply)


def count_for_author(db: Database, author_id: int, since: datetime) -> int:
    """The requests that the GM chose to play do not count."""
    sql = """SELECT count(*) FROM outbox CROSS JOIN inbox ON inbox.id = outbox.post_id
        WHERE outbox.queued_at > ? AND inbox.author_id = ? AND outbox.reference NOT IN
            (SELECT reference FROM requests WHERE post_id = outbox.post_id)"""
    return int(db.execute(sql, [since.timestamp(), author_id]).fetchone()[0])


def note_on_board(db: Database, reference: str, post_id: int, words: str = "") -> None:
    sql = "INSERT OR IGNORE INTO board_references (reference, post_id, words) VALUES (?, ?, ?)"
    db.execute(sql, [reference, post_id, words])


def words_on_board(db: Database, reference: str) -> str:
    """Return the reply's words, if the board showed it while the outbox did not have it."""
    sql = "SELECT words FROM board_references WHERE reference = ?"
    return next((str(words) for (words,) in db.execute(sql, [reference]).fetchall()), "")


def references_on_board(db: Database, post_id: int) -> list[str]:
    """Return the references of the bot's replies to that post, in the order in which they stand."""
    sql = "SELECT reference FROM board_references WHERE post_id = ? ORDER BY id"
    return [reference for (reference,) in db.execute(sql, [post_id]).fetchall()]


def forgotten(db: Database) -> list[tuple[int, str, str]]:
    """Return the id, reference and words of each reply that only the board has."""
    sql = """SELECT id, reference, words FROM board_references AS shown WHERE words != ''
        AND NOT EXISTS (SELECT 1 FROM outbox WHERE outbox.reference = shown.reference)"""
    return list(db.execute(sql).fetchall())


def has_forgotten_after(db: Database, post_id: int) -> bool:
    """Tell whether the board showed a reply to a later post that the outbox did not have then."""
    sql = "SELECT 1 FROM board_references WHERE words != '' AND post_id > ? LIMIT 1"
    return bool(db.execute(sql, [post_id]).fetchall())


def told_commands(db: Database) -> set[int]:
    sql = "SELECT tells_of_command FROM outbox WHERE tells_of_command IS NOT NULL"
    return {row[0] for row in db.execute(sql).fetchall()}


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM outbox")
    db.execute("DELETE FROM board_references")
