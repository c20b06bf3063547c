"""The posts that concern the bot, with what it has made of each."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records


class PostState(StrEnum):
    # New or edited, and not yet looked at.
    DUE = "due"
    # Nothing more to do, unless it is edited.
    SETTLED = "settled"
    REFUSED = "refused"
    # Runs only on the GM's click.
    WAITING = "waiting"
    # Left alone: its author may not use its tags, or the GM has dismissed it.
    IGNORED = "ignored"


@dataclass(frozen=True)
class InboxPost:
    id: int
    topic_id: int
    # The page on which it was last seen.
    address: str | None
    author: str
    author_id: int | None
    text: str
    state: PostState
    changed_at: datetime
    reread_at: datetime | None = None
    ran_tags: tuple[str, ...] = ()
    # All its tags when it was last refused.
    refused_tags: tuple[str, ...] = ()
    dice_used: int = 0
    # The GM has asked for it to run.
    approved: bool = False
    # Given by the GM, and not yet read on the board.
    pasted: bool = False
    breaks_quotes: bool = False
    deleted: bool = False
    # Where ``text`` is from the board's source: a digest of what the page showed instead.
    page_digest: str = ""
    # What it said before the bot's first start. Those tags never run; any added since do.
    old_text: str = ""
    # Of the reply that last refused it.
    refusal_digest: str = ""
    # What it said when its tags last ran. A bracket of that text which did not run never does.
    ran_text: str = ""
    # It ran under format 1, and took a struck-out tag or a link's label for a tag.
    ran_before_upgrade: bool = False
    # For how long the bot had been away when it first read this post.
    hours_unseen: float = 0
    # Read under format 1 or 2, which left out hidden text and took more brackets for prose.
    read_before_upgrade: bool = False
    # Its words have changed since the bot first saw it.
    is_edited: bool = False


_INBOX = Records("inbox", InboxPost)


def get(db: Database, post_id: int) -> InboxPost | None:
    return _INBOX.first(db, "WHERE id = ?", [post_id])


def save(db: Database, post: InboxPost) -> None:
    _INBOX.save(db, post)


def is_empty(db: Database) -> bool:
    return _INBOX.first(db, "") is None


def next_due(db: Database) -> InboxPost | None:
    return _INBOX.first(db, "WHERE state = 'due' ORDER BY id")


def has_read_past(db: Database, post_id: int) -> bool:
    return _INBOX.first(db, "WHERE id > ? AND NOT pasted", [post_id]) is not None


def between(db: Database, topic_id: int, first_id: int, last_id: int) -> list[InboxPost]:
    clause = "WHERE topic_id = ? AND id BETWEEN ? AND ? ORDER BY id"
    return _INBOX.select(db, clause, [topic_id, first_id, last_id])


def later_in_topic(db: Database, post: InboxPost) -> list[InboxPost]:
    return _INBOX.select(db, "WHERE topic_id = ? AND id > ?", [post.topic_id, post.id])


def last_watched_in(db: Database, topic_id: int) -> InboxPost | None:
    return _INBOX.first(
        db, "WHERE topic_id = ? AND reread_at IS NOT NULL ORDER BY id DESC", [topic_id]
    )


def waiting_by(db: Database, author_id: int) -> list[InboxPost]:
    """Return an author's waiting posts that have no alert of their own."""
    clause = """WHERE state = 'waiting' AND author_id = ? AND id NOT IN (
        SELECT subject_id FROM alerts WHERE kind = 'post_waiting') ORDER BY id"""
    return _INBOX.select(db, clause, [author_id])


def quote_breakers(db: Database, topic_id: int) -> list[InboxPost]:
    return _INBOX.select(db, "WHERE topic_id = ? AND breaks_quotes", [topic_id])


def to_reread(db: Database, now: datetime) -> list[InboxPost]:
    return _INBOX.select(db, "WHERE reread_at <= ?", [now])


def changed_since(db: Database, when: datetime) -> list[InboxPost]:
    return _INBOX.select(db, "WHERE changed_at >= ? AND topic_id != 0 AND NOT deleted", [when])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM inbox")


def last_answered_by(db: Database, post: InboxPost) -> InboxPost | None:
    """Return the same author's last earlier post in the topic whose tags ran or were refused."""
    clause = """WHERE topic_id = ? AND id < ? AND author_id = ? AND NOT deleted
        AND (ran_tags != '[]' OR state = 'refused') ORDER BY id DESC"""
    return _INBOX.first(db, clause, [post.topic_id, post.id, post.author_id])
