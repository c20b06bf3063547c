"""``open`` and ``stop``, with a real service in the background."""

import socket
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
import requests
from click.testing import CliRunner

from forumbridge import background
from forumbridge.cli import main
from forumbridge.home import Home
from forumbridge.log_file import log_path
from storage.backup import back_up
from tests.support.processes import eventually, submit


@pytest.fixture
def opened(monkeypatch):
    """The addresses that the browser was given."""
    links = []
    monkeypatch.setattr(webbrowser, "open", lambda link: links.append(link) or True)
    monkeypatch.setenv("LC_ALL", "C")
    return links


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    yield home
    background.stop_service(home)
    background.stop_service(background.practice_home(home))


def run(home, *arguments):
    return CliRunner().invoke(main, ["--home", str(home.path), *map(str, arguments)])


def test_the_first_open_leads_to_set_up_and_the_page_runs_the_practice_forum_and_stops(
    home, opened
):
    with socket.create_server(("127.0.0.1", 0)) as other_program, requests.Session() as browser:
        taken = other_program.getsockname()[1]
        # As a service that was killed leaves its home.
        home.create()
        background.address_file(home).write_text(f"http://127.0.0.1:{taken}")
        (home.path / "service.running").touch()
        with ThreadPoolExecutor() as pool:
            (address,) = set(pool.map(lambda _: background.ensure_service(home, taken), range(2)))
        assert urlsplit(address).port != taken
        assert run(home, "open", "--port", taken).exit_code == 0
        assert opened[0].startswith(f"{address}/")
        assert "/welcome?token=" in browser.get(opened[0]).url
        assert browser.get(f"{address}/service/log").text.count("Started at") == 1

        submit(browser, browser.get(f"{address}/service/practice"), "main form")
        assert "Dix ans plus tôt" in browser.get(f"{address}/service/practice/forum").text
        practice = background.running_at(background.practice_home(home))
        assert "Kaël" in browser.get(f"{practice}/party").text

        assert submit(browser, browser.get(f"{address}/service/stop"), "main form").ok
    assert eventually(lambda: not background.is_alive(home))
    assert eventually(lambda: not background.is_alive(background.practice_home(home)))
    assert "was not running" in run(home, "stop").stderr


def test_a_damaged_campaign_is_restored_from_the_page_and_the_bot_goes_on(table, home, opened):
    back_up(table.db, home.backups / "kept.db")
    table.db.close()
    home.database_file.write_bytes(b"not a database" * 1000)
    table.gm_posts("[jet Kaël | Armes de Tir]")
    assert run(home, "open", "--port", 0).exit_code == 0
    with requests.Session() as browser:
        page = browser.get(opened[0])
        assert "La campagne ne s'ouvre pas" in page.text
        form = browser.get(f"{page.url}/restore")
        submit(browser, form, "main form", backup="kept.db", confirm="1")
    assert eventually(table.bot_replies)
    assert "arrêté" in run(home, "stop").stderr
    assert not background.is_alive(home)


@pytest.mark.skipif(sys.platform == "win32", reason="the message is a dialog box there")
def test_a_failure_to_start_stays_on_screen_with_its_cause_and_the_log(
    home, opened, tmp_path, monkeypatch
):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "click.py").write_text("raise ImportError('a <file> is gone')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"))
    result = run(home, "open", "--port", 0)
    assert result.exit_code == 1
    page = Path(url2pathname(urlsplit(opened[0]).path))
    shown = page.read_text("utf-8")
    page.unlink()
    assert "a &lt;file&gt; is gone" in shown
    assert str(log_path(home)) in shown and str(log_path(home)) in result.stderr
    assert "a <file> is gone" in log_path(home).read_text("utf-8")
