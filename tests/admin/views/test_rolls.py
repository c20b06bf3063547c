import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from tests.support.armoury import ARMOURY
from tests.support.desk import id_of, play
from tests.support.forum import TOPIC_ID

# Kaël's rank is 11, so a 10 hits, and misses once it is hard.
SHOT = "[jet Kaël | Tir | sur Mira | dégâts 12]"


def numbers(page):
    return [int(title.split()[-1]) for title in page.texts(".roll .facts > :first-child")]


def preview(admin, **typed):
    return admin.get("/rolls/1/correct").submit("See the consequences", **typed)


@pytest.fixture
def shot(table):
    table.gm_posts("La scène.")
    table.poll()
    play(table, SHOT, die=10)


def test_the_log_is_filtered_and_paged(table, admin):
    play(table, "[jet Kaël | Survie] [jet Mira | Pilotage]" * 30, die=1)
    play(table, "[jet Mira | Pilotage]" * 30, die=20)
    page = admin.get("/rolls").submit("Show", character_id=id_of(table, "Mira"), skill="piloting")
    assert numbers(page) + numbers(page.follow("Older")) == [*range(90, 60, -1), *range(60, 0, -2)]
    assert numbers(page.submit("Show", outcome="critical_success", up_to=5)) == [4, 2]
    assert numbers(page.submit("Show", topic_id=99)) == []


@pytest.mark.parametrize("query", ["skill=x", "up_to=x", "character_id=" + "9" * 30])
def test_a_bad_filter_says_so(admin, query):
    assert list(admin.get(f"/rolls?{query}").errors) == [query.partition("=")[0]]


def test_a_correction_shows_its_consequences_then_applies_once(table, admin, shot):
    before = table.export()
    page = preview(admin, difficulty="hard", reason="She had cover")
    assert page.texts(".preview .outcome") == ["Failure"]
    assert page.texts(".consequences li")[0].startswith("Mira HP +12")
    assert table.export() == before
    for _click in range(2):
        page.submit("Confirm")
    (roll,) = table.rolls()
    assert (roll["die"], roll["outcome"], len(roll["versions"])) == (10, "failure", 2)
    assert table.sheet("Mira")["hp"] == table.sheet("Mira")["max_hp"]
    table.poll()
    (notice,) = table.bot_replies()
    assert "corrigé" in notice
    assert "She had cover" in notice


def test_a_correction_needs_a_reason(admin, shot):
    page = preview(admin, difficulty="hard")
    assert list(page.errors) == ["reason"]
    assert page.value("difficulty") == "hard"
    assert "Confirm" not in page.texts("button")


def test_a_correction_changed_after_its_preview_is_previewed_again(table, admin, shot):
    page = preview(admin, difficulty="hard", reason="cover").submit("Confirm", difficulty="easy")
    assert table.rolls()[0]["versions"] == []
    assert page.texts(".preview .outcome") == ["Success"]


def test_a_roll_corrected_since_the_preview_is_not_overwritten(table, admin, shot):
    page = preview(admin, difficulty="hard", reason="cover")
    play(table, "[corriger 1 | +3]")
    before = table.export()
    page = page.submit("Confirm")
    assert "changed in the meantime" in page.text
    assert table.export() == before
    assert page.follow("Start again from the roll as it now stands").value("bonus") == "3"


@pytest.mark.parametrize(
    "scene",
    [
        "[jet Garde | Tir | rang 9 | mod -1]",
        "[pnj Garde | pv 20 | Tir 9] [jet Garde | Tir | sur Kaël | brut 7]",
        "[pnj Garde | pv 20] [jet Garde | Tir | rang 9]",
        "[jet Kaël | Tir | secret | +2]",
    ],
)
def test_a_correction_changes_only_what_the_gm_changed(table, admin, scene):
    play(table, scene, die=2)
    (before,) = table.rolls()
    preview(admin, note="at dusk", reason="detail").submit("Confirm")
    assert table.rolls()[0] | {"versions": []} == before | {"note": "at dusk"}


def test_voiding_takes_the_wound_back_and_tells_the_topic(table, admin, shot):
    page = admin.get("/rolls/1/void").submit("See the consequences", reason="twice")
    assert page.texts(".consequences li")[0].startswith("Mira HP +12")
    assert "Correct" not in page.submit("Confirm").texts("a")
    assert table.rolls()[0]["void"]
    table.poll()
    assert "annulé" in table.bot_replies()[0]


