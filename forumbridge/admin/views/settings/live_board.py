"""Asking the board itself. Only a click does so, never the showing of a page."""

from contextlib import closing

from forumbridge.admin.web import context
from forumbridge.config import Config
from forumbridge.forum.board import Board
from forumbridge.forum.engines import open_board
from forumbridge.worker.connection import board_settings


def live_board(config: Config) -> closing[Board]:
    if not config.forum.url:
        raise context.NotSetUp
    return closing(open_board(config.forum.engine, board_settings(context.service().home, config)))
