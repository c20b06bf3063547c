import pytest

from forumbridge.rulebook.faces import face_counts
from forumbridge.rulebook.presets import preset_text
from tests.admin.views.rulebook.steps import adopt, book, faces, save, versions
from tests.admin.views.rulebook.test_whole import STRANGERS
from tests.support.desk import play

NEW = "/rulebook/add/checks"
PICTURE = "https://pictures.invalid/hit.png"
MISS, HIT = {"name": "Raté", "count": 3}, {"name": "Touché"}


def pictures_allowed(page):
    return "https:" in page.response.content_security_policy.img_src


def test_a_die_is_made_from_its_faces_after_its_odds_are_shown(table, admin):
    hit = HIT | {"text": "En plein cœur", "picture": PICTURE, "damage": "1d6 + Force"}
    page = admin.get(NEW).submit("Preview", name="Duel", who=True, **faces(MISS, hit))
    assert page.texts("#preview > .odds li") == ["Raté 75%", "Touché 25%"]
    assert page.soup.select(f'.odds img[src="{PICTURE}"]')
    assert pictures_allowed(page)
    page = page.submit("Save")
    assert not pictures_allowed(page)
    assert "1 face: Touché · damage 1d6 + Strength (HP) · “En plein cœur”" in page.text
    assert page.texts(".thing code") == ["[roll Kaël | Duel | on Mira]"]
    play(table, page.texts(".thing code")[0])
    duel = book(table).checks["duel"]
    assert (face_counts(duel), duel.owner_may_roll) == ([3, 1], True)
    assert (duel.outcomes[1].picture, duel.outcomes[1].damage.text) == (PICTURE, "1d6 + for")


def test_adding_and_removing_faces_keeps_what_was_typed_and_saves_nothing(table, admin):
    page = admin.get(NEW).submit("Add a face", name="Duel", **faces(MISS, HIT, {"name": "Paré"}))
    page = page.submit("Remove this face", within="#face1", **{"face3-name": "Botte"})
    assert (page.errors, versions(table)) == ({}, 1)
    save(page)
    assert [row.name.fr for row in book(table).checks["duel"].outcomes] == ["Raté", "Paré", "Botte"]


def test_the_faces_that_stay_keep_both_their_languages(table, admin):
    adopt(table, preset_text("faces"))
    before = book(table).checks["action"].outcomes
    page = admin.get("/rulebook/change/checks.action").submit("Remove this face", within="#face1")
    save(page, **{"face3-count": 4})
    action = book(table).checks["action"]
    assert face_counts(action) == [1, 2, 4]
    kept = [(row.name, row.text, row.result) for row in (before[0], *before[2:])]
    assert [(row.name, row.text, row.result) for row in action.outcomes] == kept


def test_a_die_whose_best_face_is_its_highest_stays_so(table, admin):
    adopt(table, STRANGERS.replace("die = 1", "die = 2"))
    save(admin.get("/rulebook/change/checks.duel"), **{"face0-count": 2, "face1-count": 4})
    duel = book(table).checks["duel"]
    assert (duel.dice.text, duel.outcomes[0].when.text) == ("1d6", "die >= 5")


def test_a_dies_preview_loads_no_picture_of_another_die(table, admin):
    adopt(table, STRANGERS)
    page = admin.get(NEW).submit("Preview", name="Sort", **faces(MISS, HIT | {"picture": PICTURE}))
    assert {picture["src"] for picture in page.soup.select("main img")} == {PICTURE}


def test_damage_takes_the_gauge_that_is_chosen(table, admin):
    adopt(table, preset_text("pool"))
    save(admin.get(NEW), name="Peur", **faces(MISS, HIT | {"damage": 2, "gauge": "will"}))
    assert [row.gauge for row in book(table).checks["peur"].outcomes] == ["hp", "will"]


@pytest.mark.parametrize(
    ("face", "field", "cause"),
    [
        ({"name": "", "text": "Aïe"}, "name", "Give this face a name."),
        ({"count": 0}, "count", "between 1 and 1000"),
        ({"count": 999}, "count", "1000 faces at most"),
        ({"text": "x" * 501}, "text", "1 to 500 characters"),
        ({"damage": "beaucoup"}, "damage", "not a value"),
        ({"picture": "http://pictures.invalid/a.png"}, "picture", "a picture's address"),
        ({"picture": "javascript:alert(1)"}, "picture", "a picture's address"),
        ({"picture": f'{PICTURE}"[/img]'}, "picture", "a picture's address"),
    ],
)
def test_a_fault_stands_beside_its_face_even_after_a_blank_one(admin, face, field, cause):
    page = admin.get(NEW).submit("Preview", name="Duel", **faces(MISS, {}, HIT | face))
    assert list(page.errors) == [f"face2-{field}"]
    assert cause in page.errors[f"face2-{field}"]
    assert not pictures_allowed(page)


def test_one_face_is_no_die(admin):
    assert "at least two" in admin.get(NEW).submit("Preview", name="Duel", **faces(MISS)).text


def test_the_roll_that_the_skills_use_is_not_removed_for_a_die(admin):
    save(admin.get(NEW), name="Duel", **faces(MISS, HIT))
    assert "while these use it: Acrobatics" in admin.get("/rulebook/remove/checks.test").text


def test_an_outcome_is_added_to_the_main_roll_and_then_played(table, admin):
    page = admin.get("/rulebook/change/checks.test").submit("Add an outcome")
    page = page.submit("Preview", **{"face4-name": "De justesse", "face4-when": "die = threshold"})
    assert "De justesse 5%" in page.texts("#preview > .odds li")
    page.submit("Save")
    *_, added, last = book(table).checks["test"].outcomes
    assert (added.name.fr, added.when.text, last.when) == ("De justesse", "die = threshold", None)
    play(table, "[jet Kaël | Tir]")
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(
    ("when", "cause"), [("", "only one"), ("chance > 3", "chance"), ("die", "compares two values")]
)
def test_an_outcome_whose_condition_is_wrong_changes_nothing(table, admin, when, cause):
    page = admin.get("/rulebook/change/checks.test").submit("Preview", **{"face0-when": when})
    assert cause in page.text
    assert versions(table) == 1
