import pytest

from forumbridge.alert_kinds import AlertKind
from storage.backup import back_up
from tests.support.forum import BOT_ID, PLAYER_ID, SECTION_ID
from tests.support.in_step import open_sheets_topic, writes
from tests.support.table import restore_from_the_board

WOUND = "[dégâts Kaël | 4]"


@pytest.fixture
def topic(table):
    topic_id = open_sheets_topic(table.board)
    table.set("sync.sheets_topic", topic_id)
    return topic_id


def hp(table, name="Kaël Dorn"):
    sheet = table.sheet(name)
    return f"[b]{name}[/b] : {sheet['hp']}/{sheet['max_hp']} PV"


def failures(table):
    return [alert.en for alert in table.alerts(AlertKind.SYNC_FAILED)]


def test_nothing_is_written_until_it_is_turned_on(table):
    writes(table)
    table.gm_posts(WOUND)
    table.poll()
    assert writes(table) == ["/post"]


def test_a_wound_is_one_edit_of_the_one_post(table, topic):
    table.poll()
    before = hp(table)
    writes(table)
    table.gm_posts(WOUND + " [dégâts Mira | 20]")
    assert table.poll() == []
    (post,) = table.bot_replies(topic)
    assert hp(table) in post and hp(table, "Mira") in post and before not in post
    assert writes(table) == ["/post", "/post"]


def test_it_shows_debts_but_no_npc_and_no_note(table, topic):
    table.import_sheets("nom,type,note\nDrax,PNJ,\nKaël Dorn,PJ,un traître".encode())
    table.gm_posts("[pnj Trooper | 20 pv] [prêt Kaël 500 10% 7 jours]")
    table.poll()
    (post,) = table.bot_replies(topic)
    assert "550" in post
    assert not any(secret in post for secret in ("Drax", "Trooper", "traître"))


def test_an_idle_poll_is_one_request(table, topic):
    for key in ("tidy_refusals", "private_word"):
        table.set(f"sync.{key}", True)
    table.poll()
    table.poll(seconds=1)
    table.forum.requests.clear()
    table.restart()
    table.poll(seconds=1)
    assert table.forum.requests == [("GET", "/")]


def test_a_change_that_shows_nowhere_costs_no_request(table, topic):
    table.poll()
    table.poll()
    table.import_sheets(b"nom,type\nDrax,PNJ")
    table.forum.requests.clear()
    table.poll()
    assert len(table.forum.requests) == 1


@pytest.mark.parametrize("noticed_by", ["a change", "the hour"])
def test_a_deleted_post_is_made_again(table, topic, noticed_by):
    table.poll()
    table.board.delete_post(table.forum.bot_posts(topic)[0].id)
    if noticed_by == "a change":
        table.gm_posts(WOUND)
    table.poll(minutes=61 if noticed_by == "the hour" else 0)
    (post,) = table.bot_replies(topic)
    assert hp(table) in post
    assert failures(table) == []


def test_a_long_party_takes_several_posts_and_gives_them_up_again(table, topic):
    table.set("forum.max_reply_bytes", 700)
    table.poll()
    posts = table.forum.bot_posts(topic)
    assert len(posts) > 1 and all(len(post.source.encode()) <= 700 for post in posts)
    table.set("forum.max_reply_bytes", None)
    table.poll()
    first, *others = table.bot_replies(topic)
    assert hp(table) in first and len(others) == len(posts) - 1
    assert all("vide" in other for other in others)


@pytest.mark.parametrize("mishap", ["hang_up_after", "hang_up_before", "store_later"])
def test_a_lost_answer_never_doubles_the_post(table, topic, mishap):
    getattr(table.faults.on("POST", "/post"), mishap)()
    for wait in (0, 10, 60):
        assert table.poll(seconds=wait) == []
    table.faults.store_held()
    table.poll(seconds=60)
    assert len(table.bot_replies(topic)) == 1


def test_a_post_that_awaits_a_moderator_is_not_sent_again(table, topic):
    table.board.moderate_account(BOT_ID)
    for _ in range(3):
        table.poll(hours=2)
    (waiting,) = table.board.pending_posts()
    assert "moderator" in failures(table)[0]
    table.board.approve_post(waiting.id)
    table.poll(hours=2)
    assert (len(table.bot_replies(topic)), failures(table)) == (1, [])


