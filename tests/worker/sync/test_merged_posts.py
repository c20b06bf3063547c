"""MyBB merges the bot's consecutive posts, and no edit may erase what it merged."""

import pytest

from tests.forum.contract.loopback import loopback_table
from tests.support.forum import TOPIC_ID
from tests.support.in_step import open_sheets_topic


@pytest.fixture
def mybb(tmp_path, monkeypatch):
    with loopback_table("mybb", tmp_path, monkeypatch) as table:
        table.poll()
        yield table


def sources(table, topic_id=TOPIC_ID):
    return [post.source.replace("\r\n", "\n") for post in table.forum.bot_posts(topic_id)]


def test_a_reply_merged_with_the_sheets_stays_to_the_letter(mybb):
    mybb.gm_posts('[jet Kaël | Pilotage | "a <b> & (c)"]')
    mybb.poll(seconds=61)
    (reply,) = sources(mybb)
    mybb.set("sync.sheets_topic", TOPIC_ID)
    mybb.poll()
    mybb.import_sheets(b"nom,xp\nMira,77")
    mybb.poll()
    (merged,) = sources(mybb)
    assert "&#60;" in reply and merged.startswith(reply) and "77 XP" in merged


def test_pages_merged_into_one_post_are_each_kept_once_despite_a_lost_answer(mybb):
    topic = open_sheets_topic(mybb.board)
    mybb.set("sync.sheets_topic", topic)
    mybb.set("forum.max_reply_bytes", 1200)
    mybb.faults.on("POST", ".*newreply", times=2).hang_up_after()
    for _ in range(3):
        mybb.poll(minutes=3)
    mybb.import_sheets(b"nom,xp\nMira,77")
    mybb.poll()
    (merged,) = sources(mybb, topic)
    assert [merged.count(words) for words in ("bot, page 1", "bot, page 2", "77 XP")] == [1, 1, 1]


def test_a_refusal_that_shares_its_post_with_the_result_is_shortened_alone(mybb):
    post = mybb.gm_posts("[jet Kaël | Pilotaje]")
    mybb.poll(seconds=61)
    mybb.board.edit_post(post.id, "[jet Kaël | Pilotage]")
    mybb.poll(seconds=61)
    mybb.poll(seconds=61)
    (merged,) = sources(mybb)
    assert "Pilotaje" not in merged and "Refus levé" in merged and "Jet n° 1" in merged
