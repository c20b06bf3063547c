"""What the GM is told by private message, and replies that come late."""

import pytest

from forumbridge.alert_kinds import AlertKind
from storage.backup import back_up
from tests.support.forum import GM_ID, NPC_ID, PLAYER_ID
from tests.support.table import restore_from_the_board

SECRET = "[jet Mira | Vigilance | secret]"


@pytest.fixture
def table(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}".encode())
    return table


def test_a_secret_result_goes_once_to_the_account_that_asked(table, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    table.forum.post(SECRET, NPC_ID)
    table.poll()
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll(hours=2)
    (message,) = table.board.messages
    assert message.recipient_id == NPC_ID and f"Dé {table.rolls()[0]['die']}" in message.source
    assert "Vigilance" not in table.bot_replies()[0]


def test_what_waits_is_told_once_an_hour_with_what_to_write(table):
    for skill in ("Tir", "Survie", "Pilotage"):
        table.player_posts(f"[jet {skill}]")
        table.poll(minutes=25)
    (first,) = table.board.messages
    assert first.recipient_id == GM_ID and "accepter Kaël Dorn" in first.source
    table.poll(minutes=25)
    table.poll(hours=5)
    assert ["Pilotage" in each.source for each in table.board.messages] == [False, True]


def test_a_webhook_takes_the_place_of_those_messages(table, webhook):
    for skill in ("Tir", "Survie"):
        table.player_posts(f"[jet {skill}]")
        table.poll(minutes=5)
    (message,) = webhook.messages
    assert table.board.messages == [] and "en attente : 1" in message["content"]


def test_a_board_that_refuses_messages_delays_no_reply_and_is_one_alert(table):
    table.board.settings.members_send_messages = False
    for number in range(1, 4):
        table.gm_posts(f"[jet Mira | Vigilance | +{number} | secret]")
        table.poll(hours=2)
        assert len(table.bot_replies()) == number
    assert [alert.kind for alert in table.alerts()] == [AlertKind.SYNC_FAILED]


def test_a_request_accepted_by_tag_is_the_same_after_a_restore(table, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    table.player_posts("[jet Tir]")
    table.gm_posts("[accepter Kaël | facile]")
    table.poll()
    rolls = [(each["die"], each["threshold"]) for each in table.rolls()]
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll(hours=2)
    assert [(each["die"], each["threshold"]) for each in table.rolls()] == rolls != []
    assert (len(table.bot_replies()), table.alerts()) == (1, [])


def test_only_a_reply_that_does_not_follow_its_post_links_to_it(table):
    table.gm_rolls()
    table.poll()
    late = table.gm_rolls()
    table.player_posts("J'attends.")
    table.poll()
    assert [f"p={late.id}#" in x and "En réponse" in x for x in table.bot_replies()] == [
        False,
        True,
    ]


def test_an_impatient_repost_is_played_once_and_a_later_one_again(table, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    for story in ("Bravo.", "Le bot dort ?", "Allô ?"):
        table.gm_posts(f"{story} [xp Mira | 10]")
    table.poll()
    assert ["qu'une fois" in each for each in table.bot_replies()] == [False, True, True]
    table.gm_posts("[xp Mira | 10]")
    table.poll()
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll(hours=2)
    assert (table.sheet("Mira")["xp"], len(table.bot_replies()), table.alerts()) == (20, 4, [])
