"""What someone at the computer may do, and nobody else."""

import os
import time

import pytest

from forumbridge import background
from forumbridge.admin.web import credentials
from forumbridge.admin.web.guard import LARGEST_REQUEST_BYTES
from forumbridge.passes import PASS_LASTS_SECONDS, Pass, new_pass_path
from storage import characters
from storage.backup import back_up, checked_copy
from tests.support.admin import PASSWORD, AdminClient, admin_app

NEW = {"password": "une autre phrase", "again": "une autre phrase"}
ROLL = "[jet Kaël | Armes de Tir]"


def arrive(client, table):
    return client.get(new_pass_path(table.home, Pass.AT_COMPUTER))


@pytest.fixture
def backup(table):
    """Made before the campaign's one roll."""
    back_up(table.db, table.home.backups / "kept.db")
    table.gm_posts(ROLL)
    table.poll()
    return table.home.backups / "kept.db"


def test_a_pass_allows_a_new_password_but_is_no_login(admin, stranger, table):
    page = arrive(stranger, table)
    assert page.path == "/login"
    assert page.follow("Choose a new password").submit("Save", **NEW).texts("h1") == ["Home"]
    assert credentials.is_password(table.home, NEW["password"])
    assert admin.get("/").path == "/login"


def test_a_pass_works_once_and_not_for_long(app, stranger, table):
    link = new_pass_path(table.home, Pass.AT_COMPUTER)
    stranger.get(link)
    late, then = new_pass_path(table.home, Pass.AT_COMPUTER), time.time() - PASS_LASTS_SECONDS - 1
    for file in table.home.secret_file("").glob("pass-*"):
        os.utime(file, (then, then))
    for spent in (link, late, "/arrive", "/arrive?pass=../admin-password", "/arrive?pass=é%00"):
        other = AdminClient(app)
        assert other.get(spent).path == other.get("/service/password").path == "/login"
    assert stranger.get("/service/password").path == "/service/password"
    table.clock.advance(minutes=31)
    assert stranger.get("/service/password").path == "/login"


@pytest.mark.parametrize("page", ["password", "restore", "stop", "practice", "practice/stop"])
def test_a_login_from_loopback_is_not_at_the_computer(admin, table, backup, page):
    sent = {"csrf_token": admin.get("/").value("csrf_token"), "once": "1", **NEW}
    with background.announced(table.home, "http://127.0.0.1:1") as here:
        answer = admin.post(f"/service/{page}", sent | {"backup": backup.name, "confirm": "1"})
        assert not here.is_asked_to_stop()
    assert (answer.status, answer.texts("h1")) == (403, ["Only at the computer itself"])
    assert credentials.is_password(table.home, PASSWORD)
    assert len(table.rolls()) == 1


def test_a_backup_is_restored_once_and_no_reply_is_repeated(admin, table, backup):
    (roll,) = table.rolls()
    arrive(admin, table)
    form = admin.get("/service/restore").submit("Continue", backup=backup.name)
    assert "This backup holds 5 sheets and 0 rolls" in form.text
    assert "is restored" in form.submit("Restore").text
    table.poll()
    assert "already" in form.submit("Restore").text
    assert [each["die"] for each in table.rolls()] == [roll["die"]]
    assert len(table.bot_replies()) == 1


def test_a_downloaded_backup_may_be_larger_than_other_uploads(stranger, table, backup):
    table.db.execute("CREATE TABLE padding AS SELECT zeroblob(?) AS x", [LARGEST_REQUEST_BYTES])
    back_up(table.db, backup)
    arrive(stranger, table)
    form = stranger.get("/service/restore")
    assert "is restored" in form.submit("Continue", file=backup.read_bytes()).submit("Restore").text


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ({}, "Choose one backup"),
        ({"backup": "../campaign.db"}, "Choose one backup"),
        ({"backup": "kept.db", "file": b"both"}, "Choose one backup"),
        ({"file": b"nom;for\n" * 200}, "no Forumbridge backup"),
        ({"file": b""}, "no Forumbridge backup"),
    ],
)
def test_a_wrong_restore_changes_nothing(stranger, table, backup, typed, refusal):
    arrive(stranger, table)
    page = stranger.get("/service/restore").submit("Continue", **typed)
    assert refusal in page.text
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(
    ("file", "cause"), [("campaign.db", "is damaged"), ("config.toml", "Line 1 cannot be read")]
)
def test_a_broken_home_says_why_and_still_takes_a_password_and_a_backup(table, backup, file, cause):
    table.db.close()
    (table.home.path / file).write_bytes(b"broken " * 1000)
    gm = AdminClient(admin_app(table.poller))
    assert cause in arrive(gm, table).text
    assert cause in gm.get("/service/password").submit("Save", **NEW).text
    gm.app.testing = False
    assert gm.get("/").follow("Log and backups").path == "/service"
    assert gm.get("/service/log").status == 200
    page = gm.get("/service/restore").submit("Continue", backup=backup.name).submit("Restore")
    assert "is restored" in page.text
    assert (cause in page.text) == (file == "config.toml")


def test_a_new_password_ends_the_pass_of_another_browser(stranger, table):
    arrive(stranger, table)
    assert stranger.get("/service/log").path == "/service/log"
    credentials.set_password(table.home, "another long password")
    assert stranger.get("/service/log").path == "/login"


def test_a_decision_on_the_page_outlives_the_campaigns_file(admin, table):
    admin.get("/sheets/new").submit("Create the sheet", name="Zia")
    with checked_copy(table.home.spare_file) as spare:
        assert "Zia" in [sheet.name for sheet in characters.all_sheets(spare)]
