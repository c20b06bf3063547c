"""Every example of the manual and of the cheat sheet is run."""

import re
from pathlib import Path

import pytest

from forumbridge.game.cheat_sheet import cheat_sections, difficulty_examples
from forumbridge.game.files.columns import column_of
from forumbridge.game.posts.resolving import tags_in
from forumbridge.language import Language
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.house import HouseRules
from tests.game.campaign import TOPIC

DOCS = Path(__file__).parents[3] / "docs"
TAGS, RULES, SHEETS = ((DOCS / f"{n}.md").read_text("utf-8") for n in ("tags", "rules", "sheets"))
CHEATS = [e for section in cheat_sections(DEFAULT_RULEBOOK) for e in section.examples] + [
    each.example for each in difficulty_examples(DEFAULT_RULEBOOK)
]


def table_rows(page):
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        headings, _, *rows = (
            [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()
        )
        yield from (dict(zip(headings, row, strict=True)) for row in rows)


def examples(heading):
    return [
        {**row, "text": row[heading].strip("`")}
        for row in table_rows(TAGS + "\n" + RULES)
        if heading in row
    ]


def each(heading):
    return pytest.mark.parametrize("row", examples(heading), ids=lambda row: row["text"])


@pytest.fixture
def scene(campaign):
    campaign.play("[jet Kaël | Pilotage]")
    campaign.present()
    return campaign


@each("Post")
def test_an_example_gets_the_reply_that_the_manual_shows(scene, row):
    if rule := row.get("House rule"):
        scene.house_rules = HouseRules(**{rule.strip("`"): True})
    assert row["Reply shows"] in scene.play(row["text"], int(row.get("Die") or 10))


@each("Refused")
def test_a_wrong_example_is_refused_as_the_manual_shows(scene, row):
    assert row["Reply shows"] in scene.refusal(row["text"])


@each("Not a tag")
def test_what_the_manual_says_is_no_tag_is_none(scene, row):
    assert tags_in(row["text"], scene.db, TOPIC) == ()


def test_the_first_example_gets_its_whole_reply(scene):
    found = re.search(r"```post dice=(\d+)\n(.*?)```\s+```reply\n(.*?)\n```", TAGS, re.DOTALL)
    assert scene.play(found[2], int(found[1])) == found[3]


def test_no_tag_in_the_manual_escapes_these_tests():
    run = {row["text"] for heading in ("Post", "Refused", "Not a tag") for row in examples(heading)}
    written = re.findall(r"`(\[[^`]*)`", (TAGS + RULES).replace("\\|", "|"))
    assert set(written) - run == {"[house_rules]"}


def test_the_manual_has_every_keyword_and_skill():
    keywords = [word for tag in cheat_sections(DEFAULT_RULEBOOK) for word in tag.keywords[:2]]
    assert [word for word in keywords if f"`{word}`" not in TAGS] == []
    names = [skill.name for skill in DEFAULT_RULEBOOK.skills.values()]
    assert [name for name in names if f"| {name.fr} | {name.en} |" not in RULES] == []


def test_the_file_and_the_headings_of_the_manual_are_read(campaign):
    assert campaign.load(re.search(r"```csv\n(.*?)```", SHEETS, re.DOTALL)[1]).updated
    assert campaign.character("Toubib").name == "Mira"
    cells = [row["French"] + row["English"] for row in table_rows(SHEETS) if "French" in row]
    names = re.findall("`(.*?)`", "".join(cells))
    assert None not in {column_of(name, DEFAULT_RULEBOOK) for name in names}


@pytest.mark.parametrize("example", CHEATS, ids=lambda example: example.tag.fr)
@pytest.mark.parametrize("language", Language)
def test_an_example_of_the_cheat_sheet_runs(campaign, example, language):
    campaign.language = language
    campaign.present()
    campaign.play("[jet Garde x42 | Tir | rang 5] [xp Kaël | 500] [prêt Kaël 3000 0% 9 jours]")
    campaign.play("[pnj Trooper x3 | pv 20] [initiative Mira]")
    campaign.asks("Kaël", "[jet Kaël | Tir]")
    campaign.play(example.tag.say(language))
