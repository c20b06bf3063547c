"""The bot polls often during a scene, and rarely otherwise."""

import pytest

from forumbridge.home import Home
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule
from tests.support.processes import eventually
from tests.support.wall_clock import shift_the_wall_clock


def polls_within(table, schedule, seconds):
    table.forum.requests.clear()
    for _ in range(seconds):
        table.clock.advance(seconds=1)
        schedule.tick()
    return table.forum.requests.count(("GET", "/"))


def test_a_post_quickens_the_pace_for_half_an_hour(table):
    schedule = Schedule(table.poller)
    assert polls_within(table, schedule, 270) == 3
    table.player_posts("La scène reprend.")
    assert polls_within(table, schedule, 150) == 10
    table.clock.advance(minutes=30)
    assert polls_within(table, schedule, 270) == 3


def test_a_failing_board_is_asked_less_and_less_often(table):
    table.faults.on(times=None).status(503)
    assert polls_within(table, Schedule(table.poller), 3600) <= 11


def test_a_pause_that_has_ended_does_not_end_the_back_off(table):
    table.faults.on().status(429, retry_after=5)
    table.faults.on(times=None).status(503)
    assert polls_within(table, Schedule(table.poller), 600) <= 6


def test_changed_settings_take_effect_without_a_restart(table):
    schedule = Schedule(table.poller)
    schedule.tick()
    table.set("language", "en")
    table.gm_posts("[jet Kaël | Pilotage]")
    schedule.wake()
    schedule.tick()
    assert "Piloting" in table.bot_replies()[0]


def test_a_broken_configuration_is_shown_and_does_not_end_the_service(table):
    schedule = Schedule(table.poller)
    table.home.config_file.write_text("langage = 'fr'")
    schedule.tick()
    assert "Did you mean language" in schedule.failure.en


def test_before_set_up_there_is_nothing_to_do(tmp_path):
    schedule = Schedule(Poller(Home(tmp_path)))
    schedule.tick()
    assert (schedule.failure, list(tmp_path.iterdir())) == (None, [])


@pytest.mark.parametrize("hours", [-2, 24 * 365])
def test_the_real_scheduler_goes_on_when_the_clock_is_set(table, monkeypatch, hours):
    off = [0]
    shift_the_wall_clock(monkeypatch, lambda: off[0])
    table.set("forum.poll_seconds", 1)
    table.set("forum.quiet_poll_seconds", 1)
    schedule = Schedule(Poller(table.home))
    schedule.start()
    try:
        assert eventually(lambda: schedule.poller.health.condition == "well")
        off[0] = hours * 3600
        table.gm_posts("[jet Kaël | Pilotage]")
        assert eventually(lambda: schedule.keep_time() or table.bot_replies())
    finally:
        schedule.stop()
