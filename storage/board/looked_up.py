"""What the bot found when it opened a topic because its listing did not give the last post."""

from collections.abc import Collection
from dataclasses import dataclass

from storage.database import Database
from storage.records import Records
from storage.rows import marks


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


def among(db: Database, topic_ids: Collection[int]) -> dict[int, LookedUp]:
    ids = list(topic_ids)
    return {row.id: row for row in _LOOKED_UP.select(db, f"WHERE id IN ({marks(ids)})", ids)}


def save(db: Database, topic: LookedUp) -> None:
    _LOOKED_UP.save(db, topic)


def forget(db: Database, topic_id: int) -> None:
    db.execute("DELETE FROM looked_up_topics WHERE id = ?", [topic_id])
