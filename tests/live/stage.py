"""A real board as the contract's stage. See "Testing a board of your own" in docs/boards.md."""

import os
import time
from functools import cache

import pytest

from forumbridge.forum.board import Account
from tests.forum.contract.stage import Stage
from tests.live.members import MEMBERS


def setting(name):
    variable = f"FORUMBRIDGE_LIVE_{name}"
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set: see docs/boards.md")


@cache
def member(role):
    engine = setting("ENGINE")
    if engine not in MEMBERS:
        pytest.fail(f"FORUMBRIDGE_LIVE_ENGINE must be one of: {', '.join(MEMBERS)}")
    return MEMBERS[engine](setting("URL"), setting(role), setting(f"{role}_PASSWORD"))


class LiveStage(Stage):
    def __init__(self, folder):
        super().__init__(folder)
        self.url, self.engine = setting("URL"), setting("ENGINE")
        self.password, self.section_id = setting("BOT_PASSWORD"), int(setting("SECTION"))
        members = [member(role) for role in ("BOT", "GM", "PLAYER")]
        self.bot, self.gm, self.player = (Account(each.id, each.name) for each in members)
        self._members = {each.id: each for each in members}
        self._admin = member("ADMIN")

    def open_topic(self, title="Une scène"):
        return self._open_topic(self.section_id, title)

    def moderated_topic(self):
        return self._open_topic(int(setting("MODERATED_SECTION")), "Une scène modérée")

    def _open_topic(self, section_id, title):
        # MyBB refuses a topic that repeats an earlier one.
        return self._admin.open_topic(section_id, title, f"Le décor n° {time.time_ns()}.")

    def post(self, account, topic_id, text):
        return self._members[account.id].reply(topic_id, text)

    def fill(self, topic_id, text):
        """By the administrator, whose posts are neither merged nor slowed."""
        return self._admin.reply(topic_id, text)

    def sign(self, account, text):
        self._members[account.id].sign(text)

    def lock(self, topic_id):
        self._admin.lock(topic_id)

    def edit(self, account, post_id, text):
        self._members[account.id].edit(post_id, text)

    def inbox_of(self, account):
        return self._members[account.id].inbox()

    def with_flood_control(self):
        """It is on throughout."""

    def wait(self):
        time.sleep(1)
