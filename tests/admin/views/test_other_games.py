"""The game's pages follow the rulebook."""

import re
from pathlib import Path

import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.rulebook.presets import preset_text

CASES = Path(__file__).parents[2] / "cases"
MARCHES = (CASES / "marches.toml").read_text("utf-8")
BARE = (CASES / "games" / "mastery_dice.toml").read_text("utf-8")
PAGES = (
    *("/party", "/rolls", "/rolls/new", "/rolls/1", "/rolls/1/correct", "/builder", "/import"),
    *("/builder/cheat-sheet", "/sheets/new", "/sheets/1", "/sheets/1/edit", "/sheets/1/texts"),
    *("/public/", "/public/rolls", "/public/dice", "/public/sheet?name=Mira"),
)


def adopt(table, text):
    adopt_rulebook(table.campaign.game(), "MJ", text)
    table.set("admin.public_pages", True)


def test_no_page_of_a_bare_game_speaks_of_what_it_leaves_out(table, admin):
    adopt(table, BARE)
    assert "is cast" in admin.get("/rolls/new").submit("Roll the die", tags="[dé Adepte]").text
    left_out = re.compile(r"\b(HP|AC|XP|[Cc]redits|Level|Difficult|RP|Piloting|Points|Money|d20)")
    for path in PAGES:
        page = admin.get(path)
        assert (page.status, left_out.findall(" ".join(page.texts("main")))) == (200, []), path
    assert "Face 6" in admin.get("/public/dice").text
    assert len(admin.get("/rolls?skill=check:adepte").texts(".roll")) == 1
    assert admin.get("/rolls?skill=check:novice").texts(".roll") == []


def test_a_sheet_is_made_wounded_and_trained_in_the_games_own_terms(table, admin):
    adopt(table, MARCHES.replace("skills.parade", "skills.reason"))
    form = admin.get("/sheets/new")
    assert "stat_reason" in form.submit("Create the sheet", name="Ana", stat_reason="9").errors
    page = form.submit("Create the sheet", name="Ana", vigueur="2", stat_reason="1", mana="3")
    assert "Souffle 14/14 Mana 3/5" in page.text and "Parade 1" in page.text
    assert "essoufflé (−1)" in page.submit("Apply", deed="wound", amount="8").text
    assert "Give écus" in page.submit("Apply", deed="give_xp", amount="10").text
    admin.get(f"{page.path}/points").submit("Parade +1 (2 pts)")
    assert table.sheet("Ana")["skills"]["Parade"] == 2
    assert "Mana +1" in admin.get(f"{page.path}/history").text


def test_the_composer_is_given_the_odds_of_any_check(table, admin):
    adopt(table, MARCHES)
    assert "Touché 33%" in admin.get("/builder/odds?tags=[jet Kaël | Duel | sur Mira]").text
    assert "would not count" in admin.get("/builder/odds?tags=[jet Kaël | Duel | mod 2]").text


@pytest.mark.parametrize(
    ("post", "change", "shown"),
    [
        ("[jet Kaël | Tir | difficile]", {"difficulty": "easy"}, "Threshold 13 (rank 11, easy +2)"),
        ("[jet Garde | seuil 9]", {"threshold": "12"}, "Threshold 12"),
        ("[dégâts Kaël, Mira | 1d6]", {"dice": "2d6"}, "Damage 2d6 · on Kaël Dorn, Mira"),
    ],
)
def test_a_roll_is_corrected_under_its_own_rulebook(table, admin, post, change, shown):
    table.gm_posts(post)
    table.poll()
    (first_face,) = table.rolls()[0]["faces"]
    adopt(table, preset_text("pool"))
    preview = admin.get("/rolls/1/correct").submit("See the consequences", reason="oubli", **change)
    assert shown in preview.submit("Confirm").text
    assert table.rolls()[0]["faces"][0] == first_face
    assert admin.get("/sheets/1/history").status == 200


def test_a_rulebooks_words_stay_text_and_its_pictures_are_not_loaded(table, admin):
    hostile = "<img src=x onerror=alert(1)>"
    text = MARCHES.replace('1d6"\nout', '1d1 + 5"\nout').replace("die = 6", "total = 6")
    for word in ("Botte secrète", "Souffle", "Épée", "écus"):
        text = text.replace(f'"{word}"', f'"{hostile}{word}"')
    adopt(table, text)
    admin.get("/rolls/new").submit("Roll the die", tags="[jet Kaël | Duel]")
    assert hostile in admin.get("/rolls/1").text
    for path in PAGES:
        assert admin.get(path).soup.select("main img") == [], path
