"""Pasted tags that have run, and that the board has not shown under the link they were given."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records


class PasteState(StrEnum):
    # The bot has not read that post yet.
    UNSEEN = "unseen"
    # It is that post, but the GM changed its tags in the paste box.
    MENDED = "mended"
    # The link was that of another post.
    MISPLACED = "misplaced"


@dataclass(frozen=True)
class Paste:
    post_id: int
    topic_id: int
    tags: tuple[str, ...]
    # How many of them had run before they were pasted.
    tags_before: int
    pasted_at: datetime
    state: PasteState = PasteState.UNSEEN
    # A post with the same tags has been made to wait for the GM.
    claimed: bool = False

    @property
    def own_tags(self) -> tuple[str, ...]:
        return self.tags[self.tags_before :]


_PASTES = Records("pastes", Paste)


def get(db: Database, post_id: int) -> Paste | None:
    return _PASTES.first(db, "WHERE post_id = ?", [post_id])


def unclaimed(db: Database, since: datetime) -> list[Paste]:
    return _PASTES.select(db, "WHERE NOT claimed AND pasted_at >= ? ORDER BY post_id", [since])


def save(db: Database, paste: Paste) -> None:
    _PASTES.save(db, paste)


def note_newest_post(db: Database, post_id: int, at: datetime) -> None:
    """Note the board's newest post. An earlier paste with a later id was then of no real post."""
    sql = "UPDATE pastes SET state = ? WHERE state = ? AND post_id > ? AND pasted_at <= ?"
    db.execute(sql, [PasteState.MISPLACED, PasteState.UNSEEN, post_id, at.timestamp()])


def forget(db: Database, post_id: int) -> None:
    db.execute("DELETE FROM pastes WHERE post_id = ?", [post_id])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM pastes")
