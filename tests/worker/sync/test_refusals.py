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


def test_a_refusal_stays_whole_if_the_gm_says_so(table):
    table.set("sync.tidy_refusals", False)
    assert mend_a_refused_post(table) == table.bot_replies()[0]


def test_a_mended_refusal_becomes_one_grey_line_with_its_reference(table):
    reference = mend_a_refused_post(table).rpartition("réf. ")[2]
    assert (
        table.bot_replies()[0]
        == f"[size=11][color=#888888]Refus levé, le message a été corrigé. réf. {reference}"
    )
    assert [post.edited for post in table.forum.bot_posts()] == [True, False]


def test_a_refusal_that_still_holds_is_left_alone(table):
    post = table.gm_posts("[jet Kaël | Pilotage]")
    table.poll()
    table.board.edit_post(post.id, "[jet Kaël | Pilotage] [jet Mira | Pilotaje]")
    table.poll(minutes=3)
    assert [post.edited for post in table.forum.bot_posts()] == [False, False]


def test_a_restore_still_finds_both_answers(table, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    mend_a_refused_post(table)
    replies, rolls = table.bot_replies(), len(table.rolls())
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll()
    table.poll(minutes=5)
    assert (table.bot_replies(), len(table.rolls()), table.alerts()) == (replies, rolls, [])


def test_an_edit_limit_is_one_alert_and_is_not_tried_again(table):
    table.board.settings.edit_seconds = 0
    mend_a_refused_post(table)
    table.forum.requests.clear()
    table.poll(hours=2)
    assert not any("editpost" in path for _, path in table.forum.requests)
    assert len(table.alerts(AlertKind.SYNC_FAILED)) == 1