def test_a_roll_from_the_page_is_made_once_and_posted_in_the_topic(table, admin, shot):
    form = admin.get(f"/rolls/new?topic_id={TOPIC_ID}")
    for _click in range(2):
        page = form.submit("Roll the die", tags="[jet Kaël | Tir]")
    assert admin.get(page.url).texts(".die") == [f"Die {table.rolls()[-1]['die']}"]
    assert len(table.rolls()) == 2
    table.poll()
    (reply,) = table.bot_replies()
    assert "Kaël Dorn" in reply


def test_a_secret_roll_reaches_the_topic_only_once_revealed(table, admin, shot):
    form = admin.get(f"/rolls/new?topic_id={TOPIC_ID}")
    page = form.submit("Roll the die", tags="[jet Espion | Tir | rang 9 | secret]")
    assert "Espion" in page.text
    table.poll()
    page.follow("Reveal").submit("Reveal")
    table.poll()
    assert ["Espion" in reply for reply in table.bot_replies()] == [False, True]


@pytest.mark.parametrize(
    ("topic", "tags", "cause"),
    [
        (0, "[jet Garde | Tir]", "Nobody is called"),
        (0, "[jet Kaël | Tir | dégâts 4]", "needs a target"),
        (0, "[jet Kaël | Tir] [xp Kaël 50]", "takes “roll” or “dice” tags"),
        (0, "", "takes “roll” or “dice” tags"),
        (99, "[jet Kaël | Tir]", "does not watch"),
    ],
)
def test_a_bad_order_casts_no_die(table, admin, topic, tags, cause):
    page = admin.get(f"/rolls/new?topic_id={topic}").submit("Roll the die", tags=tags)
    assert (cause in page.text, page.value("tags"), table.rolls()) == (True, tags, [])


def test_a_roll_from_the_page_counts_the_states_that_its_odds_showed(table, admin, shot):
    play(table, "[état Kaël | étourdi | mod -2]")
    tags, where = "[jet Kaël | Tir]", f"topic_id={TOPIC_ID}"
    assert "Threshold 9" in admin.get(f"/builder/odds?{where}&tags={tags}").text
    admin.get(f"/rolls/new?{where}").submit("Roll the die", tags=tags)
    assert table.rolls()[-1]["threshold"] == 9


def test_a_deleted_topic_is_not_offered_for_a_roll(table, admin):
    table.gm_posts("Le décor.")
    table.poll()
    assert "La cantina" in admin.get("/rolls/new").text
    table.board.delete_topic(TOPIC_ID)
    for _ in range(3):
        table.poll(minutes=3)
    assert "La cantina" not in admin.get("/rolls/new").text


def correct(admin, number, **typed):
    form = admin.get(f"/rolls/{number}/correct")
    return form.submit("See the consequences", reason="slip", **typed).submit("Confirm")


def test_the_form_shows_all_the_targets_of_an_area_and_hurts_nobody_twice(table, admin):
    play(table, "[jet Jax | Mêlée | sur Kaël, Mira | dégâts 4]", die=2)
    form, mira = admin.get("/rolls/1/correct"), id_of(table, "Mira")
    assert form.value("more_target_ids") == str(mira)
    correct(admin, 1, target_id=mira)
    assert [table.sheet(name)["hp"] for name in ("Kaël Dorn", "Mira")] == [35, 36]


def test_a_weapons_corrected_damage_still_meets_armour(table, admin):
    adopt_rulebook(table.campaign.game(), "MJ", ARMOURY.replace("always_counts = true", ""))
    play(table, "[ca Mira 3] [objet Kaël blaster] [jet Kaël | blaster | sur Mira]", die=2)
    correct(admin, 1, damage="12")
    assert table.sheet("Mira")["hp"] == 31


def test_both_logs_say_by_which_roll_an_attack_was_beaten(table, admin):
    table.set("admin.public_pages", True)
    play(table, "[jet Kaël | Lancer | sur Mira | contre Vigilance | dégâts 12]", die=2)
    for log in ("/rolls", "/public/rolls"):
        attack = admin.get(log).texts(".roll")[-1]
        assert "beaten by roll no. 2" in attack.lower() and "Damage 12" not in attack
