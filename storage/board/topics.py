"""Each watched topic: what its listing says, and how far it has been read."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from storage.database import Database
from storage.records import Records
from storage.rows import marks


@dataclass(frozen=True)
class Topic:
    id: int
    title: str
    # Posts up to this id have been read.
    cursor: int
    # An unseen post up to this id has turned up late, and never runs by itself.
    floor: int
    last_post_id: int = 0
    last_address: str | None = None
    replies: int | None = None
    # The number of replies when the topic was last read to its end.
    replies_read: int | None = None
    unread: bool = False
    failures: int = 0
    retry_at: datetime | None = None

    @property
    def is_gone(self) -> bool:
        """Deleted, or moved out of the bot's sight."""
        return self.last_post_id == 0


_TOPICS = Records("topics", Topic)


def get(db: Database, topic_id: int) -> Topic | None:
    return _TOPICS.first(db, "WHERE id = ?", [topic_id])


def among(db: Database, topic_ids: Collection[int]) -> dict[int, Topic]:
    ids = list(topic_ids)
    return {row.id: row for row in _TOPICS.select(db, f"WHERE id IN ({marks(ids)})", ids)}


def unread(db: Database) -> list[Topic]:
    return _TOPICS.select(db, "WHERE unread ORDER BY id")


def resting(db: Database, now: datetime) -> set[int]:
    """The ids of those that have failed, and are not to be tried again yet."""
    return {topic.id for topic in _TOPICS.select(db, "WHERE retry_at > ?", [now])}


def most_recent(db: Database, limit: int) -> list[Topic]:
    return _TOPICS.select(db, "ORDER BY last_post_id DESC LIMIT ?", [limit])


def save(db: Database, topic: Topic) -> None:
    _TOPICS.save(db, topic)
