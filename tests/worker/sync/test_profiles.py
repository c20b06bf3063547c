import errno

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.worker.restore import restore_backup
from forumbridge.worker.sync.field_writes import comparison
from storage import characters, members
from storage.backup import back_up
from storage.members import Verdict
from tests.support import in_step as ids
from tests.support.admin import AdminClient, admin_app
from tests.support.forum import BOT_ID
from tests.support.forum import OTHER_PLAYER_ID as MIRA
from tests.support.forum import PLAYER_ID as KAEL
from tests.support.in_step import writes

SAVE = "/ajax_profile.php"
MANA_GAME = """format = 1
name = "Mages"
gauges.mana = { name = "Mana", max = 12 }
checks.luck = { name = "Chance", dice = "1d6", outcomes = [{ result = "success" }] }
"""


@pytest.fixture
def board(table):
    ids.add_fields(table.board)
    table.import_sheets("nom,joueur,xp\nKaël Dorn,4,120\nMira,5,80".encode())
    for account_id in (KAEL, MIRA):
        table.board.set_field(account_id, ids.MOTTO, "Tirer d'abord & <courir>")
        table.board.set_field(account_id, ids.SHEET_STORY, "Né sur Varrak")
    table.set("sync.profile", ids.PROFILE)
    writes(table)
    return table.board


def gauge(table, name="Kaël Dorn"):
    return "{hp}/{max_hp}".format_map(table.sheet(name))


def failure(table):
    (alert,) = table.alerts(AlertKind.SYNC_FAILED)
    return alert.en


def test_each_type_of_field_gets_its_own_form_of_the_value(table, board):
    for field_id, shown in ((ids.HP, "{}/{}"), (ids.XP, "{}"), (ids.CONDITION, "{}/{}")):
        table.set("sync.profile", {"hp": field_id})
        table.poll()
        assert board.field_value(KAEL, field_id) == shown.format(*gauge(table).split("/"))
    assert table.alerts() == []


def test_a_wound_costs_one_write_for_each_changed_field(table, board):
    table.poll()
    writes(table)
    table.gm_posts("[dégâts Kaël | 4] [dégâts Mira | 9] [crédits Kaël +5]")
    table.poll()
    assert writes(table) == ["/post", SAVE, SAVE]
    assert board.field_value(MIRA, ids.HP) == gauge(table, "Mira")
    table.poll()
    table.forum.requests.clear()
    table.poll()
    assert len(table.forum.requests) == 1


def test_the_first_profile_is_kept_as_a_trial(table, board):
    board.set_field(KAEL, ids.XP, "3")
    table.poll()
    (trial,) = members.writes(table.db, "profile", *Verdict)
    assert (trial.character, trial.verdict) == ("Kaël Dorn", Verdict.ACCEPTED)
    changed = [(row.name, row.before, row.after) for row in comparison(trial) if row.is_aimed_at]
    assert changed == [("PV", "", gauge(table)), ("Expérience", "3", "120")]


def test_the_character_sheet_is_saved_with_all_its_fields(table, board):
    table.set("sync.rpg_sheet", {"hp": ids.SHEET_HP, "level": ids.SHEET_LEVEL})
    table.poll()
    shown = [board.field_value(KAEL, x) for x in (ids.SHEET_HP, ids.SHEET_LEVEL, ids.SHEET_STORY)]
    assert shown == [gauge(table), str(table.sheet("Kaël Dorn")["level"]), "Né sur Varrak"]
    assert table.alerts() == []


@pytest.mark.parametrize(
    ("place", "aimed", "victim", "old"),
    [
        ("profile", ids.HP, ids.MOTTO, "<courir>"),
        ("rpg_sheet", ids.SHEET_HP, ids.SHEET_STORY, "Varrak"),
    ],
)
def test_harm_to_another_field_stops_all_writing_and_keeps_the_old_value(
    table, board, place, aimed, victim, old
):
    table.set("sync.profile", {})
    table.set(f"sync.{place}", {"hp": aimed})
    board.settings.saving_blanks_field = victim
    table.poll()
    table.gm_posts("[dégâts Mira | 4]")
    assert table.poll(hours=3) == []
    assert writes(table)[1:] == ["/post", "/privmsg"] and len(table.bot_replies()) == 1
    assert old in board.field_value(MIRA, victim) and old in failure(table)


def test_harm_is_noticed_even_if_the_reading_back_failed(table, board):
    board.settings.saving_blanks_field = ids.MOTTO
    table.faults.on("POST", SAVE).after(lambda: table.faults.on("GET", "/u4").status(503))
    table.poll()
    table.restart()
    table.poll(seconds=10)
    assert "Devise" in failure(table) and writes(table) == [SAVE]


