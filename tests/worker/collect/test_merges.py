"""MyBB adds a member's second post in a row to their first, and no listing shows it."""

import pytest

from forumbridge.worker.collect.rereading import REREADS_FOR_MERGES_A_POLL
from forumbridge.worker.jobs.pasting import paste_post
from tests.forum.contract.loopback import loopback_table
from tests.support.forum import GM_ID, PLAYER_ID, TOPIC_ID

ROLL = "[jet Kaël | Pilotage]"


@pytest.fixture
def table(tmp_path, monkeypatch):
    with loopback_table("mybb", tmp_path, monkeypatch) as table:
        table.import_sheets(f"nom,joueur\nZoé,{PLAYER_ID}\n".encode())
        yield table


def writes(table, author_id, source, topic_id=TOPIC_ID):
    return table.imitation.add_post(topic_id, author_id, source).id


@pytest.mark.parametrize("first", ["Zoé se relève.", "[xp Zoé | 900]"])
def test_a_players_tag_that_is_merged_into_their_last_post_is_answered(table, first):
    table.poll()
    post_id = writes(table, PLAYER_ID, first)
    table.poll()
    assert writes(table, PLAYER_ID, "[fiche Zoé]") == post_id
    for _ in range(2):
        assert table.poll(minutes=20) == []
    [reply] = table.bot_replies()
    assert reply.count(f"réf. {post_id}-") == 1


@pytest.mark.parametrize("followed", [False, True])
def test_of_a_post_from_before_the_first_start_only_the_merged_tags_run(table, followed):
    writes(table, PLAYER_ID, "Prêts.")
    post_id = writes(table, GM_ID, f"[dégâts Kaël | 9] {ROLL}")
    table.poll()
    table.poll(minutes=1)
    assert table.bot_replies() == []
    assert writes(table, GM_ID, ROLL) == post_id
    if followed:
        writes(table, PLAYER_ID, "Alors ?")
    for _ in range(2):
        assert table.poll(minutes=1) == []
    assert [roll["post_id"] for roll in table.rolls()] == [post_id]
    assert (table.sheet("Kaël Dorn")["hp"], table.alerts()) == (35, [])


def test_a_post_from_before_the_first_start_still_runs_when_it_is_pasted(table):
    post_id = writes(table, GM_ID, ROLL)
    table.poll()
    paste_post(table.campaign, table.campaign.board.post_url(TOPIC_ID, post_id), ROLL, "MJ")
    assert len(table.rolls()) == 1


def test_last_posts_are_read_again_a_few_at_a_time_in_turn_and_for_an_hour(table):
    table.poll(hours=2)
    topic_ids = [table.new_topic() for _ in range(2 * REREADS_FOR_MERGES_A_POLL)]
    for topic_id in topic_ids:
        writes(table, PLAYER_ID, "Bonjour.", topic_id)
    table.poll()
    for _ in range(3):
        table.poll(minutes=1)

    def pages_read(**wait):
        table.faults.requests.clear()
        table.poll(**wait)
        return [each.path for each in table.faults.requests if "showthread" in each.path]

    first, second = pages_read(minutes=1), pages_read(minutes=1)
    assert len(first) == len(second) == REREADS_FOR_MERGES_A_POLL
    assert not set(first) & set(second)
    for _ in range(2):
        table.poll(hours=1)
    assert pages_read(minutes=1) == []
