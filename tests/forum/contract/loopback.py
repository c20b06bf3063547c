"""A stage for each engine, on loopback. All three keep their posts in a practice board."""

from contextlib import closing, contextmanager

from forumbridge.config import update_config
from forumbridge.forum.board import Account
from tests.forum.contract.stage import Stage
from tests.forum.mybb.imitation import MybbImitation
from tests.forum.phpbb.imitation import PhpbbImitation
from tests.support import forum
from tests.support.faults import Faults
from tests.support.table import GamingTable

IMITATIONS = {"phpbb": PhpbbImitation, "mybb": MybbImitation}
FLOOD_SECONDS = 15


class LoopbackStage(Stage):
    bot = Account(forum.BOT_ID, forum.BOT_NAME)
    gm = Account(forum.GM_ID, forum.GM_NAME)
    player = Account(forum.PLAYER_ID, forum.PLAYER_NAME)
    password = forum.BOT_PASSWORD
    section_id = forum.SUBFORUM_ID

    def __init__(self, engine, folder):
        super().__init__(folder)
        self.engine = engine
        self.server = forum.ForumServer()
        self.data = self.server.board
        self.now = self.data.clock()
        self.data.clock = lambda: self.now
        self.data.settings.posts_per_page = 10
        self._add_post = self.data.add_post
        if engine in IMITATIONS:
            self.imitation = IMITATIONS[engine](self.data)
            self.server.faults = Faults(self.imitation)
            self._add_post = self.imitation.add_post
        self.faults, self.requests = self.server.faults, self.server.faults.requests

    def __enter__(self):
        folder = IMITATIONS[self.engine].folder if self.engine in IMITATIONS else ""
        self.url = self.server.__enter__().url + folder
        return self

    def __exit__(self, *exception):
        self.close()
        self.server.__exit__(*exception)

    def open_topic(self, title="Une scène"):
        return self.data.add_topic(self.section_id, forum.NPC_ID, title, "Le décor.").id

    def moderated_topic(self):
        self.data.moderate_account(self.bot.id)
        return self.open_topic()

    def post(self, account, topic_id, text):
        return self._add_post(topic_id, account.id, text).id

    def fill(self, topic_id, text):
        return self.data.add_post(topic_id, forum.NPC_ID, text).id

    def sign(self, account, text):
        self.data.accounts[account.id].signature = text

    def lock(self, topic_id):
        self.data.lock_topic(topic_id)

    def inbox_of(self, account):
        return [each.subject for each in self.data.messages if each.recipient_id == account.id]

    def with_flood_control(self):
        self.data.settings.flood_seconds = FLOOD_SECONDS

    def wait(self, seconds=FLOOD_SECONDS + 1):
        self.now += seconds


def loopback_stage(engine, folder, monkeypatch):
    """One on which phpBB's forms need no real second to age."""
    monkeypatch.setattr("forumbridge.forum.phpbb.accounts.LEAST_FORM_AGE_SECONDS", 0)
    return LoopbackStage(engine, folder)


@contextmanager
def loopback_table(engine, folder, monkeypatch):
    """A gaming table on an imitation, at which the bot has never polled."""
    with (
        loopback_stage(engine, folder, monkeypatch) as stage,
        closing(GamingTable(stage.server, folder / "home")) as table,
    ):
        update_config(table.home, {"forum.engine": engine, "forum.url": stage.url})
        table.imitation = stage.imitation
        yield table
