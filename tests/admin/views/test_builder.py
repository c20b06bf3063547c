import pytest

from forumbridge.game.cheat_sheet import cheat_sections
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from forumbridge.worker import campaign
from tests.support.desk import id_of, play
from tests.support.forum import TOPIC_ID


@pytest.fixture(autouse=True)
def no_die_is_cast(monkeypatch):
    monkeypatch.setattr(campaign, "keyed_dice", lambda _secret: lambda *_: pytest.fail("a die"))


@pytest.fixture
def built(table, admin):
    typed = {"character_id": id_of(table, "Kaël Dorn"), "difficulty": "hard", "bonus": 2}
    return admin.get("/builder").submit("Work it out", **typed)


def test_the_tag_rolls_against_the_threshold_shown(table, built):
    assert built.texts(".tiles dd") == ["11", "50%"]
    assert built.texts("#tag") == ["[jet Kaël Dorn | Armes de Tir | difficile | +2]"]
    play(table, built.texts("#tag")[0])
    assert table.rolls()[0]["threshold"] == 11


def test_the_link_to_roll_it_only_fills_in_the_form(table, built):
    form = built.follow("Or roll it from this page")
    fields = ("character_id", "skill", "difficulty", "bonus", "secret", "raw", "rank")
    assert [form.value(name) for name in fields] == [built.value(name) for name in fields]
    assert table.rolls() == []


def test_an_order_that_cannot_be_rolled_says_why(built):
    page = built.submit("Work it out", damage=5)
    assert "needs a target" in page.errors["damage"]
    assert page.texts("#tag") == []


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


@pytest.mark.parametrize("name", ["Agent secret", "Garde x2", "Tom, Léa", "Garde facile"])
def test_a_name_that_a_tag_would_read_otherwise_gets_no_tag(admin, name):
    page = admin.get("/builder").submit("Work it out", character_id="", name=name, rank=9)
    assert (page.texts("#tag"), list(page.errors)) == ([], ["name"])


def test_the_link_keeps_a_roll_with_no_sheet(admin):
    page = admin.get("/builder").submit("Work it out", character_id="", name="Garde", rank=9)
    form = page.follow("Or roll it from this page")
    assert [form.value(name) for name in ("character_id", "name", "rank")] == ["", "Garde", "9"]


def test_a_whole_batch_can_be_picked(table, admin):
    table.player_posts("La scène commence.")
    table.poll()
    play(table, "[pnj Trooper x3 | pv 20 | Tir 10]")
    typed = {"character_id": id_of(table, "Trooper 2"), "whole_batch": True}
    page = admin.get("/builder").submit("Work it out", **typed)
    assert page.texts("#tag") == ["[jet Trooper | Armes de Tir]"]


def test_a_secret_tag_is_said_to_be_public(built):
    assert "Players can read this tag" in built.submit("Work it out", secret=True).text