def test_the_reply_goes_first_and_the_edit_waits_for_flood_control(table, topic):
    table.poll()
    table.board.settings.flood_seconds = 12
    table.gm_posts(WOUND)
    table.poll(seconds=1)
    assert table.bot_replies() == []
    table.poll(seconds=12)
    assert len(table.bot_replies()) == 1 and hp(table) not in table.bot_replies(topic)[0]
    table.poll(seconds=5)
    table.poll(seconds=10)
    assert hp(table) in table.bot_replies(topic)[0]
    assert failures(table) == []


def test_flood_control_that_lasts_is_one_alert(table, topic):
    table.poll()
    table.board.settings.flood_seconds = 9999
    table.import_sheets("nom,xp\nKaël Dorn,7".encode())
    for _ in range(7):
        table.poll(minutes=5)
    (alert,) = failures(table)
    assert "flood control" in alert and "moderator" in alert


def test_an_edit_limit_is_one_alert_and_tags_are_still_answered(table, topic):
    table.poll()
    table.board.settings.edit_seconds = 60
    for _ in range(2):
        table.gm_posts(WOUND)
        assert table.poll(minutes=5) == []
    (alert,) = failures(table)
    assert "no time limit" in alert
    assert (len(table.bot_replies()), len(table.bot_replies(topic))) == (2, 1)
    assert table.poller.health.condition == "well"
    table.board.settings.edit_seconds = None
    table.poll(hours=1)
    assert hp(table) in table.bot_replies(topic)[0] and failures(table) == []


def test_a_403_on_the_edit_form_does_not_shut_the_bot_out(table, topic):
    table.poll()
    table.faults.on("GET", "/post.*editpost", times=None).status(403)
    for _ in range(2):
        table.gm_posts(WOUND)
        assert table.poll(seconds=20) == []
    assert len(table.bot_replies()) == 2
    assert [alert.kind for alert in table.alerts()] == [AlertKind.SYNC_FAILED]


def test_a_missing_topic_is_an_alert_that_goes_with_the_setting(table):
    table.set("sync.sheets_topic", 99)
    table.poll()
    assert "does not exist" in failures(table)[0]
    table.set("sync.sheets_topic", None)
    table.poll()
    assert failures(table) == []


def test_a_players_copy_of_the_sheets_is_never_taken_for_the_bots(table, topic):
    table.board.accounts[BOT_ID].moderator = True
    table.poll()
    (own,) = table.forum.bot_posts(topic)
    copy = table.forum.post(own.source, PLAYER_ID, topic)
    table.board.delete_post(own.id)
    table.gm_posts(WOUND)
    table.poll()
    assert not copy.edited and hp(table) in table.bot_replies(topic)[0]


@pytest.mark.parametrize("backed_up", ["before the post", "after the post"])
def test_after_a_restore_the_one_post_shows_the_restored_books(table, topic, backed_up, tmp_path):
    if backed_up == "after the post":
        table.poll()
    back_up(table.db, tmp_path / "backup.db")
    table.import_sheets("nom,xp\nKaël Dorn,77".encode())
    table.poll()
    assert "77 XP" in table.bot_replies(topic)[0]
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll()
    (post,) = table.bot_replies(topic)
    assert "77 XP" not in post


def test_the_sheets_may_stand_in_a_watched_topic(table):
    topic = open_sheets_topic(table.board, SECTION_ID)
    table.set("sync.sheets_topic", topic)
    table.poll()
    table.gm_posts(WOUND, topic)
    table.poll()
    table.poll()
    sheets, reply = table.bot_replies(topic)
    assert hp(table) in sheets and "réf." in reply
    assert table.alerts() == []


def test_a_429_on_every_edit_never_makes_the_bot_look_down(table, topic):
    table.poll()
    table.faults.on("GET", "/post.*editpost", times=None).status(429)
    for _ in range(7):
        table.gm_posts("[xp Mira | 1]")
        table.poll(minutes=5)
        assert not table.poller.health.is_failing
    assert len(table.bot_replies()) == 7
    assert [alert.kind for alert in table.alerts()] == [AlertKind.SYNC_FAILED]


def test_a_board_in_windows_1252_is_not_edited_again_for_its_entities(table, topic):
    table.board.settings.charset = "windows-1252"
    table.poll()
    table.poll(hours=2)
    (post,) = table.forum.bot_posts(topic)
    assert not post.edited and "▰" in table.bot_replies(topic)[0]
