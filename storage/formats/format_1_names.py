"""Noting the first names of the sheets that were archived under format 1."""

import re

from sqlite_utils import Database

_ATOM = re.compile(r"[^\W\d_]+|\d+|\S")


def recover_former_names(db: Database) -> None:
    """Not those that another sheet has come to bear: its tags must go on working."""
    sql = "SELECT id, name, sort_key FROM characters WHERE archived AND topic_id IS NULL"
    for character_id, name, folded in db.execute(sql).fetchall():
        first, _, rest = name.partition(" ")
        key = " ".join(folded.split()[: len(_ATOM.findall(first))])
        if rest and not rest[0].isdigit():
            db.execute(
                "INSERT INTO names SELECT -1, ?, 'former', ?, ? WHERE NOT EXISTS "
                "(SELECT 1 FROM names WHERE scope = -1 AND key = ? AND usage != 'former')",
                [key, character_id, first, key],
            )
