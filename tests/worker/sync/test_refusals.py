import pytest

from forumbridge.alert_kinds import AlertKind
from storage.backup import back_up
from tests.support.table import restore_from_the_board


def mend_a_refused_post(table):
    post = table.gm_posts("[jet Kaël | Pilotaje]")
    table.poll()
    (refusal,) = table.bot_replies()
    table.board.edit_post(post.id, "[jet Kaël | Pilotage]")
    table.poll(seconds=20)
    return refusal


@pytest.fixture
def tidy(table):
    table.set("sync.tidy_refusals", True)
    return table


def test_a_refusal_stays_whole_unless_it_is_turned_on(table):
    assert mend_a_refused_post(table) == table.bot_replies()[0]


def test_a_mended_refusal_becomes_one_grey_line_with_its_reference(tidy):
    reference = mend_a_refused_post(tidy).rpartition("réf. ")[2]
    assert (
        tidy.bot_replies()[0]
        == f"[color=#888888]Refus levé, le message a été corrigé. réf. {reference}"
    )
    assert [post.edited for post in tidy.forum.bot_posts()] == [True, False]


def test_a_refusal_that_still_holds_is_left_alone(tidy):
    post = tidy.gm_posts("[jet Kaël | Pilotage]")
    tidy.poll()
    tidy.board.edit_post(post.id, "[jet Kaël | Pilotage] [jet Mira | Pilotaje]")
    tidy.poll(minutes=3)
    assert [post.edited for post in tidy.forum.bot_posts()] == [False, False]


def test_a_restore_still_finds_both_answers(tidy, tmp_path):
    back_up(tidy.db, tmp_path / "backup.db")
    mend_a_refused_post(tidy)
    replies, rolls = tidy.bot_replies(), len(tidy.rolls())
    restore_from_the_board(tidy.home, tmp_path / "backup.db")
    tidy.poll()
    tidy.poll(minutes=5)
    assert (tidy.bot_replies(), len(tidy.rolls()), tidy.alerts()) == (replies, rolls, [])


def test_an_edit_limit_is_one_alert_and_is_not_tried_again(tidy):
    tidy.board.settings.edit_seconds = 0
    mend_a_refused_post(tidy)
    tidy.forum.requests.clear()
    tidy.poll(hours=2)
    assert not any("editpost" in path for _, path in tidy.forum.requests)
    assert len(tidy.alerts(AlertKind.SYNC_FAILED)) == 1
