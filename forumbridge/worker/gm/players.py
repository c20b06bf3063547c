"""Asking the board for the accounts of the players that a file names."""

from collections.abc import Sequence
from contextlib import closing

from forumbridge.config import Config
from forumbridge.forum.engines import open_board
from forumbridge.home import Home
from forumbridge.worker.connection import board_settings
from storage.board import board_names
from storage.database import Database

# Each takes about two requests, and the GM is waiting.
MOST_LOOKED_UP = 30


def look_up_players(home: Home, config: Config, db: Database, names: Sequence[str]) -> list[str]:
    """Notes each account that is found, and returns the names that nobody bears."""
    missing = []
    with closing(open_board(config.forum.engine, board_settings(home, config))) as board:
        for name in names[:MOST_LOOKED_UP]:
            if account := board.find_account(name):
                board_names.note_account(db, account.id, account.name)
            else:
                missing.append(name)
    return missing
