"""Whom the tags of each topic have named."""

from collections.abc import Iterable

from storage.database import Database


def add(db: Database, topic_id: int, character_ids: Iterable[int]) -> None:
    """Sheets only: a topic's own NPCs are known by their names."""
    sql = """INSERT OR IGNORE INTO mentions (topic_id, character_id)
        SELECT ?, id FROM characters WHERE id = ? AND topic_id IS NULL"""
    for character_id in character_ids:
        db.execute(sql, [topic_id, character_id])


def in_topic(db: Database, topic_id: int) -> list[int]:
    """The first named comes first."""
    sql = "SELECT character_id FROM mentions WHERE topic_id = ? ORDER BY id"
    return [row[0] for row in db.execute(sql, [topic_id]).fetchall()]
