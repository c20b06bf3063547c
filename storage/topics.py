"""Each watched topic: what its listing says, and how far it has been read."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from storage.records import Records, marks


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
    section_id: int | None = None
    # It lies in no watched section, so no listing tells of its new posts.
    is_elsewhere: bool = False

    @property
    def is_gone(self) -> bool:
        """Tell whether the topic was deleted, or moved out of the bot's sight."""
        return self.last_post_id == 0


_TOPICS = Records("topics", Topic)


def get(db: Database, topic_id: int) -> Topic | None:
    return _TOPICS.first(db, "WHERE id = ?", [topic_id])


def among(db: Database, topic_ids: Collection[int]) -> dict[int, Topic]:
    ids = list(topic_ids)
    return {row.id: row for row in _TOPICS.select(db, f"WHERE id IN ({marks(ids)})", ids)}


def unread(db: Database) -> list[Topic]:
    return _TOPICS.select(db, "WHERE unread ORDER BY id")


def last_seen_in(db: Database, section_id: int, newer_than: int) -> list[Topic]:
    clause = "WHERE section_id = ? AND last_post_id > ? AND NOT is_elsewhere"
    return _TOPICS.select(db, clause, [section_id, newer_than])


def resting(db: Database, now: datetime) -> set[int]:
    """Return the ids of the topics that have failed, and are not to be tried again yet."""
    return {topic.id for topic in _TOPICS.select(db, "WHERE retry_at > ?", [now])}


def most_recent(db: Database, limit: int) -> list[Topic]:
    return _TOPICS.select(db, "ORDER BY last_post_id DESC LIMIT ?", [limit])


def save(db: Database, topic: Topic) -> None:
    _TOPICS.save(db, topic)


@dataclass(frozen=True)
class LookedUp:
    id: int
    # Of its row in the listing at the time.
    stamp: str
    replies: int | None
    section_id: int | None = None
    # 0 for a topic that lay too far down the listing to be worth opening.
    last_post_id: int = 0
    last_address: str = ""


_LOOKED_UP = Records("looked_up_topics", LookedUp)


def looked_up_among(db: Database, topic_ids: Collection[int]) -> dict[int, LookedUp]:
    ids = list(topic_ids)
    return {row.id: row for row in _LOOKED_UP.select(db, f"WHERE id IN ({marks(ids)})", ids)}


def save_looked_up(db: Database, topic: LookedUp) -> None:
    _LOOKED_UP.save(db, topic)


def forget_looked_up(db: Database, topic_id: int) -> None:
    db.execute("DELETE FROM looked_up_topics WHERE id = ?", [topic_id])
