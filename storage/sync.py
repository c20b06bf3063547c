"""What the bot has written to keep the board in step: each part, its posts and its refusals."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from sqlite_utils import Database

from storage import outbox, private_notes
from storage.database import transaction
from storage.outbox import Reply
from storage.records import Records


class Part(IntEnum):
    """In the order in which a round takes them. The number is also its alert's subject."""

    PRIVATE_NOTES = 1
    SHEETS_TOPIC = 2
    PROFILE = 3
    RPG_SHEET = 4
    REFUSALS = 5


@dataclass(frozen=True)
class PartState:
    part: Part
    # The campaign and the settings when it was last tried.
    stamp: str = ""
    # When to try it again, even with the same stamp.
    due_at: datetime | None = None
    failures: int = 0
    # None while some of it is left to write.
    in_step_at: datetime | None = None


_PARTS = Records("sync_parts", PartState)


def part_states(db: Database) -> dict[Part, PartState]:
    return {state.part: state for state in _PARTS.select(db, "")}


def save_part(db: Database, state: PartState) -> None:
    with transaction(db):
        _PARTS.save(db, state)


def forget_part(db: Database, part: Part) -> None:
    db.execute("DELETE FROM sync_parts WHERE part = ?", [part])


def doubt_the_board(db: Database) -> None:
    """Have the next round compare everything with what the board really shows."""
    with transaction(db):
        db.execute("DELETE FROM sync_parts")
        db.execute("DELETE FROM written_members")
        db.execute("UPDATE sheet_posts SET digest = ''")


def forget_post_ids(db: Database) -> None:
    """Forget all that hangs on post ids, since the board is giving them out again."""
    with transaction(db):
        for table in ("sheet_posts", "tidied_refusals", "private_messages"):
            db.execute(f"DELETE FROM {table}")
        doubt_the_board(db)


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
    # Of the topic.
    title: str = ""


_POSTS = Records("sheet_posts", SheetPost)


def sheet_posts_in(db: Database, topic_id: int) -> dict[int, SheetPost]:
    """Return the bot's posts in the sheets topic, by page."""
    return {post.page: post for post in _POSTS.select(db, "WHERE topic_id = ?", [topic_id])}


def sheet_posts_elsewhere(db: Database, topic_id: int) -> list[SheetPost]:
    return _POSTS.select(db, "WHERE topic_id != ? ORDER BY topic_id, page", [topic_id])


def save_sheet_post(db: Database, post: SheetPost) -> None:
    _POSTS.save(db, post)


def forget_sheet_post(db: Database, topic_id: int, page: int) -> None:
    db.execute("DELETE FROM sheet_posts WHERE topic_id = ? AND page = ?", [topic_id, page])


def allow_sending(db: Database) -> None:
    """Allow one more try for the posts that were given up."""
    db.execute("UPDATE sheet_posts SET sendings = min(sendings, 1)")


def mended_refusals(db: Database, since: datetime) -> list[Reply]:
    """Return the refusals to shorten.

    The letter after a reference's dash is the kind of its reply.
    """
    sql = """SELECT DISTINCT refusal.id FROM outbox AS result INDEXED BY outbox_by_time
        CROSS JOIN outbox AS refusal ON refusal.post_id = result.post_id AND refusal.id < result.id
        WHERE result.queued_at > ? AND result.state = 'confirmed' AND result.reference GLOB '*-r*'
            AND refusal.state = 'confirmed' AND refusal.reference GLOB '*-e*'
            AND refusal.reference NOT IN tidied_refusals
        ORDER BY 1"""
    found = (outbox.get(db, row[0]) for row in db.execute(sql, [since.timestamp()]).fetchall())
    return [reply for reply in found if reply]


def note_tidied(db: Database, reference: str) -> None:
    db.execute("INSERT OR IGNORE INTO tidied_refusals VALUES (?)", [reference])


def prepare_backup(backup: Database) -> None:
    """Make a backup forget what the board shows and which notes went, before it is restored."""
    with transaction(backup):
        doubt_the_board(backup)
        private_notes.doubt_pending(backup)
        backup.execute("DELETE FROM field_writes WHERE verdict = 'unchecked'")
