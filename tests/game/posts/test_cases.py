import json

import pytest
from bs4 import BeautifulSoup

from forumbridge.game.posts.resolving import tags_in
from tests.game.campaign import CASES, TOPIC

POSTS = json.loads((CASES / "posts.json").read_text("utf-8"))


def cases(key):
    found = [case for case in POSTS if key in case]
    return pytest.mark.parametrize("case", found, ids=[case["why"] for case in found])


def text_of(case):
    soup = BeautifulSoup(case["html"].replace("<br>", "\n"), "html.parser")
    for element in soup.select("blockquote, code"):
        element.extract()
    return soup.get_text()


@cases("rolls")
def test_a_post_makes_exactly_its_rolls(campaign, case):
    campaign.play(text_of(case))
    rolls = campaign.export()["rolls"]
    assert [[r["character"], r["skill"], r["threshold"]] for r in rolls] == case["rolls"]


@cases("sheets")
def test_a_post_changes_the_sheets(campaign, case):
    campaign.play(text_of(case))
    sheets = {sheet["name"]: sheet for sheet in campaign.export()["characters"]}
    for name, expected in case["sheets"].items():
        for key, value in expected.items():
            found = sheets[name][key]
            assert value.items() <= found.items() if key == "skills" else found == value


@cases("skipped")
def test_a_skipped_roll_is_told_and_not_made(campaign, case):
    assert case["skipped"] in campaign.play(text_of(case))
    assert campaign.export()["rolls"] == []


@cases("refused")
def test_a_wrong_post_is_told_why_and_changes_nothing(campaign, case):
    assert case["refused"] in campaign.refusal(text_of(case))


@cases("ignored")
def test_other_brackets_are_no_tags(campaign, case):
    assert tags_in(text_of(case), campaign.db, TOPIC) == ()
