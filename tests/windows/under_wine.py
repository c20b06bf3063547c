"""The installer in ``dist/``, under Wine. Only ``make windows-test`` runs this file."""

import json
import re
import shutil
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin, urlsplit

import pytest
import requests

from forumbridge.home import Home
from forumbridge.log_file import log_path
from forumbridge.practice.board import PracticeBoard
from tests.release.test_home import KeptHome
from tests.storage.exports import losses
from tests.support import forum as small
from tests.support.admin import PASSWORD
from tests.support.processes import eventually, submit
from tests.windows.wine import Wine

PROJECT = Path(__file__).parents[2]
INSTALLER = PROJECT / "dist" / f"Forumbridge-{version('forumbridge')}-setup.exe"
RELEASE = PROJECT / "tests" / "release" / "1.0.0"
FOLDER = r"C:\Jeux de rôle\Forumbridge"
TWICE = {"password": PASSWORD, "again": PASSWORD}


class Computer(Wine):
    @property
    def home(self):
        return Home(self.user / "AppData" / "Local" / "forumbridge")

    def install(self, *options):
        # NSIS wants its folder last and unquoted, spaces and all.
        assert self.run(INSTALLER, "/S", *options, *f"/D={FOLDER}".split()) == 0

    def forumbridge(self, *arguments):
        return self.output("cmd", "/c", "call", rf"{FOLDER}\forumbridge.cmd", *arguments)

    def has_stopped(self):
        return log_path(self.home).read_text("utf-8").endswith("Stopped.\n")

    def open(self, browser):
        return browser.get(self.click(self.shortcuts()["programs"]))


@pytest.fixture
def computer():
    # Not tmp_path, which may be on a memory disk that runs no programs.
    with TemporaryDirectory() as folder, closing(Computer(Path(folder))) as computer:
        yield computer


@pytest.fixture
def browser():
    with requests.Session() as session:
        session.headers["Accept-Language"] = "en"
        yield session


def test_a_new_gm_goes_from_the_installer_to_an_answered_roll(computer, browser, forum):
    computer.install()
    assert set(computer.shortcuts()) == {"programs", "desktop"}
    licences = (computer.path(FOLDER) / "third-party-licences.txt").read_text("utf-8")
    pinned = re.findall(r"^(.+)==(.+)", (PROJECT / "requirements.txt").read_text(), re.M)
    assert [name for name, number in pinned if f" {number}\n" not in licences] == []
    assert all(part in licences for part in ("Python Software Foundation", "openssl", "pico"))

    page = submit(browser, computer.open(browser), "main form", **TWICE)
    assert page.url.endswith("/setup/board")
    bot = {"username": small.BOT_NAME, "password": small.BOT_PASSWORD}
    page = submit(browser, page, "main form", url=forum.url, engine="", **bot)
    page = submit(browser, page, "form:has([name=sections])", sections=small.SECTION_ID)
    submit(browser, page, "form:has([name=role])", account=small.GM_NAME, role="gm_ids")
    assert eventually(lambda: browser.get(urljoin(page.url, "/healthz")).json()["last_success"])
    forum.post("[jet Trooper | Pilotage | rang 10]")
    submit(browser, browser.get(urljoin(page.url, "/settings/checkup")), "main form")
    assert eventually(forum.bot_posts)

    # Wine turns a file's access list into a mode, and the system's share into the group's.
    private = [computer.home.database_file, computer.home.password_file]
    assert [file.stat().st_mode & 0o007 for file in private] == [0, 0]
    assert urlsplit(computer.open(browser).url).port == urlsplit(page.url).port
    assert browser.get(urljoin(page.url, "/service/log")).text.count("Started at") == 1
    submit(browser, browser.get(urljoin(page.url, "/service/practice")), "main form")
    assert "The Outer Rim" in browser.get(urljoin(page.url, "/service/practice/forum")).text
    submit(browser, browser.get(urljoin(page.url, "/service/stop")), "main form")
    assert eventually(computer.has_stopped)
    assert len(forum.bot_posts()) == 1


def test_a_released_campaign_outlives_an_install_an_upgrade_damage_and_an_uninstall(
    computer, browser, tmp_path
):
    def export():
        return json.loads(computer.forumbridge("export", "--json"))

    shutil.copy(RELEASE / "board.json", tmp_path)
    with small.ForumServer(PracticeBoard(tmp_path / "board.json")) as forum:
        kept = KeptHome(RELEASE, tmp_path, forum)
        shutil.move(kept.home.path, computer.home.path)
        computer.install("/LOGIN")
        assert losses(kept.old_export, export()) == []
        home = submit(browser, computer.open(browser), "main form", password=PASSWORD)
        assert "Log out" in home.text

        # Over the running service, which comes back by itself.
        outdated = computer.path(FOLDER) / "forumbridge-runtime" / "Lib" / "outdated.py"
        outdated.touch()
        computer.install()
        assert not outdated.exists()
        assert set(computer.shortcuts()) == {"programs", "desktop", "startup"}
        assert losses(kept.old_export, export()) == []
        forum.post("[jet Trooper 3 | Tir]")
        assert eventually(kept.new_replies, 200)
        played = export()
        assert len(played["rolls"]) == len(kept.old_export["rolls"]) + 1

        computer.forumbridge("backup", r"C:\kept.db")
        computer.forumbridge("stop")
        shutil.copy(computer.path(r"C:\kept.db"), computer.home.backups)
        computer.home.database_file.write_bytes(b"not a database" * 1000)
        page = computer.open(browser)
        assert "The campaign cannot be opened" in page.text
        form = browser.get(f"{page.url}/restore")
        page = submit(browser, form, "main form", backup="kept.db")
        page = submit(browser, page, "main form", confirm="1")
        assert "The backup is restored" in page.text

        own = computer.path(FOLDER) / "notes.txt"
        own.touch()
        assert computer.run(rf"{FOLDER}\uninstall.exe", "/S") == 0
        assert eventually(lambda: list(own.parent.iterdir()) == [own])
        assert (computer.shortcuts(), computer.has_stopped()) == ({}, True)
        kept.home = computer.home
        assert losses(played, kept.export()) == []
        assert len(kept.new_replies()) == 1
