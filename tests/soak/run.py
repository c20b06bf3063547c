"""Plays a long campaign while the bot is killed and the board misbehaves."""

import time
from copy import copy
from dataclasses import dataclass
from random import Random

from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from forumbridge.worker.clock import system_clock
from storage import inbox, outbox, topics
from storage.backup import back_up
from storage.database import transaction
from tests.soak import in_step, story
from tests.soak.audit import Audit, audit
from tests.soak.bots import Bots
from tests.soak.mishaps import Mishaps
from tests.support.armoury import THE_FORCE
from tests.support.forum import SECTION_ID, SUBFORUM_ID, TOPIC_ID, ForumServer
from tests.support.table import GamingTable

SETTINGS = {
    "forum.poll_seconds": 1,
    "forum.quiet_poll_seconds": 1,
    "forum.resend_after_seconds": 2,
    "forum.max_reply_bytes": 2500,
}
LIVES_BETWEEN_LATE_EDITS = 7
LONGEST_CALM_SECONDS = 600
IDS_BETWEEN_GM_POSTS = 1000


@dataclass(frozen=True)
class Outcome:
    posts: int
    kills: int
    mishaps: dict
    tracebacks: int
    audit: Audit
    deeds: dict
    # Between the books, and the sheets topic or the profiles.
    differences: list


def soak(folder, seed, post_count, kill_count, read_back=True):
    """The seed fixes the posts, the dice, and the plan of kills and mishaps, but not timing."""
    writer, fate = Random(seed), Random(f"fate {seed}")
    with ForumServer() as forum:
        table = _set_table(forum, folder, Random(f"secret {seed}").randbytes(32))
        sections = [(SECTION_ID, SUBFORUM_ID)[n % 2] for n in range(1, story.TOPICS)]
        scenes, posts = [TOPIC_ID, *map(table.new_topic, sections)], []
        sheets_topic, owners = in_step.turn_on(table)
        back_up(table.db, folder / "first.db")
        bots = Bots(table, fate, read_back)
        mishaps = Mishaps(table, fate, scenes, posts, bots.set_clock)
        try:
            bots.poll()
            for life in range(1, kill_count + 1):
                while len(posts) < post_count * life / kill_count:
                    scene = writer.randrange(len(scenes))
                    if writer.random() < 0.5:
                        table.player_posts("Je tente ma chance.", scenes[scene])
                    source = story.gm_post(writer, scene, len(posts))
                    posts.append(_gm_posts(table, source, scenes[scene], len(posts) + 1))
                if life % LIVES_BETWEEN_LATE_EDITS == 0:
                    source = story.gm_post(writer, 0, len(posts))
                    posts.append(_gm_posts(table, source, scenes[0], len(posts) + 1))
                    mishaps.add_tags_days_later(posts[-1], bots.poll)
                for _ in range(fate.randint(1, 3)):
                    mishaps.strike()
                bots.live_and_die()
                if fate.random() < 0.7:
                    mishaps.mend()
            _let_it_settle(table, bots, mishaps)
            verdict = audit(table, scenes, posts, folder / "first.db")
            differences = in_step.differences(table, sheets_topic, owners)
        finally:
            bots.stop()
            table.close()
    tracebacks = bots.log.read_text("utf-8").count("Traceback")
    return Outcome(
        len(posts),
        bots.kills,
        dict(mishaps.counts),
        tracebacks,
        verdict,
        dict(mishaps.deeds),
        differences,
    )


def _gm_posts(table, source, topic_id, number):
    """Dice follow from a post's id, so it must not depend on how many replies came first."""
    with table.board.lock:
        contents = table.board._contents
        assert contents.last_post_id <= number * IDS_BETWEEN_GM_POSTS
        contents.last_post_id = number * IDS_BETWEEN_GM_POSTS
        return copy(table.gm_posts(source, topic_id))


def _set_table(forum, folder, secret):
    table = GamingTable(forum, folder / "home")
    with transaction(table.db):
        table.db.execute("UPDATE dice_secret SET secret = ?", [secret])
    table.clock = system_clock
    adopt_rulebook(table.campaign.game(), "MJ", DEFAULT_RULEBOOK.text + THE_FORCE)
    table.import_sheets(story.party_csv())
    for key, value in SETTINGS.items():
        table.set(key, value)
    forum.board.settings.raw_html = True
    forum.board.settings.topics_per_page = 2
    return table


def _let_it_settle(table, bots, mishaps):
    """With the board well again, poll until three rounds in a row leave nothing to do."""
    deadline, calm = time.monotonic() + LONGEST_CALM_SECONDS, 0
    while calm < 3 and time.monotonic() < deadline:
        mishaps.mend()
        in_step.skip_the_waits(table)
        bots.poll()
        busy = outbox.undelivered(table.db) or inbox.next_due(table.db) or topics.unread(table.db)
        calm = 0 if busy or in_step.is_writing(table) else calm + 1
