"""Home, /healthz, the exit status of poll and the webhook all say the same."""

from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner

from forumbridge.alert_kinds import AlertKind
from forumbridge.cli import main
from forumbridge.worker.poller import Poller
from tests.support.forum import BOT_ID, BOT_NAME, GM_ID, GM_NAME, TOPIC_ID

ROLL = "[jet Kaël | Pilotage]"
DOWN, WELL = "The bot is not answering tags", "The bot is watching the board"


@pytest.fixture
def poll(table, monkeypatch):
    """The real command, on the table's clock. It gives the exit status."""
    monkeypatch.setattr("forumbridge.cli.board.Poller", lambda home: Poller(home, table.clock))

    def run(**wait):
        table.clock.advance(**wait)
        return CliRunner().invoke(main, ["--home", str(table.home.path), "poll"]).exit_code

    return run


def seen(admin):
    answer = admin.http.get("/healthz")
    return answer.status_code, answer.json["status"], *admin.get("/").texts(".status h2")


def always(method, path):
    return lambda table: table.faults.on(method, path, times=None)


MISHAPS = {
    "403 to replies": ("cannot_post", lambda t: always("POST", "/post")(t).status(403)),
    "moderated replies": ("cannot_post", lambda t: t.board.moderate_account(BOT_ID)),
    "section": ("unreadable", lambda t: always("GET", r"/f\d")(t).replace_body("<html></html>")),
    "topic": ("unreadable", lambda t: always("GET", r"/t\d")(t).status(500)),
    "503": ("unreadable", lambda t: always(None, "")(t).status(503)),
    "429": ("paused", lambda t: t.faults.on().status(429, retry_after=3600)),
    "start too high": ("stopped", lambda t: t.set("forum.start_after_post", 40070)),
    "bot is the GM": ("stopped", lambda t: t.set("forum.gm_ids", [GM_ID, BOT_ID])),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_all_four_tell_of_an_outage_within_two_minutes_and_of_its_end(
    admin, table, webhook, poll, mishap
):
    status, strike = MISHAPS[mishap]
    table.gm_posts(ROLL)
    strike(table)
    assert [poll(), poll(minutes=1), poll(minutes=1)] == [1, 1, 1]
    assert seen(admin) == (503, status, DOWN)
    assert sum("ne répond plus" in each["content"] for each in webhook.messages) == 1

    table.faults.clear()
    table.set("forum.start_after_post", None)
    table.set("forum.gm_ids", [GM_ID])
    for post in table.board.pending_posts():
        table.board.approve_post(post.id)
    if mishap == "403 to replies":
        admin.get("/").submit("Have the bot send it")
    assert poll(hours=1) == 0
    assert (seen(admin), len(table.bot_replies()), table.alerts()) == ((200, "well", WELL), 1, [])
    assert "de nouveau" in webhook.messages[-1]["content"]


def test_a_single_failure_is_not_green_and_alarms_nobody(admin, table, webhook, poll):
    table.faults.on().status(503)
    assert poll() == 1
    assert seen(admin) == (200, "retrying", "The bot has met a problem, and is trying again")
    assert "error 503" in admin.get("/").text
    assert (poll(), seen(admin), webhook.messages) == (0, (200, "well", WELL), [])


@pytest.mark.parametrize(("code", "minutes"), [(429, 60), (503, 1.5)])
def test_the_next_try_is_told(admin, table, webhook, code, minutes):
    table.faults.on(times=None).status(code, retry_after=3600)
    for _ in range(3):
        table.poll()
    next_try = datetime.fromisoformat(admin.http.get("/healthz").json["next_try"])
    assert abs(next_try - table.clock() - timedelta(minutes=minutes)) < timedelta(seconds=2)
    assert "Next try: in " in admin.get("/").text
    assert f"dans {round(minutes)} min" in webhook.messages[0]["content"]


def test_a_reply_that_is_turned_away_is_handed_to_the_gm_within_two_minutes(app, admin, table):
    table.faults.on("POST", "/post", times=None).status(403)
    table.gm_posts(ROLL)
    for _ in range(24):
        app.schedule.tick()
        table.clock.advance(seconds=5)
    table.gm_posts(admin.get("/").soup.textarea.get_text())
    table.poll()
    assert (table.alerts(), seen(admin)) == ([], (503, "cannot_post", DOWN))
    admin.get("/").submit("Try again")
    assert seen(admin) == (200, "well", WELL)


def test_replies_that_the_board_swallows_are_an_outage_before_they_are_held(admin, table):
    table.faults.on("POST", "/post", times=None).status(502)
    table.gm_posts(ROLL)
    for minutes in (0, 2, 1):
        table.poll(minutes=minutes)
    assert (seen(admin), table.alerts()) == ((503, "cannot_post", DOWN), [])


def test_a_locked_topic_is_no_outage(admin, table, poll):
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    assert (poll(), seen(admin)) == (0, (200, "well", WELL))


def test_a_start_that_is_too_high_is_removed_with_a_tap_and_loses_no_tag(admin, table):
    table.set("forum.start_after_post", 40070)
    table.gm_posts(ROLL)
    table.poll()
    assert "up to post 40070" in admin.get("/").text
    admin.get("/").submit("Remove the setting")
    table.gm_posts(ROLL)
    assert (table.poll(), len(table.bot_replies()), table.alerts()) == ([], 2, [])


def test_the_gms_account_cannot_be_saved_as_the_bots(admin, table):
    table.board.change_password(GM_ID, "secret du MJ")
    page = admin.get("/settings/board")
    page = page.submit(page.texts("main form button")[0], username=GM_NAME, password="secret du MJ")
    assert "This is a GM's account" in page.errors["username"]
    assert table.campaign.config.forum.username == BOT_NAME


def test_home_says_to_tap_where_poll_says_to_run_a_command(admin, table):
    table.board.change_password(BOT_ID, "another")
    table.board.expire_logins()
    assert "forumbridge check" in table.run("poll").stderr
    page = admin.get("/")
    assert "tap 'Try again'" in page.text and "forumbridge check" not in page.text


def test_a_database_emptied_under_the_service_is_named(admin, table):
    table.db.close()
    table.home.database_file.write_bytes(b"")
    assert admin.http.get("/healthz").json["status"] == "failing"
    assert "Restore the latest" in admin.get("/").text


def test_a_round_that_cannot_run_is_told_to_the_webhook_once(app, table, webhook):
    table.home.password_file.unlink()
    for _ in range(3):
        app.schedule.tick()
        table.clock.advance(minutes=1)
    (message,) = webhook.messages
    assert "mot de passe" in message["content"]


@pytest.mark.parametrize("mending", ["a test", "a new address", "no address"])
def test_the_webhooks_alert_ends_with_the_mending(admin, table, webhook, mending):
    webhook.status = 404
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    page = admin.get("/settings/webhook").submit("Send a test message")
    assert "HTTP 404" in page.text and table.alerts(AlertKind.WEBHOOK_FAILED)
    webhook.status = 204
    if mending == "a test":
        for _ in range(2):
            assert "The test message was sent" in page.submit("Send a test message").text
        assert len(webhook.messages) == 1
    elif mending == "a new address":
        page.submit("Save", webhook=table.campaign.config.webhook_url + "2")
    else:
        page.submit("Save", turn_off=True)
    assert table.alerts(AlertKind.WEBHOOK_FAILED) == []
