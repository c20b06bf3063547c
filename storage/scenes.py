"""The NPCs that are on the scene in some topics."""

from collections import defaultdict
from collections.abc import Sequence

from storage.database import Database
from storage.rows import marks, select


def npc_choices(db: Database, topic_ids: Sequence[int]) -> dict[int, list[tuple[int, str]]]:
    """By topic, the id and name of each, for a list to pick from."""
    rows = select(
        db,
        "SELECT topic_id, id, name FROM characters "
        f"WHERE topic_id IN ({marks(topic_ids)}) AND archived = 0 ORDER BY id",
        topic_ids,
    )
    found = defaultdict(list)
    for row in rows:
        found[row["topic_id"]].append((row["id"], row["name"]))
    return dict(found)
