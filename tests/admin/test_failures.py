"""Being seen to fail: /healthz, the banner and the error pages."""

import errno
import os

import pytest

from forumbridge.admin.web import context
from storage import progress
from tests.support.admin import AdminClient, admin_app
from tests.support.forum import BOT_ID

NOT_ANSWERING = "The bot is not answering tags"


def health(client):
    answer = client.http.get("/healthz")
    return answer.status_code, answer.json["status"]


def banner(client):
    return client.get("/settings").texts(".banner strong")


def test_a_bot_that_is_well_says_when_it_last_succeeded(admin, stranger, table):
    table.clock.advance(minutes=3)
    assert health(stranger) == (200, "well")
    assert "Last successful visit: 3 minutes ago" in admin.get("/").text
    assert banner(admin) == []


def test_a_home_that_is_not_set_up_is_healthy(newcomer):
    assert health(newcomer) == (200, "not_set_up")


def test_a_stale_bot_is_seen_until_it_succeeds_again(admin, table):
    table.clock.advance(minutes=11)
    assert health(admin) == (503, "stale")
    assert banner(admin) == [NOT_ANSWERING]
    table.poll()
    assert health(admin) == (200, "well")


def test_a_bot_that_never_succeeds_is_given_ten_minutes(new_table):
    client = AdminClient(admin_app(new_table.poller))
    assert health(client) == (200, "starting")
    new_table.clock.advance(minutes=11)
    assert health(client) == (503, "stale")


def test_a_bot_that_is_shut_out_is_seen_at_once(admin, table):
    table.board.change_password(BOT_ID, "another")
    table.board.expire_logins()
    table.poll()
    assert health(admin) == (503, "shut_out")
    assert banner(admin) == [NOT_ANSWERING]


def test_only_the_gm_learns_why_a_round_could_not_run(app, admin, stranger, table):
    table.home.password_file.unlink()
    app.schedule.tick()
    assert health(stranger) == (503, "failing")
    assert "password" not in stranger.get("/healthz").html
    assert "The bot's password cannot be read" in admin.get("/").text
    assert stranger.get("/login").texts(".banner") == []


def test_a_broken_configuration_names_its_line(admin, stranger, table):
    table.home.config_file.write_text("[forum]\nurl = oops\n")
    page = admin.get("/")
    assert (page.status, page.texts("h1")) == (503, ["The settings cannot be read"])
    assert "Line 2 cannot be read" in page.text
    assert health(stranger) == (503, "failing")
    assert stranger.get("/login").status == 200


def test_a_damaged_database_is_named(admin, table):
    table.db.close()
    table.home.database_file.write_bytes(b"not a database" * 1000)
    admin.app.testing = False
    page = admin.get("/")
    assert page.status == 503
    assert "This file is damaged" in page.text
    assert health(admin) == (503, "failing")


def test_a_full_disk_is_named_and_changes_nothing(admin, table, monkeypatch):
    def no_space(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    page = admin.get("/settings/pace")
    monkeypatch.setattr(os, "fsync", no_space)
    page = page.submit("Save", poll_seconds=20)
    assert page.status == 503
    assert "free disk space" in page.text
    assert table.campaign.config.forum.poll_seconds == 15


def test_a_bug_gets_a_page_without_its_details(table):
    app = admin_app(table.poller, own_routes=True)

    @app.get("/bug")
    def bug():
        progress.get(context.database())
        raise RuntimeError("inner detail")

    app.testing = False
    client = AdminClient(app)
    client.log_in()
    page = client.get("/bug")
    assert (page.status, page.texts("h1")) == (500, ["Something went wrong"])
    assert "inner detail" not in page.html


@pytest.mark.parametrize(
    ("language", "title"), [("en", "Page not found"), ("fr", "Page introuvable")]
)
@pytest.mark.parametrize("path", ["/nowhere", "/paste/7", f"/paste/{10**30}"])
def test_a_wrong_address_gets_a_friendly_page(admin, language, title, path):
    admin.headers["Accept-Language"] = language
    page = admin.get(path)
    assert (page.status, page.texts("h1")) == (404, [title])
