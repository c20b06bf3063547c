"""Asking the board on the GM's behalf: the connection test, and the accounts of players."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, replace

from forumbridge.config import Config, update_config
from forumbridge.forum.diagnosis.connection import Step, check_connection
from forumbridge.forum.diagnosis.trial_post import check_posting
from forumbridge.forum.engines import open_board
from forumbridge.home import Home
from forumbridge.worker.connection import allow_login, board_settings
from forumbridge.worker.replies import expect_posting_to_work
from storage import board_names
from storage.database import Database


def run_checkup(home: Home, config: Config, topic_id: int | None = None) -> list[Step]:
    """With a topic, also post a test message there, and save what it shows of the theme."""
    forum, settings = config.forum, board_settings(home, config)
    steps: list[Step] = []
    if topic_id is not None:
        # First, since on an unknown theme no topic can be read until this has learnt it.
        posting = check_posting(forum.engine, settings, topic_id)
        steps += posting.steps
        if posting.theme != config.theme:
            update_config(home, {f"theme.{key}": v for key, v in asdict(posting.theme).items()})
            settings = replace(settings, theme=posting.theme)
    if all(step.passed for step in steps):
        with closing(open_board(forum.engine, settings)) as board:
            steps += check_connection(board, forum.sections, forum.trusted_ids)
    if all(step.passed for step in steps):
        allow_login(home)
        if topic_id is not None:
            with closing(home.open_database()) as db:
                expect_posting_to_work(db)
    return steps


# Each takes about two requests, and the GM is waiting.
MOST_LOOKED_UP = 30


def look_up_players(home: Home, config: Config, db: Database, names: Sequence[str]) -> list[str]:
    """Note each account that is found, and return the names that nobody bears."""
    missing = []
    with closing(open_board(config.forum.engine, board_settings(home, config))) as board:
        for name in names[:MOST_LOOKED_UP]:
            if account := board.find_account(name):
                board_names.note_account(db, account.id, account.name)
            else:
                missing.append(name)
    return missing
