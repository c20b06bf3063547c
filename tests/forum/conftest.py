from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from forumbridge.forum.board import BoardSettings
from forumbridge.forum.engines import open_board
from tests.support.forum import BOT_NAME, BOT_PASSWORD


@pytest.fixture
def bot_settings(forum, tmp_path):
    return BoardSettings(forum.url, BOT_NAME, BOT_PASSWORD, tmp_path / "session.json", 0)


@pytest.fixture
def connect(bot_settings):
    """Opens the practice forum as the bot, with any changes to its settings."""
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(
            closing(open_board("forumactif", replace(bot_settings, **changes)))
        )


@pytest.fixture
def bot(connect, forum):
    """Logged in, with no request on the forum's record yet."""
    board = connect()
    board.me()
    forum.requests.clear()
    return board
