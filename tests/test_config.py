import os
import stat

import pytest

from forumbridge.config import load_config, update_config
from forumbridge.errors import ConfigError
from forumbridge.file_system import write_private
from forumbridge.home import Home

CLEAN = """# Notre forum
language = "fr"

[forum]
engine = "forumactif"
url = "https://example.forumactif.com"
username = "Holodé"  # le compte du bot
sections = [3, 7]
gm_ids = [2]
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("FORUMBRIDGE_FORUM_PASSWORD", raising=False)
    monkeypatch.delenv("FORUMBRIDGE_FORUM_PASSWORD_FILE", raising=False)
    home = Home(tmp_path)
    home.config_file.write_text(CLEAN, "utf-8")
    return home


def test_what_is_left_out_has_its_default(home):
    config = load_config(home)
    forum = config.forum
    assert (forum.username, forum.sections, forum.npc_ids) == ("Holodé", (3, 7), ())
    assert (forum.poll_seconds, forum.request_gap_seconds, forum.resend_after_seconds) == (
        15,
        1,
        120,
    )
    assert not (config.house_rules.tie_succeeds or config.public_pages or forum.allow_plain_http)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        CLEAN.replace('"fr"', '"FR"').replace('.com"', '.com/ "').encode(),
    ],
    ids=["BOM", "UTF-16", "Windows-1252", "CRLF", "CR", "decomposed", "case and slash"],
)
def test_a_file_saved_another_way_gives_the_same_settings(home, data):
    clean = load_config(home)
    home.config_file.write_bytes(data)
    assert load_config(home) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gm_ids", "gm_id", r"Unknown key: forum.gm_id. Did you mean gm_ids, under \[forum\]"),
        ("[forum]\n", "", r"Did you mean engine, under \[forum\]"),
        ("gm_ids = [2]", "", "forum.gm_ids is missing"),
        ("[3, 7]", '"3, 7"', r"forum.sections must be a list of ids, such as \[3, 7\]"),
        ("[3, 7]", "[]", "forum.sections must be"),
        ("[2]", "[true]", "forum.gm_ids must be"),
        ("[2]", "[2]\npoll_seconds = 0", "poll_seconds must be a number of seconds from 1"),
        ("[2]", "[2]\npoll_seconds = nan", "poll_seconds must be"),
        ("[2]", "[2]\ngm_ids = [4]", "twice|once for each key"),
        ("[2]", '[2]\npassword = "hunter2"', "does not belong in this file"),
        ("[2]", '[2]\n[theme]\nbody = "div["', "theme.body must be a CSS selector"),
        ('"forumactif"', '"vbulletin"', '"forumactif", "phpbb", "mybb"'),
        ("https://", "", "starts with https://"),
        ("https://", "https://bot:hunter2@", "starts with https://"),
        ('"Holodé"', "« Holodé »", "Line 7 .* straight quotes"),
    ],
)
def test_a_wrong_file_names_the_cause(home, old, new, cause):
    home.config_file.write_text(CLEAN.replace(old, new), "utf-8")
    with pytest.raises(ConfigError, match=cause) as refusal:
        load_config(home)
    assert "hunter2" not in refusal.value.text.fr + refusal.value.text.en


def test_a_change_keeps_the_comments(home):
    config = update_config(home, {"forum.sections": (9,), "house_rules.tie_succeeds": True})
    assert (config.forum.sections, config.house_rules.tie_succeeds) == ((9,), True)
    assert load_config(home) == config
    assert "# le compte du bot" in home.config_file.read_text("utf-8")


def test_a_wrong_change_writes_nothing(home):
    with pytest.raises(ConfigError):
        update_config(home, {"language": "en", "forum.gm_ids": []})
    assert home.config_file.read_text("utf-8") == CLEAN


def test_the_password_comes_from_the_variable_then_its_file_then_set_up(home, monkeypatch):
    with pytest.raises(ConfigError, match="FORUMBRIDGE_FORUM_PASSWORD"):
        home.forum_password()
    write_private(home.password_file, "from set-up")
    assert home.forum_password() == "from set-up"
    (home.path / "given").write_bytes(b"\xef\xbb\xbffrom a file \r\n")
    monkeypatch.setenv("FORUMBRIDGE_FORUM_PASSWORD_FILE", str(home.path / "given"))
    assert home.forum_password() == "from a file "
    monkeypatch.setenv("FORUMBRIDGE_FORUM_PASSWORD", "from the variable")
    assert home.forum_password() == "from the variable"
    assert Home(home.path, reads_environment=False).forum_password() == "from set-up"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_secrets_and_the_database_are_private(home):
    write_private(home.password_file, "secret")
    home.open_database().close()
    for path in (home.password_file, home.database_file):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
