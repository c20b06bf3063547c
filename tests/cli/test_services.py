"""``demo`` and ``serve`` as real processes, outside the checkout.

FORUMBRIDGE_TEST_COMMAND names another ``forumbridge`` to test, such as one installed from a wheel.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
from bs4 import BeautifulSoup

from tests.support.processes import eventually, submit

INSTALLED = os.environ.get("FORUMBRIDGE_TEST_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "forumbridge"]
ROLL = "[jet Kaël | Armes de Tir | difficile | +2]"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs SIGTERM")


@contextmanager
def running(command, folder, lines):
    """Yields the first lines that it prints. It must then end cleanly on SIGTERM."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(list(map(str, command)), cwd=folder, **pipes) as process:
        try:
            yield "".join(process.stdout.readline() for _ in range(lines))
        finally:
            process.send_signal(signal.SIGTERM)
            _, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors) == (0, False), errors


def roll_as_the_gm(browser, scene, tag):
    submit(browser, browser.get(scene), "form.cast", u="2")
    submit(browser, browser.get(scene), "#quick_reply", message=tag, post="1")


def test_the_demo_answers_a_roll_shows_it_and_repeats_nothing_after_a_restart(tmp_path):
    command = [*COMMAND, "--home", tmp_path, "demo"]
    with running(command, tmp_path, lines=2) as printed, requests.Session() as browser:
        forum, admin = re.findall(r"http://\S+", printed)
        scene = browser.get(f"{forum}t4-")
        roll_as_the_gm(browser, scene.url, ROLL)
        assert eventually(lambda: "n°\u00a01" in browser.get(scene.url).text)

        roll_as_the_gm(browser, scene.url, "[dégâts Kaël | 6]")
        for shown in (f"{forum}u4", f"{forum}t5-"):
            assert eventually(lambda: "31/35" in browser.get(shown).text)  # noqa: B023

        browser.headers["Accept-Language"] = "fr"
        password = re.search(r"passe : (\w+)", printed)[1]
        submit(browser, browser.get(admin), "main form", password=password)
        rolls = browser.get(f"{admin}rolls")
        assert "Kaël" in rolls.text
        assert "Armes de Tir" in rolls.text
        assert "Réglages" in rolls.text
        for page in (scene, rolls):
            for link in BeautifulSoup(page.text, "html.parser").select("link[rel=stylesheet]"):
                assert browser.get(urljoin(page.url, link["href"])).status_code == 200

    with running(command, tmp_path, lines=2) as printed, requests.Session() as browser:
        forum, admin = re.findall(r"http://\S+", printed)
        # A topic's replies leave in order, so any repeat is there once this roll is answered.
        roll_as_the_gm(browser, f"{forum}t4-", "[jet Kaël | Vigilance | mod -7]")
        assert eventually(lambda: "mod −7" in browser.get(f"{forum}t4-").text)
        assert re.findall(r"n°\s(\d+)", browser.get(f"{forum}t4-").text) == ["1", "2"]


def test_serve_polls_and_is_healthy(table, tmp_path):
    table.gm_posts(ROLL)
    command = [*COMMAND, "--home", table.home.path, "serve", "--port", 0]
    with running(command, tmp_path, lines=1) as printed:
        (admin,) = re.findall(r"http://127\.0\.0\.1\S+", printed)
        assert eventually(table.bot_replies)
        assert requests.get(f"{admin}healthz", timeout=10).status_code == 200


def test_the_launcher_offers_set_up_in_an_empty_home(tmp_path):
    launcher = [sys.executable, Path(__file__).parents[2] / "app.py"]
    with running([*launcher, "--port", 0, "--home", tmp_path], tmp_path, lines=3) as printed:
        _, link = re.findall(r"http://\S+", printed)
        assert 'type="password"' in requests.get(link, timeout=10).text
        reset = [*COMMAND, "--home", tmp_path, "reset-password"]
        assert link.partition("/welcome")[0] in subprocess.check_output(reset, text=True)


def test_a_port_in_use_is_a_clear_error(forum, tmp_path):
    command = [*COMMAND, "--home", str(tmp_path), "serve", "--port", forum.url.rpartition(":")[2]]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert (result.returncode, "--port" in result.stderr) == (2, True)
