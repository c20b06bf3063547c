import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.worker.restore import restore_backup
from forumbridge.worker.sync.private_word import queue_note
from storage import private_notes
from storage.backup import back_up
from storage.private_notes import NoteState, PrivateNote, key_of_word
from tests.support.forum import PLAYER_ID, TOPIC_ID


@pytest.fixture
def note(table):
    table.set("sync.private_word", True)
    post = table.player_posts("Ok.")
    note = PrivateNote(key_of_word(post.id), post.id, TOPIC_ID, PLAYER_ID, "Bonjour,\n\n[b]court")
    queue_note(table.campaign, note)
    return note


def state(table, note):
    return private_notes.get(table.db, note.key).state


def test_the_note_goes_once_as_text_with_a_link_to_the_post(table, note):
    table.poll()
    with pytest.raises(ForumbridgeError):
        queue_note(table.campaign, note)
    table.poll(hours=2)
    (message,) = table.board.messages
    assert message.recipient_id == PLAYER_ID and state(table, note) is NoteState.SENT
    assert message.source.startswith("Bonjour,\n\n&#91;b&#93;court")
    assert f"viewtopic?p={note.post_id}" in message.source


def test_a_lost_answer_is_told_and_never_sent_again(table, note):
    table.faults.on("POST", "/privmsg").hang_up_after()
    table.poll()
    table.poll(hours=2)
    assert len(table.board.messages) == 1 and state(table, note) is NoteState.UNSURE
    assert "outbox" in table.alerts(AlertKind.SYNC_FAILED)[0].en


def test_it_waits_behind_a_reply_and_for_flood_control(table, note):
    table.board.settings.flood_seconds = 4
    table.gm_posts("[jet Kaël | Pilotage]")
    table.poll()
    assert (len(table.bot_replies()), table.board.messages) == (1, [])
    table.poll(seconds=5)
    assert len(table.board.messages) == 1


def test_a_refused_note_may_be_asked_for_again(table, note):
    table.board.settings.members_send_messages = False
    table.poll()
    assert state(table, note) is NoteState.REFUSED and len(table.alerts()) == 1
    table.board.settings.members_send_messages = True
    table.poll(hours=2)
    assert table.board.messages == []
    queue_note(table.campaign, note)
    table.poll()
    assert (len(table.board.messages), table.alerts()) == (1, [])


def test_a_backup_in_which_it_was_waiting_does_not_send_it_again(table, note, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    table.poll()
    restore_backup(table.home, tmp_path / "backup.db")
    table.poll()
    assert len(table.board.messages) == 1 and state(table, note) is NoteState.SENT


def test_a_note_that_is_put_off_for_ever_ends_as_refused(table, note):
    table.faults.on("POST", "/privmsg", times=None).notice("Attendez 10 secondes.")
    for _ in range(8):
        table.poll(minutes=10)
    assert state(table, note) is NoteState.REFUSED and len(table.alerts()) == 1


def test_a_403_is_told_as_a_missing_right(table, note):
    table.faults.on("POST", "/privmsg").status(403)
    assert table.poll() == []
    assert "permissions" in table.alerts(AlertKind.SYNC_FAILED)[0].en
