"""A restore never contradicts the board in silence, whatever is left of the campaign."""

import shutil
from dataclasses import replace

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import load_config
from forumbridge.game.features.rolls import amending
from forumbridge.game.page import run_as
from forumbridge.game.posts.resolving import roll_on_the_page
from forumbridge.game.replies import reply
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.home import Home
from forumbridge.language import Language
from forumbridge.worker import decisions
from forumbridge.worker.backups import keep_spare
from forumbridge.worker.jobs.pasting import paste_post
from forumbridge.worker.jobs.posts import run_post
from forumbridge.worker.replies import queue_notice
from forumbridge.worker.restore import restore_backup
from storage import rulebooks
from storage.backup import back_up
from tests.cli.test_commands import run
from tests.support.forum import TOPIC_ID
from tests.support.table import archive, restore_from_the_board

ROLL = "[jet Kaël | Pilotage]"
HIT = "[jet Garde | Tir | seuil 30 | sur Jax | dégâts 3]"


@pytest.fixture
def backup(table, tmp_path):
    back_up(table.db, tmp_path / "yesterday.db")
    return tmp_path / "yesterday.db"


def from_the_spare(table, file):
    """The campaign's file is damaged, and the home is still there."""
    keep_spare(table.home, table.db)
    table.db.close()
    table.home.database_file.write_bytes(b"damaged" * 1000)
    restore_backup(table.home, file)
    table.db = table.home.open_database()


WAYS = {
    "sound": lambda table, file: restore_backup(table.home, file),
    "damaged": from_the_spare,
    "lost": lambda table, file: restore_from_the_board(table.home, file),
}
every_way = pytest.mark.parametrize("restore", WAYS.values(), ids=WAYS)
while_the_home_is_there = pytest.mark.parametrize("restore", [*WAYS.values()][:2], ids=[*WAYS][:2])


def play(table, source, topic_id=TOPIC_ID):
    post = table.gm_posts(source, topic_id)
    table.poll(seconds=20)
    return post


def on_the_page(table, command, *arguments):
    return run_as(table.campaign.game(), "MJ", command, *arguments)


def numbers(table):
    return {roll["number"]: (roll["post_id"], roll["die"]) for roll in table.rolls()}


@every_way
def test_an_archived_mission_keeps_its_xp(table, backup, restore):
    topic_id, before = table.new_topic(), table.sheet("Mira")["xp"]
    play(table, "[xp Kaël, Mira | 300]", topic_id)
    archive(table, topic_id)
    restore(table, backup)
    table.poll()
    assert (table.sheet("Mira")["xp"], len(table.bot_replies(topic_id))) == (before + 300, 1)
    assert table.alerts() == []


@every_way
def test_a_number_on_the_board_keeps_its_roll_and_is_never_used_again(table, backup, restore):
    on_the_page(table, roll_on_the_page, "[jet Mira | Pilotage]")
    first, second = play(table, HIT), play(table, HIT)
    restore(table, backup)
    play(table, f"[annuler 2] {ROLL}")
    posts = {r["number"]: (r["post_id"], r["void"]) for r in table.rolls() if r["number"] > 1}
    assert (posts[2], posts[3], max(posts)) == ((first.id, True), (second.id, False), 4)


@pytest.mark.parametrize("is_the_board_down", [False, True])
def test_a_roll_made_before_the_board_is_read_again_takes_no_number_that_it_shows(
    table, backup, is_the_board_down
):
    play(table, HIT)
    shown = numbers(table)
    restore_from_the_board(table.home, backup)
    if is_the_board_down:
        outage = table.faults.on("GET", r"/t\d", times=None).status(503)
        table.poll()
        outage.times = 0
    on_the_page(table, roll_on_the_page, "[dé 1d6]")
    table.clock.advance(minutes=30)
    table.poll()
    assert (numbers(table)[1], list(numbers(table))) == (shown[1], [1, 1001])


def test_a_post_that_waits_keeps_its_numbers_for_when_it_is_run(table, backup):
    table.import_sheets(b"nom\nZia\n")
    waiting = play(table, "[jet Zia | Pilotage]")
    shown = numbers(table)
    restore_from_the_board(table.home, backup)
    later = play(table, ROLL)
    table.import_sheets(b"nom\nZia\n")
    run_post(table.campaign, waiting.id)
    assert (numbers(table)[1], numbers(table)[2][0]) == (shown[1], later.id)


