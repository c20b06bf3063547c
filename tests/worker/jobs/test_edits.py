"""An edit never rolls a die again, and is noticed with no command from the GM."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker.decisions import dismiss
from forumbridge.worker.jobs.posts import run_post

ROLL = "[jet Kaël | Pilotage]"
WRONG = "[jet Kaël | Pilotge]"


def answered(table, source):
    """A post that has its reply, which the bot has seen on the board."""
    post = table.gm_posts(source)
    table.poll()
    table.poll()
    return post


def test_a_refused_post_runs_once_when_it_is_mended(table):
    post = answered(table, WRONG)
    assert len(table.alerts(AlertKind.POST_REFUSED)) == 1
    table.board.edit_post(post.id, ROLL)
    for _ in range(3):
        table.poll(seconds=15)
    assert (len(table.rolls()), len(table.bot_replies()), table.alerts()) == (1, 2, [])


def test_a_refused_post_is_still_watched_after_twenty_hours(table):
    post = answered(table, WRONG)
    table.poll(hours=20)
    table.board.edit_post(post.id, ROLL)
    table.poll(hours=1)
    assert len(table.rolls()) == 1


def test_a_refused_post_whose_story_alone_changes_is_not_refused_again(table):
    post = answered(table, WRONG)
    table.board.edit_post(post.id, f"Le vent se lève. {WRONG}")
    table.poll()
    assert len(table.bot_replies()) == 1


@pytest.mark.parametrize("polled_between", [True, False])
def test_a_mended_post_waits_if_the_gm_may_have_posted_it_again(table, polled_between):
    post = answered(table, WRONG)
    again = table.gm_posts(ROLL)
    if polled_between:
        table.poll()
    table.board.edit_post(post.id, ROLL)
    table.poll()
    assert [roll["post_id"] for roll in table.rolls()] == [again.id]
    assert [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)] == [post.id]


def test_a_waiting_post_that_is_dismissed_does_not_run_when_edited(table):
    post = answered(table, WRONG)
    answered(table, ROLL)
    table.board.edit_post(post.id, ROLL)
    table.poll()
    dismiss(table.campaign, AlertKind.POST_WAITING, post.id)
    table.board.edit_post(post.id, ROLL * 2)
    table.poll(reread_recent=True)
    assert (len(table.rolls()), len(table.alerts(AlertKind.POST_WAITING))) == (1, 1)


def test_a_refused_post_can_be_run_once_the_sheet_exists(table):
    post = answered(table, "[jet Zia | Pilotage]")
    table.import_sheets(b"nom\nZia\n")
    run_post(table.campaign, post.id)
    table.poll()
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 2)


@pytest.mark.parametrize("minutes", [2, 10, 60])
def test_changing_a_resolved_tag_is_flagged_and_rolls_nothing(table, minutes):
    post = answered(table, ROLL)
    before = table.rolls()
    table.poll(minutes=minutes - 1)
    table.board.edit_post(post.id, "[jet Kaël | Pilotage | facile]")
    table.poll(minutes=1)
    (alert,) = table.alerts(AlertKind.POST_EDITED)
    assert (alert.tags_before, alert.tags) == ((ROLL,), ("[jet Kaël | Pilotage | facile]",))
    assert table.rolls() == before
    assert "aucun dé n'est relancé" in table.bot_replies()[1]


def test_the_topic_is_told_once_however_often_the_tags_change(table):
    post = answered(table, ROLL)
    for source in ("[jet Kaël | Survie]", "Plus rien.", ROLL, "[jet Mira | Survie]"):
        table.board.edit_post(post.id, source)
        table.poll(reread_recent=True)
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 2)
    assert table.alerts(AlertKind.POST_EDITED)[0].tags == ("[jet Mira | Survie]",)


def test_a_typo_mended_in_the_story_is_no_flag(table):
    post = answered(table, f"Il decole. {ROLL}")
    table.board.edit_post(post.id, "Il décolle. [b][JET kael |  pilotage][/b]")
    table.poll(minutes=2)
    assert (len(table.bot_replies()), table.alerts()) == (1, [])


def test_a_tag_added_after_the_old_ones_runs_with_a_die_of_its_own(table):
    post = answered(table, ROLL)
    table.board.edit_post(post.id, ROLL * 12)
    table.poll(minutes=2)
    dice = table.campaign.game().dice
    assert [roll["die"] for roll in table.rolls()] == [dice(str(post.id), n) for n in range(12)]
    assert (len(table.bot_replies()), table.alerts()) == (2, [])


def test_a_tag_added_before_the_old_ones_runs_nothing(table):
    post = answered(table, ROLL)
    table.board.edit_post(post.id, f"[jet Mira | Survie] {ROLL}")
    table.poll(minutes=2)
    assert (len(table.rolls()), len(table.alerts(AlertKind.POST_EDITED))) == (1, 1)


def test_a_tag_added_to_a_post_that_had_none_runs(table):
    post = answered(table, "J'ai oublié le jet.")
    table.board.edit_post(post.id, ROLL)
    table.poll(minutes=2)
    assert len(table.rolls()) == 1


def test_an_edit_is_noticed_on_a_page_that_has_shifted(table):
    table.board.settings.posts_per_page = 2
    chatter = [table.player_posts("Bavardage.") for _ in range(4)]
    post = answered(table, ROLL)
    for _ in range(6):
        table.player_posts("La suite.")
    table.poll()
    for deleted in chatter:
        table.board.delete_post(deleted.id)
    table.board.edit_post(post.id, "[jet Kaël | Survie]")
    table.poll(minutes=2)
    assert [alert.kind for alert in table.alerts()] == [AlertKind.POST_EDITED]


def test_a_deleted_post_keeps_its_rolls_and_is_flagged(table):
    post = answered(table, ROLL)
    table.board.delete_post(post.id)
    table.poll(minutes=2)
    (alert,) = table.alerts()
    assert (alert.kind, alert.tags_before) == (AlertKind.POST_DELETED, (ROLL,))
    assert len(table.rolls()) == 1


def test_a_resolved_post_is_looked_at_ever_less_often_for_thirty_days(table):
    answered(table, ROLL)

    def visits(polls, **wait):
        table.forum.requests.clear()
        for _ in range(polls):
            table.poll(**wait)
        return sum(path.startswith("/t") for _, path in table.forum.requests)

    assert visits(13, minutes=5) == 3
    table.poll(days=5)
    assert visits(16, hours=3) == 2
    table.poll(days=24)
    assert visits(3, days=1) == 0
