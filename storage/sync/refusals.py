"""The refusals on the board whose post has since been mended and answered."""

from datetime import datetime

from storage.board import outbox
from storage.board.outbox import Reply
from storage.database import Database


def mended(db: Database, since: datetime) -> list[Reply]:
    """Those not yet tidied. The letter after a reference's dash is the kind of its reply."""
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
