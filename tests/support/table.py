"""A whole gaming table: a board on loopback, a home with the sample party, and the bot."""

import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

from bs4 import BeautifulSoup
from requests.cookies import RequestsCookieJar

from forumbridge.config import load_config, update_config
from forumbridge.file_system import make_private_file, make_private_folder, write_private
from forumbridge.forum.http.session_file import SessionFile
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.home import Home
from forumbridge.practice.visit import LOGIN_COOKIE
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.clock import system_clock
from forumbridge.worker.connection import board_settings, offline_board
from forumbridge.worker.poller import Poller
from forumbridge.worker.restore import restore_backup
from storage import alerts, progress
from storage.backup import checked_copy, daily_backup, overwrite
from tests.support import forum as small
from tests.support.speed import lay_new_campaign

PARTY = Path(__file__).parents[1] / "cases" / "party.csv"


class FakeClock:
    def __init__(self):
        # Posts are read again on round hours, so no test may start at a time of day left to chance.
        self.now = system_clock().replace(hour=12, minute=10, second=0)
        self._uptime = system_clock.uptime()

    def __call__(self):
        return self.now

    def uptime(self):
        return self._uptime

    def advance(self, **duration):
        self._uptime += timedelta(**duration).total_seconds()
        self.jump(**duration)

    def jump(self, **duration):
        """The clock is set, and no time passes."""
        self.now += timedelta(**duration)


def configure(home, forum, changes=()):
    """Point a home at a ``ForumServer`` with the small board."""
    home.create()
    write_private(home.password_file, small.BOT_PASSWORD)
    settings = {
        "forum.engine": "forumactif",
        "forum.url": forum.url,
        "forum.username": small.BOT_NAME,
        "forum.sections": [small.SECTION_ID],
        "forum.gm_ids": [small.GM_ID],
        "forum.npc_ids": [small.NPC_ID],
        "forum.request_gap_seconds": 0,
        "replies.style": "detailed",
    }
    return update_config(home, settings | dict(changes))


def command_line(home, *arguments):
    return [sys.executable, "-m", "forumbridge", "--home", str(home.path), *map(str, arguments)]


class GamingTable:
    """The bot has not polled yet. Its clock moves only when told to."""

    def __init__(self, forum, folder, party_csv=None):
        self.forum, self.board, self.faults = forum, forum.board, forum.faults
        self.home = Home(folder)
        self.clock, self._tries = FakeClock(), count(1)
        self.board.clock = lambda: self.clock().timestamp()
        configure(self.home, forum)
        lay_new_campaign(self.home.database_file, party_csv or PARTY.read_bytes())
        self.db = self.home.open_database()
        self.poller = Poller(self.home, self.clock)

    def skip_the_days_chores(self):
        """The bot is logged in and has today's backup, which are half the work of a first poll."""
        cookies = RequestsCookieJar()
        file = SessionFile(board_settings(self.home, load_config(self.home)), cookies)
        cookies.set(LOGIN_COOKIE, self.board.log_in(small.BOT_ID), domain="127.0.0.1")
        file.save()
        make_private_folder(self.home.backups)
        make_private_file(backup := daily_backup(self.home.backups, self.clock().date()))
        backup.write_bytes(self.db.conn.serialize())

    def close(self):
        self.poller.close()
        self.db.close()

    @property
    def campaign(self):
        config = load_config(self.home)
        return Campaign(self.db, config, offline_board(self.home, config), self.clock)

    def set(self, key, value):
        update_config(self.home, {key: value})

    def import_sheets(self, data):
        import_sheets(self.campaign.game(), data, "test")

    def gm_posts(self, source, topic_id=small.TOPIC_ID):
        return self.forum.post(source, small.GM_ID, topic_id)

    def gm_rolls(self, topic_id=small.TOPIC_ID):
        """Each has its own note, so that it is not taken for an impatient repost."""
        return self.gm_posts(f'[jet Kaël | Pilotage | "essai {next(self._tries)}"]', topic_id)

    def player_posts(self, source, topic_id=small.TOPIC_ID):
        return self.forum.post(source, small.PLAYER_ID, topic_id)

    def new_topic(self, section_id=small.SECTION_ID, source="Une autre scène."):
        return self.board.add_topic(section_id, small.GM_ID, "Ailleurs", source).id

    def poll(self, reread_recent=False, **wait):
        """Let ``wait`` pass (minutes=3), run one round, and return its problems."""
        self.clock.advance(**wait)
        return self.poller.poll(load_config(self.home), reread_recent=reread_recent)

    def restart(self):
        self.poller.close()
        self.poller = Poller(self.home, self.clock)

    def run(self, *arguments):
        """A command, in a process of its own."""
        command = command_line(self.home, *arguments)
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)

    def bot_replies(self, topic_id=small.TOPIC_ID):
        """Their text, with entities read and BBCode left in."""
        posts = self.forum.bot_posts(topic_id)
        texts = (BeautifulSoup(post.source, "html.parser").get_text() for post in posts)
        return [text.replace("\N{NO-BREAK SPACE}", " ") for text in texts]

    def export(self):
        return campaign_json(self.db)

    def rolls(self):
        return self.export()["rolls"]

    def sheet(self, name):
        return next(sheet for sheet in self.export()["characters"] if sheet["name"] == name)

    def alerts(self, kind=None):
        """Those of Home, then those of the Scene pages."""
        found = [*alerts.open_alerts(self.db, 1000), *alerts.told_to(self.db, None, 1000)]
        return [alert for alert in found if kind in (None, alert.kind)]


def restore_from_the_board(home, file):
    """Restore as on a new computer, where only the backup and the board are left."""
    with checked_copy(file) as chosen, closing(home.open_database()) as live, home.round_lock():
        overwrite(live, chosen)
        live.execute("UPDATE dice_secret SET secret = randomblob(32)")
        progress.update(live, board_url=None)
    return restore_backup(home, file)


def archive(table, topic_id):
    """Move a topic to a section that the bot does not watch."""
    with table.board.lock:
        known = (each for each in table.board.sections.values() if each.name == "Archives")
        section = next(known, None) or table.board.add_section("Archives")
        table.board.move_topic(topic_id, section.id)
