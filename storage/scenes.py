"""What is kept of each topic: whom its tags have named, who posted in it, and its first post."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from storage.records import Records, select


def add_mentions(db: Database, topic_id: int, character_ids: Iterable[int]) -> None:
    """Note the sheets that a tag has named. A topic's own NPCs are known by their names."""
    sql = """INSERT OR IGNORE INTO mentions (topic_id, character_id)
        SELECT ?, id FROM characters WHERE id = ? AND topic_id IS NULL"""
    for character_id in character_ids:
        db.execute(sql, [topic_id, character_id])


def mentioned_in(db: Database, topic_id: int) -> list[int]:
    """Return the sheets that the topic has named, the first named first."""
    sql = "SELECT character_id FROM mentions WHERE topic_id = ? ORDER BY id"
    return [row[0] for row in db.execute(sql, [topic_id]).fetchall()]


@dataclass(frozen=True)
class Presentation:
    topic_id: int
    author: str
    author_id: int | None
    text: str
    # Of what the page showed, which may not be ``text`` where the board was asked for the source.
    page_digest: str = ""
    # The topic's last post when an edit was noticed. Any post up to it may be older than the edit.
    edited_by_post: int = 0
    picture: str = ""


_PRESENTATIONS = Records("presentations", Presentation)


def presentation_in(db: Database, topic_id: int) -> Presentation | None:
    return _PRESENTATIONS.first(db, "WHERE topic_id = ?", [topic_id])


def save_presentation(db: Database, presentation: Presentation) -> None:
    _PRESENTATIONS.save(db, presentation)


@dataclass(frozen=True)
class SeenPost:
    id: int
    topic_id: int
    # As the page shows it, unchecked: nothing may run on its word.
    author: str
    author_id: int | None
    words: int


_SEEN = Records("seen_posts", SeenPost)


def replace_seen_posts(
    db: Database, topic_id: int, first_id: int, last_id: int, posts: Iterable[SeenPost]
) -> None:
    sql = "DELETE FROM seen_posts WHERE topic_id = ? AND id BETWEEN ? AND ?"
    db.execute(sql, [topic_id, first_id, last_id])
    for post in posts:
        _SEEN.save(db, post)


def latest_posts(db: Database, topic_id: int, limit: int) -> list[SeenPost]:
    """Return the topic's latest posts, newest first."""
    return _SEEN.select(db, "WHERE topic_id = ? ORDER BY id DESC LIMIT ?", [topic_id, limit])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM seen_posts")
    db.execute("DELETE FROM presentations")


def has_seen(db: Database, post_id: int) -> bool:
    return bool(select(db, "SELECT 1 FROM seen_posts WHERE id = ?", [post_id]))


def authors_in(db: Database, topic_id: int) -> list[int]:
    sql = """SELECT author_id FROM seen_posts WHERE topic_id = ? AND author_id IS NOT NULL
        GROUP BY author_id ORDER BY min(id)"""
    return [row[0] for row in select(db, sql, [topic_id])]


def was_hinted(db: Database, topic_id: int) -> bool:
    return bool(select(db, "SELECT 1 FROM hinted_topics WHERE topic_id = ?", [topic_id]))


def note_hinted(db: Database, topic_id: int) -> None:
    db.execute("INSERT OR IGNORE INTO hinted_topics VALUES (?)", [topic_id])
