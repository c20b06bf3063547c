"""The bot's posts in the sheets topic."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database
from storage.records import Records


@dataclass(frozen=True)
class SheetPost:
    topic_id: int
    # From 1.
    page: int
    # None until the board is known to have it.
    post_id: int | None
    # Of what it was last known to say.
    digest: str
    # When it was last sent, or seen.
    at: datetime
    # How often it was sent with no clear answer.
    sendings: int = 0


_POSTS = Records("sheet_posts", SheetPost)


def in_topic(db: Database, topic_id: int) -> dict[int, SheetPost]:
    """By page."""
    return {post.page: post for post in _POSTS.select(db, "WHERE topic_id = ?", [topic_id])}


def save(db: Database, post: SheetPost) -> None:
    _POSTS.save(db, post)


def forget(db: Database, topic_id: int, page: int) -> None:
    db.execute("DELETE FROM sheet_posts WHERE topic_id = ? AND page = ?", [topic_id, page])


def allow_sending(db: Database) -> None:
    """One more try for those that were given up."""
    db.execute("UPDATE sheet_posts SET sendings = min(sendings, 1)")
