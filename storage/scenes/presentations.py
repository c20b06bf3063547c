"""Each topic's first post as it was last read, since applying a post makes no request."""

from dataclasses import dataclass

from storage.database import Database
from storage.records import Records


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


_PRESENTATIONS = Records("presentations", Presentation)


def get(db: Database, topic_id: int) -> Presentation | None:
    return _PRESENTATIONS.first(db, "WHERE topic_id = ?", [topic_id])


def save(db: Database, presentation: Presentation) -> None:
    _PRESENTATIONS.save(db, presentation)


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM presentations")
