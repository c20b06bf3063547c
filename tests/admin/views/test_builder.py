from urllib.parse import quote

import pytest

from forumbridge.game.cheat_sheet import cheat_sections
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from forumbridge.worker import campaign
from tests.support.desk import play
from tests.support.forum import TOPIC_ID


@pytest.fixture(autouse=True)
def no_die_is_cast(monkeypatch):
    monkeypatch.setattr(campaign, "keyed_dice", lambda _secret: lambda *_: pytest.fail("a die"))


def test_the_tag_rolls_against_the_threshold_shown(table, admin):
    tag = "[jet Kaël Dorn | Armes de Tir | difficile | +2]"
    odds = admin.get(f"/builder/odds?tags={quote(tag)}").text
    assert ("Threshold 11" in odds, "50% chance" in odds) == (True, True)
    play(table, tag)
    assert table.rolls()[0]["threshold"] == 11


def test_an_order_that_cannot_be_rolled_says_why(admin):
    assert "needs a target" in admin.get("/builder/odds?tags=[jet Kaël | Tir | dégâts 5]").text


def test_a_draft_shows_what_it_would_do_and_changes_nothing(table, admin):
    play(table, "[pnj Garde | pv 20]")
    before = table.export()
    draft = "[quote][xp Mira | 7][/quote] [jet Kaël | Tir | sur Garde | dégâts 9] [xp Kaël | 50]"
    page = admin.get("/builder/draft").submit(
        "See what it would do", source=draft, topic_id=TOPIC_ID
    )
    (result,) = page.texts("#result")
    assert "50% chance of success" in result
    assert "Mira" not in result
    assert page.value("source") == draft
    assert table.export() == before


def test_a_wrong_draft_gets_the_refusal_that_the_bot_would_post(admin):
    page = admin.get("/builder/draft").submit("See what it would do", source="[jet Kaël | Pilotge]")
    assert "would refuse" in page.text
    assert "Did you mean Pilot" in page.text


def test_the_cheat_sheet_has_every_tag_and_each_difficulty(admin):
    shown = admin.get("/builder/cheat-sheet").texts("code")
    assert len(shown) == 5 + sum(
        len(section.examples) for section in cheat_sections(DEFAULT_RULEBOOK)
    )
    assert "[roll Kaël | Ranged | very hard]" in shown
