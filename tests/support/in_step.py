"""Turning on what the bot keeps up to date, on a practice board."""

from forumbridge.practice.records import FieldType
from tests.support.forum import BOT_ID, GM_ID, UNWATCHED_ID

# The ids that ``add_fields`` gives.
HP, XP, CONDITION, MOTTO, SHEET_HP, SHEET_LEVEL, SHEET_STORY = range(1, 8)
PROFILE = {"hp": HP, "xp": XP}


def add_fields(board):
    """With the bot as a moderator, who may edit them."""
    board.accounts[BOT_ID].moderator = True
    board.add_field("PV", FieldType.BAR)
    board.add_field("Expérience", FieldType.INTEGER)
    board.add_field("État", FieldType.TEXT)
    board.add_field("Devise", FieldType.TEXT)
    board.add_field("Vie", FieldType.BAR, on_sheet=True)
    board.add_field("Niveau", FieldType.INTEGER, on_sheet=True)
    board.add_field("Histoire", FieldType.TEXT, on_sheet=True)


def open_sheets_topic(board, section_id=UNWATCHED_ID):
    return board.add_topic(section_id, GM_ID, "Les fiches", "Le bot écrit ici.").id


def writes(table):
    """The path of each POST since the last call."""
    paths = [path for method, path in table.forum.requests if method == "POST"]
    table.forum.requests.clear()
    return [path.partition("?")[0] for path in paths]
