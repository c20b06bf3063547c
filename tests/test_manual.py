"""The manual names everything that the product offers, and its links lead somewhere."""

import re
from contextlib import closing
from pathlib import Path

import click
import pytest

from forumbridge.cli import main
from forumbridge.config import KEYS, load_config
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.home import Home
from forumbridge.practice.sample import sample_rulebook
from tests.support.forum import TOPIC_ID
from tests.support.table import GamingTable

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


@pytest.mark.parametrize("name", main.commands)
def test_a_command_is_in_the_reference_with_its_options(name):
    (row,) = re.findall(rf"^\| `{name}[ `].*", REFERENCE, re.M)
    options = [each for each in main.commands[name].params if isinstance(each, click.Option)]
    assert [option.opts[0] for option in options if option.opts[0] not in row] == []


@pytest.mark.parametrize("key", KEYS)
def test_a_configuration_key_is_in_the_reference(key):
    assert f"`{key}`" in REFERENCE


def test_every_environment_variable_is_in_the_reference():
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("forumbridge/**/*.py"))
    pattern = r"FORUMBRIDGE_[A-Z_]+"
    assert set(re.findall(pattern, sources)) == set(re.findall(pattern, REFERENCE))


def test_the_sample_configuration_loads(tmp_path):
    home = Home(tmp_path)
    home.config_file.write_text(re.search(r"```toml\n(.*?)```", REFERENCE, re.S)[1], "utf-8")
    assert load_config(home).forum.sections == (3, 7)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_french_guide_can_be_played_with_the_demos_party(forum, tmp_path):
    guide = (ROOT / "docs" / "guide-du-mj.md").read_text("utf-8")
    with closing(GamingTable(forum, tmp_path, b"nom\nFigurant")) as table:
        adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
        table.import_sheets((ROOT / "forumbridge" / "practice" / "party.csv").read_bytes())
        table.poll()
        topics = {"message": TOPIC_ID, "flashback": table.new_topic()}
        posts = re.findall(r"```(message|flashback)\n(.*?)```", guide, re.S)
        for kind, post in posts:
            table.gm_posts(post, topics[kind])
        table.poll()
        (flashback,) = table.bot_replies(topics["flashback"])
        assert "Seuil 9 (rang 11, blessé −2)" in flashback and "faudrait 3 PF" in flashback
        assert (len(table.bot_replies()), table.alerts()) == (len(posts) - 1, [])
        assert (table.sheet("Mira")["xp"], table.sheet("Mira")["credits"]) == (380, 4420)
