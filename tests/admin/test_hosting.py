"""Several processes on one home, with no console and no schedule."""

import errno
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
import requests
from flask import request
from werkzeug.test import Client

from forumbridge import wsgi
from forumbridge.admin import create_app
from forumbridge.admin.web.context import Hosting
from forumbridge.admin.web.throttle import TRIES_EACH, Throttle
from forumbridge.worker.schedule import Schedule
from tests.support import forum as small
from tests.support.admin import PASSWORD, AdminClient
from tests.support.processes import submit

TWICE = {"password": PASSWORD, "again": PASSWORD}


def worker(table, public_url=None):
    return create_app(table.home, Schedule(table.poller), public_url, Hosting.WSGI)


def with_the_code(client, table, around=""):
    page = client.get("/")
    code = table.home.secret_file("admin-setup-token").read_text()
    return page.submit("Continue", token=around + code + around).submit("Continue", **TWICE)


@contextmanager
def gunicorn(home):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "gunicorn", "--workers=2", "--no-control-socket"]
        command += [f"--bind=fd://{listener.fileno()}", "forumbridge.wsgi:application"]
        # Each line names the worker that answered.
        command += ["--access-logfile=-", "--access-logformat=%(p)s"]
        options = {"env": os.environ | {"FORUMBRIDGE_HOME": str(home.path)}, "text": True}
        pipes = {"stdout": subprocess.PIPE, "pass_fds": [listener.fileno()]}
        with subprocess.Popen(command, **options, **pipes) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}", process.stdout
            finally:
                process.terminate()


@pytest.mark.skipif(os.name == "nt", reason="gunicorn needs Unix")
def test_two_gunicorn_workers_share_set_up_a_roll_and_the_count_of_guesses(table):
    def guess(_number):
        with requests.Session() as guesser:
            return submit(guesser, guesser.get(f"{url}/login"), "main form", password="non").text

    with gunicorn(table.home) as (url, workers), requests.Session() as gm:
        assert "admin-setup-token" in gm.get(url).text
        code = table.home.secret_file("admin-setup-token").read_text()
        home = submit(gm, gm.get(f"{url}/welcome?token={code}"), "main form", **TWICE)
        assert "Le bot veille sur le forum" in home.text

        table.gm_posts("[jet Kaël | Armes de Tir]")
        assert table.run("poll").returncode == 0
        assert len(table.bot_replies()) == 1
        assert "Armes de Tir" in gm.get(f"{url}/rolls").text

        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(guess, range(3 * TRIES_EACH)))
        assert sum("Trop d" not in answer for answer in answers) == TRIES_EACH
        assert len({workers.readline() for _ in range(6 * TRIES_EACH)}) == 2


def test_the_code_in_the_home_sets_the_first_password_and_replaces_a_lost_one(table):
    gm = AdminClient(worker(table))
    assert "not the code" in gm.get("/").submit("Continue", token="a guess").text
    assert with_the_code(gm, table, around=" ").texts("h1") == ["Home"]
    assert "secrets/admin-password" in AdminClient(gm.app).get("/login").text
    table.home.secret_file("admin-password").unlink()
    assert with_the_code(gm, table).texts("h1") == ["Home"]


def test_one_process_shows_the_connection_test_that_another_ran(table):
    first, second = AdminClient(worker(table)), AdminClient(worker(table))
    with_the_code(first, table)
    second.log_in()
    first.get("/settings/checkup").submit("Run the test")
    page = second.get("/settings/checkup")
    assert "Every step passed" in page.text
    assert page.value("topic") == str(small.TOPIC_ID)


def test_a_reply_from_the_page_is_said_to_wait_for_the_next_poll(table):
    gm, notice = AdminClient(worker(table)), "1 reply will be posted when your host's scheduler"
    with_the_code(gm, table)
    table.gm_posts("[jet Kaël | Armes de Tir]")
    table.poll()
    page = gm.get("/rolls/1/void")
    page = page.submit(page.texts("main button")[0], reason="slip")
    assert notice in page.submit(page.texts("main button")[0]).text
    table.poll(minutes=2)
    assert (len(table.bot_replies()), notice in gm.get("/").text) == (2, False)


def test_a_scheduler_that_never_ran_is_noticed_even_by_a_new_process(new_table):
    new_table.clock.advance(minutes=11)
    gm = AdminClient(worker(new_table))
    assert gm.http.get("/healthz").json["status"] == "stale"
    assert "only when your host's scheduler runs it" in with_the_code(gm, new_table).text


@pytest.mark.parametrize(("peer", "client"), [("10.0.0.1", "192.0.2.7"), ("1.2.3.4", "1.2.3.4")])
def test_only_the_hosts_own_proxy_may_name_the_client(table, peer, client):
    seen = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": "192.0.2.7"}
    with worker(table, "https://example.org").test_client() as http:
        http.get("/healthz", environ_overrides=seen)
        assert request.remote_addr == client


def test_guesses_are_still_counted_on_a_full_disk(tmp_path, monkeypatch):
    def no_space(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    limiter, now = Throttle(tmp_path / "tries"), datetime.now(UTC)
    waits = [limiter.admit("192.0.2.1", None, now)]
    monkeypatch.setattr(os, "fsync", no_space)
    waits += [limiter.admit("192.0.2.1", None, now) for _ in range(20)]
    assert waits.count(None) == TRIES_EACH


def test_a_failure_to_start_is_logged_and_not_shown(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(wsgi, "start_logging", lambda: None)
    monkeypatch.setenv("FORUMBRIDGE_HOME", str(tmp_path))
    monkeypatch.setenv("FORUMBRIDGE_PUBLIC_URL", "example.org")
    answer = Client(wsgi.application).get("/")
    assert (answer.status_code, "error log" in answer.text) == (503, True)
    assert "FORUMBRIDGE_PUBLIC_URL must be" in caplog.text
