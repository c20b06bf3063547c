"""The commands, as people and scripts run them."""

import json

import pytest
import requests
from click.testing import CliRunner

from forumbridge.cli import main
from forumbridge.config import load_config, update_config
from forumbridge.forum.http.site import Site
from forumbridge.home import Home
from tests.support.forum import BOT_ID, BOT_PASSWORD, TOPIC_ID
from tests.support.table import PARTY
from tests.support.themes import HARD_THEMES, REWRITTEN_THEMES

ROLL = "[jet Kaël | Pilotage]"


def run(home, *arguments, **environment):
    arguments = ["--home", str(home.path), *map(str, arguments)]
    environment = {"LC_ALL": "C"} | environment
    return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)


@pytest.fixture
def empty(tmp_path):
    return Home(tmp_path / "empty")


def test_poll_answers_and_prints_nothing(table):
    table.gm_posts(ROLL)
    result = table.run("poll")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert len(table.bot_replies()) == 1


def test_poll_exits_1_when_the_board_is_at_fault(table):
    table.faults.on(times=None).status(503)
    result = table.run("poll")
    assert (result.returncode, result.stdout) == (1, "")
    assert "503" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("command", ["poll", "check"])
def test_plain_http_without_leave_is_a_wrong_configuration(table, monkeypatch, command):
    monkeypatch.setattr(Site, "is_loopback", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    result = run(table.home, command)
    assert result.exit_code == 2
    assert "allow_plain_http" in result.stderr
    update_config(table.home, {"forum.allow_plain_http": True})
    assert run(table.home, command).exit_code == 0


def test_poll_reread_finds_an_edit_at_once(table):
    post = table.gm_posts("Rien.")
    table.poll()
    table.board.edit_post(post.id, ROLL)
    run(table.home, "poll")
    assert table.rolls() == []
    run(table.home, "poll", "--reread")
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(
    "arguments",
    [["poll"], ["check"], ["export", "--json"], ["backup", "x.db"], ["reset-password"]],
    ids=lambda arguments: arguments[0],
)
def test_a_home_with_nothing_in_it_exits_2_and_stays_empty(empty, arguments):
    result = run(empty, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--home" in result.stderr
    assert not empty.path.exists()


def test_messages_follow_the_systems_language_until_there_is_a_campaign(empty):
    assert "Aucune configuration" in run(empty, "poll", LC_ALL="fr_FR.UTF-8").stderr


def test_the_home_can_come_from_the_environment(table):
    environment = {"FORUMBRIDGE_HOME": str(table.home.path)}
    result = CliRunner().invoke(main, ["export", "--json"], env=environment)
    assert json.loads(result.stdout) == table.export()


def test_sheets_exported_as_csv_import_back_the_same(empty, tmp_path):
    assert run(empty, "import", PARTY).exit_code == 0
    (tmp_path / "sheets.csv").write_bytes(run(empty, "export", "--csv").stdout_bytes)
    other = Home(tmp_path / "other")
    assert "created: 5" in run(other, "import", tmp_path / "sheets.csv").stderr
    first, second = (json.loads(run(home, "export", "--json").stdout) for home in (empty, other))
    assert first["characters"] == second["characters"]
    assert (first["format"], len(first["characters"][0]["skills"])) == (1, 20)


def test_a_bad_csv_file_exits_1_and_changes_nothing(table, tmp_path):
    before = table.export()
    (tmp_path / "bad.csv").write_text("nom;xp\nMira;10\nJax;beaucoup\n", "utf-8")
    result = run(table.home, "import", tmp_path / "bad.csv")
    assert (result.exit_code, table.export()) == (1, before)
    assert "beaucoup" in result.stderr


@pytest.mark.parametrize("command", ["import", "read", "restore"])
def test_a_missing_file_exits_1_and_is_named(table, command):
    result = run(table.home, command, "nowhere.txt")
    assert result.exit_code == 1
    assert "nowhere.txt" in result.stderr


def test_export_needs_one_format(table):
    assert run(table.home, "export").exit_code == 2


def test_backup_and_restore_go_there_and_back(table, tmp_path):
    before = table.export()
    assert run(table.home, "backup", tmp_path / "saved.db").exit_code == 0
    table.import_sheets(b"nom\nZia\n")
    result = run(table.home, "restore", tmp_path / "saved.db")
    assert (result.exit_code, table.export()) == (0, before)
    assert "Est annulé" in result.stderr


def test_a_backup_cannot_overwrite_the_campaign(table):
    assert run(table.home, "backup", table.home.config_file).exit_code == 2
    assert load_config(table.home)


def test_read_shows_the_posts_of_a_customised_theme(empty, saved_pages):
    result = run(empty, "read", saved_pages / "forumactif/custom-topic-guest.html", "--json")
    page = json.loads(result.stdout)
    assert page["engine"] == "forumactif"
    assert [post["id"] for post in page["posts"]] == list(range(1092, 1102))
    assert {(post["author_id"], *post["tags"]) for post in page["posts"]} == {(None,)}
    assert not empty.path.exists()


def test_read_shows_a_modernbb_post(empty, saved_pages):
    result = run(empty, "read", saved_pages / "forumactif/modernbb-topic-member.html")
    assert "#1 Admin (u1)\n  | How to desgin this web?" in result.stdout


def test_read_shows_the_tags_outside_quotes(forum, empty, tmp_path):
    forum.post(f"[quote][xp Mira | 5][/quote]{ROLL}")
    (tmp_path / "page.html").write_bytes(requests.get(f"{forum.url}/t1-", timeout=10).content)
    posts = json.loads(run(empty, "read", tmp_path / "page.html", "--json").stdout)["posts"]
    assert posts[-1]["tags"] == [ROLL]


@pytest.mark.parametrize("theme", [*REWRITTEN_THEMES, "an id on the post"])
def test_read_infers_an_unknown_theme_and_says_so(forum, empty, tmp_path, theme):
    forum.board.settings.post_template = (REWRITTEN_THEMES | HARD_THEMES)[theme]
    forum.post("Je vise la porte du hangar, sans trop y croire.", 4)
    forum.post(f"[quote][xp Mira | 5][/quote]{ROLL}")
    (tmp_path / "page.html").write_bytes(requests.get(f"{forum.url}/t1-", timeout=10).content)
    result = run(empty, "read", tmp_path / "page.html", "--json")
    posts = [(x["author"], x["tags"], x["inferred"]) for x in json.loads(result.stdout)["posts"]]
    assert posts == [("MJ", [], True), ("Kaël", [], True), ("MJ", [ROLL], True)]
    assert "inferred from the page's structure" in result.stderr


def test_read_exits_1_on_a_page_with_no_post(empty, saved_pages):
    result = run(empty, "read", saved_pages / "forumactif/prosilver-login.html")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "login page" in result.stderr


def test_check_passes_on_a_sound_board_and_posts_nothing(table):
    result = run(table.home, "check")
    assert (result.exit_code, result.stderr, table.bot_replies()) == (0, "", [])


def test_a_check_that_passes_lets_a_stopped_bot_log_in_again(table):
    table.board.change_password(BOT_ID, "autre")
    table.poll()
    assert "mot de passe" in run(table.home, "check").stderr
    table.board.change_password(BOT_ID, BOT_PASSWORD)
    assert run(table.home, "check").exit_code == 0
    assert table.poll() == []


def test_check_saves_the_page_that_it_cannot_read_with_tokens_masked(table, tmp_path):
    token = "0123456789abcdef0123456789abcdef"
    table.board.settings.post_template = f'<input type="hidden" name="tid" value="{token}">'
    result = run(table.home, "check", "--save-page", tmp_path / "page.html")
    saved = (tmp_path / "page.html").read_text("utf-8")
    assert (result.exit_code, "La cantina" in saved, token in saved) == (1, True, False)


@pytest.mark.parametrize("theme", REWRITTEN_THEMES)
def test_check_post_teaches_a_theme_where_the_quote_form_cannot(table, theme):
    table.board.settings.post_template = REWRITTEN_THEMES[theme]
    table.board.accounts[BOT_ID].signature = "Le bot des dés"
    table.board.accounts[2].signature = "[jet Mira | Survie]"
    table.board.settings.quote_names_author = False
    first = table.gm_rolls()
    assert table.poll() != []

    result = run(table.home, "check", "--post", TOPIC_ID)
    assert result.exit_code == 0, result.output
    table.board.settings.quote_names_author = True
    table.player_posts("[xp Kaël | 900]")
    second = table.gm_posts(f"[quote][xp Mira | 5][/quote][code][xp Mira | 5][/code]{ROLL}")
    assert table.poll(minutes=1) == []
    table.poll(minutes=5)
    assert [roll["post_id"] for roll in table.rolls()] == [first.id, second.id]
    assert len(table.bot_replies()) == 3
    assert (table.sheet("Kaël Dorn")["xp"], table.sheet("Mira")["xp"]) == (120, 0)
