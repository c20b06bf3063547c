"""When the GM must act they are told, once, and nothing secret is given away."""

import json
import logging
from unittest.mock import Mock

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import load_config
from forumbridge.file_system import write_private
from forumbridge.home import Home
from forumbridge.worker.connection import allow_login
from forumbridge.worker.health import BotState, health
from forumbridge.worker.schedule import Schedule
from tests.support.forum import BOT_ID, BOT_PASSWORD, TOPIC_ID

ROLL = "[jet Kaël | Pilotage]"


def condition(table):
    return health(table.db, load_config(table.home), table.clock).condition


@pytest.mark.parametrize(
    "shut_out",
    [
        lambda table: table.board.change_password(BOT_ID, "autre"),
        lambda table: table.faults.on("POST", "/login", times=None).password_expired(),
        lambda table: table.faults.on("GET", "/login", times=None).captcha(),
        lambda table: table.faults.on(times=None).status(403),
    ],
    ids=["wrong password", "expired password", "captcha", "403"],
)
def test_a_bot_that_is_shut_out_stops_trying_and_says_so(table, webhook, shut_out):
    table.gm_posts(ROLL)
    table.board.expire_logins()
    shut_out(table)
    table.poll()
    table.restart()
    table.forum.requests.clear()
    assert table.poll(hours=1) != []
    assert table.forum.requests == []
    assert [alert.kind for alert in table.alerts()] == [AlertKind.SHUT_OUT]
    assert (condition(table), len(webhook.messages)) == (BotState.SHUT_OUT, 1)

    table.faults.clear()
    table.board.change_password(BOT_ID, BOT_PASSWORD)
    allow_login(table.home)
    assert table.poll() == []
    assert (len(table.bot_replies()), table.alerts(), condition(table)) == (1, [], BotState.WELL)


def test_a_new_password_is_tried_without_being_asked(table):
    table.board.change_password(BOT_ID, "nouveau")
    table.poll()
    write_private(table.home.password_file, "nouveau\n")
    assert table.poll() == []


def test_a_board_that_stays_down_makes_the_poller_stale(table):
    table.faults.on(times=None).status(503)
    table.poll(minutes=4)
    assert (condition(table), table.alerts()) == (BotState.RETRYING, [])
    table.poll(minutes=4)
    table.poll(minutes=4)
    assert condition(table) is BotState.STALE
    assert [alert.kind for alert in table.alerts()] == [AlertKind.BOARD_FAILING]


def test_an_overdue_loan_is_announced_once_with_mentions_off(table, webhook):
    table.import_sheets(b"nom\n@everyone\n")
    table.gm_posts("[prêt @everyone | 5000 | 10% | 30 jours]")
    table.poll()
    table.poll(days=29)
    assert webhook.messages == []
    table.poll(days=2)
    table.poll(days=1)
    (message,) = webhook.messages
    assert message["allowed_mentions"] == {"parse": []}
    assert "5 500 crédits" in message["content"]
    assert table.sheet("@everyone")["credits"] == 5000

    table.gm_posts("[crédits @everyone | +500] [remboursement @everyone | 5500]")
    table.poll()
    assert table.alerts() == []


def test_an_alert_waits_for_a_webhook_that_is_down(table, webhook, caplog):
    caplog.set_level(logging.INFO)
    webhook.status = 500
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    assert table.alerts(AlertKind.WEBHOOK_FAILED)
    webhook.status = 204
    table.poll()
    table.poll()
    assert (len(webhook.messages), table.alerts(AlertKind.WEBHOOK_FAILED)) == (1, [])
    assert "s3cr3t" not in caplog.text


def test_the_password_is_in_no_log_export_or_backup(table, caplog):
    caplog.set_level(logging.DEBUG)
    table.board.expire_logins()
    table.gm_posts(ROLL)
    table.poll()
    table.board.change_password(BOT_ID, "autre")
    table.poll(days=1)
    files = [path for path in table.home.path.rglob("*") if path.is_file()]
    holders = [path for path in files if BOT_PASSWORD.encode() in path.read_bytes()]
    assert holders == [table.home.password_file]
    assert "resolved" in caplog.text
    assert BOT_PASSWORD not in caplog.text + json.dumps(table.export(), ensure_ascii=False)


def test_a_full_disk_is_a_clear_error_and_half_applies_nothing(table, monkeypatch):
    def with_no_room(home):
        db = open_database(home)
        # SQLite then fails just as it does on a full disk.
        (pages,) = db.execute("PRAGMA page_count").fetchone()
        db.execute(f"PRAGMA max_page_count = {pages}").fetchall()
        return db

    open_database = Home.open_database
    table.gm_posts("[xp Mira | 50] [jet Garde x99 | Vigilance | rang 9]")
    before = table.export()
    table.poller.close()
    schedule = Schedule(table.poller)
    with monkeypatch.context() as disk:
        disk.setattr(Home, "open_database", with_no_room)
        schedule.tick()
    assert "disk is full" in schedule.failure.en
    assert (table.export(), table.bot_replies()) == (before, [])

    table.clock.advance(minutes=1)
    schedule.tick()
    assert (schedule.failure, len(table.rolls()), table.sheet("Mira")["xp"]) == (None, 99, 50)


def hold_a_reply(table):
    table.gm_posts(ROLL)
    table.board.lock_topic(TOPIC_ID)
    table.poll()


def test_a_webhook_that_trickles_its_answer_is_left_and_not_told_twice(table, webhook, monkeypatch):
    monkeypatch.setattr("forumbridge.worker.webhook.bounds", Mock(REQUEST_SECONDS=0.2))
    webhook.trickles = True
    hold_a_reply(table)
    table.poll()
    assert webhook.paths == ["/hook/s3cr3t?wait=true"]


def test_a_webhook_that_asks_for_a_pause_gets_it(table, webhook):
    webhook.status, webhook.headers = 429, {"Retry-After": "90.5"}
    hold_a_reply(table)
    webhook.status = 204
    table.poll(seconds=90)
    assert len(webhook.paths) == 1
    table.poll(seconds=1)
    assert len(webhook.messages) == 1
