"""``serve`` as a process of its own: how soon it answers, and how much memory it keeps."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median

import requests
from bs4 import BeautifulSoup

from forumbridge.admin.web.credentials import set_password
from tests.bench.pages import TIMED
from tests.bench.setting import ROLL, STORY, Figure, fresh_table
from tests.support.admin import PASSWORD
from tests.support.table import command_line

POSTS_TIMED = 11
POLLS = 10_000
# The real command, with no wait between two rounds.
WITHOUT_WAITING = (
    "from forumbridge.worker import schedule; "
    "schedule.next_round_at = lambda db, config, began, now: now; "
    "from forumbridge.cli import main; main()"
)


@contextmanager
def serving(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "encoding": "utf-8"}
    with subprocess.Popen([*command, "serve", "--port", "0"], **pipes) as process:
        try:
            yield process, re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
        finally:
            process.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "the service has stopped working"
        time.sleep(0.05)


def post_to_reply():
    random, waits = Random(1), []
    with fresh_table() as table:
        table.poll()
        table.set("forum.request_gap_seconds", None)
        table.player_posts("La scène commence.")
        with serving(command_line(table.home)):
            for count in range(1, POSTS_TIMED + 1):
                time.sleep(random.uniform(0, 15))
                table.gm_posts(ROLL)
                began = time.monotonic()
                wait_for(lambda: len(table.forum.bot_posts()) == count)  # noqa: B023
                waits.append(time.monotonic() - began)
    detail = f"{POSTS_TIMED} posts, the slowest {max(waits):.1f} s"
    yield Figure("From post to reply, default settings: median s", median(waits), 15, detail)


def _megabytes(process, field):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def _log_in(browser, url):
    form = BeautifulSoup(browser.get(f"{url}/login").text, "html.parser").select_one("main form")
    hidden = {field["name"]: field["value"] for field in form.select("input[type=hidden]")}
    assert "login" not in browser.post(f"{url}/login", hidden | {"password": PASSWORD}).url


def memory():
    """Reads /proc, so it needs Linux. Every 100 polls, a roll is posted and a page is opened."""
    with fresh_table() as table, requests.Session() as browser:
        table.poll()
        set_password(table.home, PASSWORD)
        table.set("admin.public_pages", True)
        command = [sys.executable, "-c", WITHOUT_WAITING, *command_line(table.home)[3:]]
        with serving(command) as (process, url):
            _log_in(browser, url)
            sizes = []
            for step in range(POLLS // 100):
                table.forum.requests.clear()
                table.gm_posts(f"{step} {STORY}{ROLL * 16}")
                wait_for(lambda: table.forum.requests.count(("GET", "/")) >= 100)
                assert browser.get(url + TIMED[step % len(TIMED)]).status_code == 200
                sizes.append(_megabytes(process, "VmRSS"))
            peak = _megabytes(process, "VmHWM")
        assert len(table.bot_replies()) == len(sizes)
    half, end = sizes[len(sizes) // 2 - 1], sizes[-1]
    yield Figure("Memory of serve: peak MB", peak, 100)
    detail = f"{half:.1f} MB after 5,000 polls, {end:.1f} MB after 10,000"
    yield Figure("Memory of serve: growth in MB", end - half, 2, detail)
