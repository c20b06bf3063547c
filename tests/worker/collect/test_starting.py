"""No tag is lost in silence at the first start, at a new address, or on a board gone back."""

from copy import deepcopy

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker.collect.rewinding import start_afresh
from forumbridge.worker.connection import allow_login
from forumbridge.worker.decisions import dismiss
from forumbridge.worker.health import BotState
from forumbridge.worker.jobs.pasting import paste_post
from forumbridge.worker.jobs.posts import run_post
from storage import progress
from tests.support.forum import TOPIC_ID

ROLL, OTHER_ROLL = "[jet Kaël | Pilotage]", "[jet Mira | Vigilance]"


def offered(table):
    return [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)]


def test_tags_posted_while_the_board_kept_the_bot_out_are_offered_in_order(new_table):
    table = new_table
    table.faults.on(times=None).status(403)
    table.poll()
    missed = [table.gm_posts(ROLL), table.gm_posts(OTHER_ROLL, table.new_topic())]
    pasted = table.gm_posts("[xp Mira | 50]")
    link = table.campaign.board.post_url(TOPIC_ID, pasted.id)
    table.gm_posts(paste_post(table.campaign, link, pasted.source, "MJ")[0].bbcode_by_hand)
    table.faults.clear()
    allow_login(table.home)
    table.poll(days=2)
    assert [alert.post_id for alert in table.alerts()] == [post.id for post in missed]
    assert (table.rolls(), table.sheet("Mira")["xp"]) == ([], 50)
    run_post(table.campaign, missed[0].id)
    table.gm_posts(OTHER_ROLL)
    table.poll()
    assert len(table.bot_replies()) == 2


def test_a_start_that_is_too_high_from_the_first_round_loses_no_later_tag(new_table):
    new_table.gm_posts(OTHER_ROLL)
    new_table.set("forum.start_after_post", 40070)
    new_table.poll()
    post = new_table.gm_posts(ROLL)
    new_table.set("forum.start_after_post", None)
    assert new_table.poll() == []
    assert [roll["post_id"] for roll in new_table.rolls()] == [post.id]


def test_a_move_from_https_to_http_before_any_post_loses_no_tag(table):
    progress.update(table.db, board_url=table.forum.url.replace("http:", "https:"))
    table.gm_posts(ROLL)
    table.poll()
    assert (len(table.bot_replies()), table.alerts()) == (1, [])


def test_a_move_to_another_host_before_any_post_offers_the_recent_tags(table):
    progress.update(table.db, board_url="https://old.example")
    post = table.gm_posts(ROLL)
    table.poll()
    assert (table.rolls(), offered(table)) == ([], [post.id])


def go_back(table, lost_posts, polled_between):
    """The board loses that many answered posts, then gives their ids out again."""
    table.gm_posts("[xp Mira | 50]")
    table.poll()
    topics, posts = deepcopy((table.board.topics, table.board.posts))
    lost = []
    for _ in range(lost_posts):
        lost.append(table.gm_posts(ROLL))
        table.poll()
    table.board.posts.clear()
    table.board.posts.update(posts)
    table.board.topics.update(topics)
    table.board._contents.last_post_id = max(posts)
    if polled_between:
        table.poll(minutes=3)
    new = table.gm_posts(OTHER_ROLL)
    assert new.id == lost[0].id
    table.poll(minutes=3)
    return new


@pytest.mark.parametrize(
    ("lost", "polled_between"), [(2, False), (1, True), (12, False), (12, True)]
)
def test_a_board_that_has_gone_back_stops_the_bot_until_the_gm_starts_afresh(
    table, lost, polled_between
):
    new = go_back(table, lost, polled_between)
    later = table.gm_rolls()
    table.poll(hours=1)
    assert table.poller.health.condition is BotState.STOPPED
    assert (len(table.bot_replies()), table.alerts(AlertKind.POST_EDITED)) == (1, [])

    for _ in range(2):
        start_afresh(table.campaign)
    assert table.poll() == []
    assert [alert.post_id for alert in table.alerts()] == [new.id, later.id]
    run_post(table.campaign, new.id)
    run_post(table.campaign, later.id)
    table.gm_rolls()
    table.poll()
    assert (len(table.bot_replies()), len(table.rolls())) == (4, lost + 3)
    assert (table.sheet("Mira")["xp"], table.alerts()) == (50, [])


def test_the_gm_can_say_that_the_board_has_not_gone_back(table):
    go_back(table, 2, polled_between=False)
    dismiss(table.campaign, AlertKind.BOARD_REWOUND, 0)
    assert table.poll() == []
    assert len(table.alerts(AlertKind.POST_EDITED)) == 1


@pytest.mark.parametrize("deleted", [1, 30])
def test_deleting_the_newest_posts_does_not_keep_the_next_tag_from_its_answer(table, deleted):
    posts = [table.player_posts("Réclame.") for _ in range(deleted)]
    table.poll()
    for post in posts:
        table.board.delete_post(post.id)
    table.poll()
    table.gm_posts(ROLL)
    assert (table.poll(), len(table.bot_replies()), table.alerts()) == ([], 1, [])