@every_way
def test_a_void_that_the_topic_was_told_of_stays_or_is_listed(table, backup, restore):
    post = play(table, HIT)
    voided = on_the_page(table, amending.void, 1, "erreur")
    queue_notice(table.campaign, TOPIC_ID, reply([voided], Language.FR), post.id)
    table.poll()
    restore(table, backup)
    table.poll()
    is_listed = [alert.kind for alert in table.alerts()] == [AlertKind.REPLY_UNMATCHED]
    assert table.rolls()[0]["void"] != is_listed
    assert is_listed == (restore is WAYS["lost"])


@every_way
def test_a_deleted_posts_results_stay_or_are_listed_until_settled(table, backup, restore):
    table.board.delete_post(play(table, f"[xp Mira | 300] {ROLL}").id)
    xp = table.sheet("Mira")["xp"]
    restore(table, backup)
    play(table, ROLL)
    unmatched = table.alerts(AlertKind.REPLY_UNMATCHED)
    assert (table.sheet("Mira")["xp"] == xp) != bool(unmatched)
    assert max(numbers(table)) == 2
    for alert in unmatched:
        assert "300" in alert.fr
        decisions.dismiss(table.campaign, alert.kind, alert.subject_id)
    play(table, ROLL)
    assert table.alerts(AlertKind.REPLY_UNMATCHED) == []


@every_way
def test_a_loan_keeps_its_published_date(table, backup, restore):
    play(table, "[prêt Kaël | 100 | 10% | 7 jours]")
    due = table.export()["loans"][0]["due_at"][:10]
    table.clock.advance(days=10)
    restore(table, backup)
    table.poll()
    assert table.export()["loans"][0]["due_at"][:10] == due


@pytest.mark.parametrize("old_rules", [False, True])
def test_the_rules_in_force_stay_unless_the_gm_chooses(table, backup, old_rules):
    before = rulebooks.current(table.db).text
    adopt_rulebook(table.campaign.game(), "MJ", before.replace("value = -2", "value = -4"))
    assert rulebooks.current(table.db).text != before
    assert restore_backup(table.home, backup, old_rules=old_rules).has_other_rules
    assert (rulebooks.current(table.db).text == before) == old_rules


@while_the_home_is_there
def test_what_the_gm_has_settled_is_not_posted_again(table, backup, restore):
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    (alert,) = table.alerts()
    decisions.dismiss(table.campaign, alert.kind, alert.subject_id)
    table.board.lock_topic(TOPIC_ID, False)
    restore(table, backup)
    table.poll()
    assert (table.bot_replies(), table.alerts(), len(table.rolls())) == ([], [], 1)


def test_with_the_home_lost_a_post_that_the_bot_had_passed_over_is_not_answered(table, backup):
    table.board.lock_topic(other := table.new_topic())
    passed = play(table, ROLL, other)
    play(table, ROLL)
    table.board.lock_topic(other, False)
    restore_from_the_board(table.home, backup)
    table.poll()
    assert (table.bot_replies(other), [x.post_id for x in table.alerts()]) == ([], [passed.id])
    assert list(numbers(table)) == [2]


@while_the_home_is_there
def test_pasted_posts_stay(table, backup, restore):
    paste_post(table.campaign, table.campaign.board.post_url(TOPIC_ID, 77), ROLL, "MJ")
    restore(table, backup)
    assert [roll["post_id"] for roll in table.rolls()] == [77]


def test_a_backup_brings_its_settings_to_a_new_home_and_no_secret(table, tmp_path):
    table.set("house_rules.tie_succeeds", True)
    table.set("alerts.webhook_url", "https://hooks.example/secret-token")
    assert run(table.home, "backup", file := tmp_path / "saved.db").exit_code == 0
    assert b"secret-token" not in file.read_bytes()
    assert "password again" in run(new := Home(tmp_path / "new"), "restore", file).stderr
    assert load_config(new) == replace(load_config(table.home), webhook_url="")


def test_the_gm_is_told_first_what_would_be_lost(table, backup, tmp_path):
    table.import_sheets("nom,crédits\nMira,7\nZia,1\nOwen,2".encode())
    play(table, "[jet Zia | Tir]")
    before = table.export()
    said = run(table.home, "restore", backup, "--preview").stderr.replace("\xa0", " ")
    assert "contient 5 fiches et 0 jet" in said and "Mira : Crédits +" in said
    assert "s'appuie dessus : 1" in said and table.export() == before
    run(table.home, "restore", backup)
    assert [table.sheet(name)["archived"] for name in ("Zia", "Owen")] == [False, True]

    Home(tmp_path / "other").open_database().close()
    shutil.copy(tmp_path / "other" / "campaign.db", backup)
    said = run(table.home, "restore", backup, "--preview").stderr.replace("\xa0", " ")
    assert "contient 0 fiche" in said and "une autre campagne" in said
