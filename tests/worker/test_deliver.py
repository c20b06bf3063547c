"""Each reply reaches the board once."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum import bounds
from forumbridge.worker.decisions import dismiss
from forumbridge.worker.deliver import MOST_UNKNOWN_FATES
from forumbridge.worker.replies import retry_reply
from storage import outbox
from storage.outbox import ReplyState
from tests.support.forum import BOT_ID, TOPIC_ID, UNWATCHED_ID

ROLL = "[jet Kaël | Pilotage]"


def states(table, post):
    return [reply.state for reply in outbox.for_post(table.db, post.id)]


def sends(table):
    return sum(request == ("POST", "/post") for request in table.forum.requests)


def test_a_reply_whose_answer_was_lost_is_not_sent_again(table):
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    assert states(table, post) == [ReplyState.UNSURE]
    table.poll(minutes=5)
    assert (len(table.bot_replies()), states(table, post)) == (1, [ReplyState.CONFIRMED])


def test_a_reply_stored_some_seconds_after_a_502_is_not_sent_again(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").store_later()
    table.poll()
    table.poll(seconds=15)
    table.faults.store_held()
    table.poll(minutes=5)
    assert (len(table.bot_replies()), sends(table)) == (1, 1)


def test_a_reply_that_never_arrived_is_sent_again_only_after_the_wait(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_before()
    table.poll()
    table.poll(seconds=119)
    assert table.bot_replies() == []
    table.poll(seconds=2)
    assert (len(table.bot_replies()), len(table.rolls())) == (1, 1)


def test_a_time_out_after_the_board_stored_the_reply_gives_one_reply(table, monkeypatch):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").stall(handled=True)
    with monkeypatch.context() as shorter:
        shorter.setattr(bounds, "REQUEST_SECONDS", 1)
        table.poll()
    table.poll(minutes=5)
    assert len(table.bot_replies()) == 1


def test_an_unsure_reply_is_found_pages_back_even_when_no_listing_shows_the_topic(table):
    table.board.settings.posts_per_page = 2
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    for _ in range(7):
        table.player_posts("La suite.")
    table.board.move_topic(TOPIC_ID, UNWATCHED_ID)
    table.poll(minutes=5)
    assert (len(table.bot_replies()), states(table, post)) == (1, [ReplyState.CONFIRMED])


def test_a_players_copy_of_the_reply_confirms_nothing(table):
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_before()
    table.poll()
    table.player_posts(outbox.for_post(table.db, post.id)[0].bbcode)
    table.poll()
    assert states(table, post) == [ReplyState.UNSURE]
    table.poll(minutes=5)
    assert (len(table.bot_replies()), len(table.rolls())) == (1, 1)


def test_a_stale_form_is_read_again_in_the_same_round(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").before(lambda: table.player_posts("Moi d'abord !"))
    assert table.poll() == []
    assert len(table.bot_replies()) == 1


def test_a_login_that_expires_just_before_the_reply_gives_one_reply(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").before(table.board.expire_logins)
    table.poll()
    table.poll(minutes=5)
    assert len(table.bot_replies()) == 1


def test_under_flood_control_replies_leave_later_and_in_order(table):
    table.board.settings.flood_seconds = 10
    posts = [table.gm_posts(ROLL) for _ in range(3)]
    table.poll()
    assert len(table.bot_replies()) == 1
    assert states(table, posts[1]) == [ReplyState.PENDING]
    for _ in range(4):
        table.poll(seconds=15)
    answered = [int(re.search(r"réf\. (\d+)", reply)[1]) for reply in table.bot_replies()]
    assert answered == [post.id for post in posts]


def test_a_429_on_the_reply_is_waited_out(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").status(429, retry_after=60)
    table.poll()
    table.poll(seconds=30)
    assert sends(table) == 1
    table.poll(seconds=31)
    assert len(table.bot_replies()) == 1


def test_a_board_that_swallows_every_reply_is_not_asked_for_ever(table):
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post", times=None).status(502)
    for _ in range(MOST_UNKNOWN_FATES + 3):
        table.poll(minutes=5)
    assert (sends(table), states(table, post)) == (MOST_UNKNOWN_FATES, [ReplyState.HELD])


def test_a_locked_topic_holds_its_reply_and_no_other(table):
    other = table.new_topic()
    table.gm_posts(ROLL)
    table.gm_posts(ROLL, other)
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    (alert,) = table.alerts(AlertKind.REPLY_HELD)
    assert "verrouillé" in alert.fr
    assert (len(table.bot_replies()), len(table.bot_replies(other))) == (0, 1)

    table.board.lock_topic(TOPIC_ID, locked=False)
    retry_reply(table.campaign, alert.subject_id)
    retry_reply(table.campaign, alert.subject_id)
    table.poll()
    assert (len(table.bot_replies()), table.alerts()) == (1, [])


def test_a_dismissed_reply_is_never_sent(table):
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    (alert,) = table.alerts()
    dismiss(table.campaign, alert.kind, alert.subject_id)
    table.board.lock_topic(TOPIC_ID, locked=False)
    retry_reply(table.campaign, alert.subject_id)
    table.poll(minutes=5)
    assert (table.bot_replies(), table.alerts()) == ([], [])


def test_the_reply_to_a_deleted_topic_is_held_and_its_roll_kept(table):
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post").before(lambda: table.board.delete_topic(TOPIC_ID))
    for _ in range(5):
        table.poll(minutes=5)
    assert (states(table, post), len(table.rolls())) == ([ReplyState.HELD], 1)
    assert table.poll(minutes=20) == []


def test_a_reply_that_awaits_moderation_is_held_until_it_is_approved(table):
    table.board.moderate_account(BOT_ID)
    post = table.gm_posts(ROLL)
    table.poll()
    table.poll(minutes=30)
    (pending,) = table.board.pending_posts()
    assert len(table.alerts(AlertKind.REPLY_HELD)) == 1
    table.board.approve_post(pending.id)
    table.poll()
    assert (states(table, post), table.alerts()) == ([ReplyState.CONFIRMED], [])


@pytest.mark.parametrize("lost", [0, 1, 2])
def test_a_long_reply_is_sent_in_numbered_parts_each_once(table, lost):
    table.board.settings.max_post_length = 2000
    table.set("forum.max_reply_bytes", 2000)
    table.gm_posts("[jet Garde x60 | Vigilance | rang 9]")
    for _ in range(lost):
        table.faults.on("POST", "/post").rewrite_body(lambda page: page)
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    table.poll(minutes=5)
    replies = table.bot_replies()
    parts = [re.search(r"\((\d+)/(\d+)\)", reply).groups() for reply in replies]
    assert len(replies) > 2
    assert parts == [(str(n), str(len(replies))) for n in range(1, len(replies) + 1)]
    assert re.findall(r"Garde (\d+)", "".join(replies)) == [str(n) for n in range(1, 61)]


def test_two_pollers_on_one_home_give_one_reply(table):
    for _ in range(5):
        table.gm_rolls()
    with ThreadPoolExecutor() as pool:
        others = [pool.submit(table.run, "poll") for _ in range(3)]
    assert [other.result().returncode for other in others] == [0, 0, 0]
    assert (len(table.bot_replies()), len(table.rolls())) == (5, 5)
