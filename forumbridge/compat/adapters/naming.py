"""``game.naming``, whose checks found the fields of all the tags by themselves."""

from forumbridge.compat.adapters.default_game import EVERY_FIELD
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.tags import name_clashes
from storage.database import Database

__all__ = ["NameCheck", "check_npc_name", "check_spelling"]


class NameCheck(name_clashes.NameCheck):
    def __init__(self, db: Database) -> None:
        super().__init__(db, EVERY_FIELD)


def check_npc_name(db: Database, name: str, members: list[str]) -> None:
    name_clashes.check_npc_name(db, EVERY_FIELD, name, members)