def test_a_restore_does_not_forget_the_harm(table, board, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    board.settings.saving_blanks_field = ids.MOTTO
    table.poll()
    restore_backup(table.home, tmp_path / "backup.db")
    table.poll()
    assert "<courir>" in failure(table) and writes(table) == [SAVE, "/privmsg"]


def test_a_post_made_during_a_write_is_no_harm(table, board):
    table.faults.on("POST", SAVE).after(lambda: table.player_posts("Je cours."))
    table.poll()
    assert table.alerts() == []


def test_a_lost_answer_is_settled_by_reading_back(table, board):
    table.faults.on("POST", SAVE).hang_up_after()
    table.poll()
    assert writes(table) == [SAVE] * 4 and table.alerts() == []


@pytest.mark.parametrize("how", ["no input is shown", "the save is ignored"])
def test_a_missing_right_is_one_alert_until_it_is_granted(table, board, how):
    if how == "no input is shown":
        board.accounts[BOT_ID].moderator = False
    else:
        table.faults.on("POST", SAVE, times=None).before(
            lambda: setattr(board.settings, "moderators_edit_profiles", False)
        )
    assert table.poll() == []
    assert "needs the right" in failure(table)
    table.faults.clear()
    board.accounts[BOT_ID].moderator = board.settings.moderators_edit_profiles = True
    table.poll(hours=1)
    assert board.field_value(KAEL, ids.HP) == gauge(table) and table.alerts() == []


def test_a_player_who_has_left_does_not_hold_back_the_others(table, board):
    table.import_sheets("nom,joueur\nKaël Dorn,404".encode())
    table.poll()
    assert "Kaël" in failure(table)
    assert board.field_value(MIRA, ids.XP) == "80"


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"grade": ids.XP}, "does not fit"), ({"hp": 44}, "Field 44"), ({"mana": ids.HP}, "mana")],
)
def test_a_wrong_choice_of_field_is_named_and_writes_nothing(table, board, fields, words):
    table.set("sync.profile", fields)
    table.poll()
    assert words in failure(table) and writes(table) == []


def test_a_grade_stays_text(table, board):
    table.import_sheets("nom,grade\nKaël Dorn,<b>Chef</b> & fils".encode())
    table.set("sync.profile", {"grade": ids.CONDITION})
    table.poll()
    assert board.field_value(KAEL, ids.CONDITION) == "＜b＞Chef＜/b＞ ＆ fils"


def test_a_player_with_two_characters_shows_the_oldest_unless_another_is_chosen(table, board):
    table.import_sheets(b"nom,joueur,xp\nAba,4,9")
    table.poll()
    assert board.field_value(KAEL, ids.XP) == "120"
    table.set("sync.profile_characters", [characters.all_sheets(table.db)[-1].id])
    table.poll()
    assert board.field_value(KAEL, ids.XP) == "9"


def test_a_slow_board_leaves_the_rest_to_the_next_round(table, board):
    table.faults.on("POST", SAVE).after(lambda: table.clock.advance(seconds=20))
    table.poll()
    assert board.field_value(MIRA, ids.XP) == ""
    table.poll(seconds=2)
    assert board.field_value(MIRA, ids.XP) == "80"


def test_another_games_gauges_are_shown_as_soon_as_its_rulebook_is_adopted(table, board):
    topic = ids.open_sheets_topic(board)
    table.set("sync.sheets_topic", topic)
    table.set("sync.profile", {"mana": ids.HP})
    table.poll()
    adopt_rulebook(table.campaign.game(), "MJ", MANA_GAME)
    table.poll()
    assert board.field_value(KAEL, ids.HP) == "12/12" and table.alerts() == []
    (post,) = table.bot_replies(topic)
    assert "12/12 Mana" in post and "PV" not in post and "XP" not in post


def test_a_profile_that_cannot_be_read_does_not_hold_back_the_others(table, board):
    table.faults.on("GET", "/u4", times=None).replace_body("<html>?</html>")
    table.poll()
    assert "Kaël" in failure(table) and board.field_value(MIRA, ids.XP) == "80"


def test_a_field_that_holds_other_words_waits_for_the_gm_and_keeps_them(table, board):
    table.set("sync.profile", {"grade": ids.MOTTO, "hp": ids.HP})
    table.poll()
    assert "only if you agree" in failure(table)
    assert board.field_value(MIRA, ids.MOTTO).startswith("Tirer d'abord")
    assert board.field_value(MIRA, ids.HP) == gauge(table, "Mira")
    admin = AdminClient(admin_app(table.poller))
    admin.log_in()
    page = admin.get("/settings/sync/profile").submit("Let the bot replace them")
    table.poll()
    assert (board.field_value(MIRA, ids.MOTTO), table.alerts()) == ("", [])
    assert page.texts("#old-values")[0].count("Tirer d'abord") == 2


def test_a_figure_that_the_rules_have_lost_stops_no_other_field(table, board):
    table.set("sync.profile", {"mana": ids.XP, "hp": ids.HP})
    table.poll()
    assert ("“mana”" in failure(table), board.field_value(KAEL, ids.HP)) == (True, gauge(table))


def test_a_full_disk_during_a_write_is_no_bug(table, board, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(members, "save_write", full)
    with pytest.raises(OSError, match="No space"):
        table.poll()
    assert "Traceback" not in caplog.text
