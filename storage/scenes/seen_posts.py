"""Who wrote each post that was read, and at what length. The bot's own are left out."""

from collections.abc import Iterable
from dataclasses import dataclass

from storage.database import Database
from storage.records import Records


@dataclass(frozen=True)
class SeenPost:
    id: int
    topic_id: int
    # As the page shows it, unchecked: nothing may run on its word.
    author: str
    author_id: int | None
    words: int


_SEEN = Records("seen_posts", SeenPost)


def replace_between(
    db: Database, topic_id: int, first_id: int, last_id: int, posts: Iterable[SeenPost]
) -> None:
    sql = "DELETE FROM seen_posts WHERE topic_id = ? AND id BETWEEN ? AND ?"
    db.execute(sql, [topic_id, first_id, last_id])
    for post in posts:
        _SEEN.save(db, post)


def latest(db: Database, topic_id: int, limit: int) -> list[SeenPost]:
    """The newest first."""
    return _SEEN.select(db, "WHERE topic_id = ? ORDER BY id DESC LIMIT ?", [topic_id, limit])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM seen_posts")
