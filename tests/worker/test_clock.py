"""No wait is cut short or drawn out when the computer's clock is set."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import load_config
from forumbridge.worker import poller
from forumbridge.worker.collect import listings
from forumbridge.worker.health import BotState, health
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule
from storage.backup import DAILY_BACKUPS_KEPT

ROLL = "[jet Kaël | Pilotage]"
JUMPS = pytest.mark.parametrize("hours", [-2, 2, -24 * 365, 24 * 365])


@JUMPS
def test_a_lost_reply_is_sent_again_neither_sooner_nor_later(table, hours):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_before()
    table.poll()
    table.clock.jump(hours=hours)
    table.poll(seconds=110)
    assert table.bot_replies() == []
    table.poll(seconds=15)
    assert len(table.bot_replies()) == 1


@JUMPS
def test_a_pause_lasts_as_long_as_the_board_asked(table, hours):
    table.faults.on().status(429, retry_after=600)
    table.poll()
    table.clock.jump(hours=hours)
    found = health(table.db, load_config(table.home), table.clock)
    assert (found.until - table.clock()).total_seconds() == pytest.approx(600, abs=1)
    assert table.poll(minutes=9) != []
    assert table.poll(minutes=2) == []


def test_a_wrong_date_after_a_reboot_is_stored_even_if_the_round_then_dies(table, monkeypatch):
    monkeypatch.setattr(table.clock, "uptime", lambda: 1.0)
    table.clock.jump(days=30)
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_before()
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(poller, "_note_outcome", lambda *_: 1 / 0)
        table.poll()
    table.clock.jump(days=-30)
    monkeypatch.setattr(table.clock, "uptime", lambda: 181.0)
    table.poll(minutes=3)
    assert len(table.bot_replies()) == 1


@JUMPS
def test_the_schedule_keeps_its_pace(table, hours):
    schedule = Schedule(table.poller)
    schedule.tick()
    table.forum.requests.clear()
    for step in range(27):
        table.clock.jump(hours=hours if step == 3 else 0)
        table.clock.advance(seconds=10)
        schedule.tick()
    assert table.forum.requests == [("GET", "/")] * 3
    assert health(table.db, load_config(table.home), table.clock).condition is BotState.WELL


@JUMPS
def test_an_edit_is_still_looked_for_after_two_minutes(table, hours):
    post = table.gm_posts(ROLL)
    table.poll()
    table.poll()
    table.clock.jump(hours=hours)
    table.board.edit_post(post.id, "[jet Kaël | Survie]")
    table.poll(minutes=1)
    assert table.alerts() == []
    table.poll(minutes=1)
    assert len(table.alerts(AlertKind.POST_EDITED)) == 1


@JUMPS
def test_a_failing_topic_is_tried_again_when_its_wait_is_over(table, hours):
    table.gm_posts(ROLL)
    table.faults.on("GET", r"/t\d", times=None).status(500)
    for _ in range(6):
        table.poll(minutes=1)
    table.faults.clear()
    table.clock.jump(hours=hours)
    table.poll(seconds=30)
    assert table.bot_replies() == []
    table.poll(seconds=31)
    assert len(table.bot_replies()) == 1


@JUMPS
def test_the_search_allowance_is_neither_refilled_nor_frozen(table, hours):
    while listings.may_search(table.campaign, looks_changed=True):
        listings.spend_allowance(table.campaign, 1)
    table.clock.jump(hours=hours)
    assert not listings.may_search(table.campaign, looks_changed=True)
    table.clock.advance(minutes=5)
    assert listings.may_search(table.campaign, looks_changed=True)


@pytest.mark.parametrize("has_uptime", [True, False])
def test_one_round_a_year_ahead_leaves_no_trace(table, webhook, has_uptime):
    if not has_uptime:
        table.poller.close()
        table.poller = Poller(table.home, lambda: table.clock())
    table.gm_posts("[prêt Jax | 5000 | 10% | 30 jours]")
    refused = table.gm_posts("[jet Kaël | Pilotge]")
    table.poll()
    table.clock.jump(days=365)
    table.gm_posts("[fiche Mira]", table.new_topic())
    table.faults.on("POST", "/post").hang_up_before()
    table.poll()
    table.clock.jump(days=-365)
    table.board.edit_post(refused.id, ROLL)
    for _ in range(3):
        table.poll(seconds=70)
    replies = [post for post in table.board.posts.values() if "réf." in post.source]
    assert (len(replies), len(table.rolls())) == (4, 1)
    assert (table.alerts(), webhook.messages) == ([], [])


def test_a_week_of_sleep_is_followed_by_one_round_and_not_by_a_burst(table):
    schedule = Schedule(table.poller)
    table.gm_posts(ROLL)
    schedule.tick()
    table.gm_posts(ROLL)
    table.clock.advance(days=7)
    table.forum.requests.clear()
    for _ in range(10):
        table.clock.advance(seconds=1)
        schedule.tick()
    assert (len(table.bot_replies()), table.forum.requests.count(("GET", "/"))) == (2, 1)
    assert len(table.forum.requests) <= 6


@pytest.mark.parametrize("days", [365, -365])
def test_a_wrong_date_costs_one_backup_and_stops_none(table, days):
    for _ in range(DAILY_BACKUPS_KEPT):
        table.poll(days=1)
    table.clock.jump(days=days)
    table.poll()
    misdated = table.home.backups / f"daily-{table.clock():%Y-%m-%d}.db"
    assert misdated.exists()
    table.clock.jump(days=-days)
    table.poll(days=1)
    names = sorted(path.name for path in table.home.backups.iterdir())
    assert (len(names), misdated.exists()) == (DAILY_BACKUPS_KEPT, False)
    assert names[-1] == f"daily-{table.clock():%Y-%m-%d}.db"
