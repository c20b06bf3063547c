import re

import pytest

from forumbridge.rulebook.presets import NAMES, preset_text
from tests.admin.test_odd_input import ODD
from tests.admin.views.rulebook.steps import SAVED, adopt, book, save, versions
from tests.support.admin import AdminClient
from tests.support.desk import play

PILOTING = "/rulebook/change/skills.piloting"
TOML_KEYS = re.compile(r"\b(tie_succeeds|ranged_weapons|very_easy|critical_\w+|skills\.|gauges\.)")


@pytest.fixture
def french(app):
    client = AdminClient(app, "fr")
    client.log_in()
    return client


def test_the_page_is_reached_from_settings_and_tags_and_reads_like_the_book(admin, french):
    for start in ("/settings", "/builder"):
        assert admin.get(start).soup.select('main a[href="/rulebook"]')
    page = french.get("/rulebook")
    assert "Seuil : rang + difficulté + bonus + blessures + modificateur" in page.text
    assert "Si dé < seuil : Réussite" in page.text
    assert "Maximum : 30 + 5 × Force" in page.text
    assert "À 1/4 ou moins : gravement blessé (−4)" in page.text
    assert not TOML_KEYS.search(page.text)
    assert not {"Objets", "PNJ"} & set(page.texts("h2"))


def test_the_page_follows_the_house_rule_on_ties(table, admin):
    table.set("house_rules.tie_succeeds", True)
    assert "If die ≤ threshold: Success" in admin.get("/rulebook").text


@pytest.mark.parametrize("name", NAMES)
def test_a_form_sent_as_it_was_shown_changes_nothing(table, admin, name):
    adopt(table, preset_text(name))
    links = [a["href"] for a in admin.get("/rulebook").soup.select(".thing > a")]
    for link in {link.partition(".")[0]: link for link in links}.values():
        assert "nothing has changed" in admin.get(link).submit("Preview").text, link


def test_a_new_skill_is_previewed_then_rolled(table, admin):
    page = admin.get("/rulebook/add/skills").submit("Preview", name="Sabre laser", words="sabre")
    assert page.texts(".changes .thing") == ["added Sabre laser Up to 18 · Also: sabre"]
    assert page.texts(".odds li strong") == ["5%", "5%", "35%", "55%"]
    assert "Kaël" in page.texts(".odds .reply")[0]
    assert versions(table) == 1
    assert SAVED in page.submit("Save").text
    assert book(table).text.startswith(preset_text("default"))
    play(table, "[jet Kaël | sabre]")
    assert table.rolls()[0]["skill"] == "Sabre laser"


def test_a_word_is_added_to_those_of_its_thing(table, admin):
    save(admin.get("/rulebook/word"), word="conduire, Piloter", thing="skills.piloting")
    assert book(table).skills["piloting"].words == ("piloter", "conduire")


def test_renaming_keeps_the_key_and_the_other_language(table, french):
    french.get(PILOTING).submit("Voir l'aperçu", name="Conduite").submit("Enregistrer")
    assert book(table).skills["piloting"].spellings[:2] == ("Conduite", "Piloting")


def test_a_name_typed_in_another_language_than_the_replies_is_the_one_that_they_use(table, admin):
    save(admin.get(PILOTING), name="Driving")
    assert book(table).skills["piloting"].name.fr == "Driving"


def test_a_gauge_is_typed_with_names_and_says_who_gets_what(table, admin):
    page = admin.get("/rulebook/add/gauges")
    page = page.submit("Preview", name="Mana", max="4 + 2x Sagesse × Level + STR")
    assert any(line.startswith("Kaël Dorn · Mana") for line in page.texts(".affected p"))
    page.submit("Save")
    assert book(table).gauges["mana"].max.text == "4 + 2 * sag * level + for"


def test_a_game_without_hit_points_can_gain_them(table, admin):
    adopt(table, preset_text("2d6").replace("gauges.hp", "gauges.luck").replace('"PV"', '"Veine"'))
    save(admin.get("/rulebook/add/gauges"), name="Life", max="12", is_hp=True)
    assert book(table).hp.name.en == "Life"


def test_only_one_difficulty_is_the_default(table, admin):
    save(admin.get("/rulebook/add/difficulties"), name="héroïque", value="−8", default=True)
    assert book(table).default_difficulty == "heroique"
    assert book(table).difficulties["heroique"].value == -8


def test_an_attribute_an_item_and_an_npc_are_added_and_removed(table, admin):
    save(admin.get("/rulebook/add/attributes"), name="Charisme", check="test")
    save(admin.get("/rulebook/add/items"), name="Fouet", price="1 200", damage="1D6 + charisme")
    typed = {"name": "Dresseur", "hp": 20, "stats-charisme": 3, "items": ["fouet"]}
    page = save(admin.get("/rulebook/add/npcs"), **typed)
    assert "Price: 1,200 · Damage: 1d6 + Charisme" in page.text
    assert "Dresseur HP 20 · Charisme 3 · Fouet" in page.text
    lowered = admin.get("/rulebook/change/attributes.charisme").submit("Preview", max=2)
    assert lowered.errors == {"max": "Dresseur has more than that. Lower it first."}
    for path in ("npcs.dresseur", "items.fouet", "attributes.charisme"):
        admin.get(f"/rulebook/change/{path}").follow("Remove from the game").submit("Remove")
    assert book(table).text == preset_text("default")


@pytest.mark.parametrize(
    ("url", "typed", "field", "cause"),
    [
        ("add/skills", {"name": "tirs"}, "name", "stands for the skill Ranged Weapons."),
        ("change/attributes.dex", {"words": "Dex, bluff"}, "words", "the skill Deception"),
        ("add/skills", {"name": "[b]"}, "name", "cannot be typed in a tag"),
        ("add/skills", {"name": "Ruse", "words": "seuil"}, "words", "already has a meaning"),
        ("add/skills", {"name": "Ruse", "max": "0"}, "max", "from 1 to"),
        ("add/skills", {"name": "é" * 61}, "name", "1 to 60 characters"),
        ("add/skills", {"name": "\u200b"}, "name", "1 to 60 characters"),
        ("add/gauges", {"name": "Mana", "max": "Wisdon + 1"}, "max", "Did you mean Wisdom?"),
        ("add/gauges", {"name": "Mana", "max": "rank"}, "max", "not a value that can be used"),
        ("add/gauges", {"name": "Mana", "max": "1d6"}, "max", "Dice are not allowed"),
        ("add/items", {"name": "Arc", "damage": "1d6 Tir"}, "damage", "from “Ranged Weapons” on"),
        ("add/npcs", {"name": "Garde", "stats-piloting": 19}, "stats-piloting", "from 0 to 18"),
        ("change/difficulties.medium", {"default": False}, "default", "One difficulty must"),
        ("change/game", {"fight-initiative": "1d20 +"}, "fight-initiative", "stops too soon"),
        ("word", {"word": "TF", "thing": "skills.piloting"}, "word", "difficulty very easy"),
        ("word", {"word": "12", "thing": "money"}, "word", "it needs a letter"),
        ("word", {"word": "sous"}, "thing", "Choose one"),
    ],
)
def test_a_fault_stands_beside_its_field_and_names_no_key(admin, url, typed, field, cause):
    page = admin.get(f"/rulebook/{url}").submit("Preview", **typed)
    assert list(page.errors) == [field]
    assert cause in page.errors[field]
    assert not TOML_KEYS.search(page.text)
    assert all(page.value(name) == str(value) for name, value in typed.items() if value)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("attributes.for", "while these use it: HP."),
        ("attributes.dex", "while these use it: Initiative."),
        ("gauges.hp", "while these use it: First Aid."),
        ("difficulties.medium", "when a tag names no difficulty"),
        ("checks.test", "at least one roll"),
    ],
)
def test_what_the_game_needs_is_not_removed(admin, path, cause):
    page = admin.get(f"/rulebook/remove/{path}")
    assert cause in page.text
    assert not page.soup.select("[name=confirm]")


def test_a_skill_that_is_removed_and_added_again_has_its_ranks_back(table, admin):
    page = admin.get("/rulebook/remove/skills.ranged_weapons")
    assert "Kaël Dorn · no longer shown, but kept: Ranged Weapons" in page.text
    page.submit("Remove")
    assert "Armes de Tir" not in table.sheet("Kaël Dorn")["skills"]
    save(admin.get("/rulebook/add/skills"), name="armes de tir")
    assert table.sheet("Kaël Dorn")["skills"]["armes de tir"] == 11


def test_a_second_tap_saves_once(table, admin):
    adding = admin.get("/rulebook/add/skills").submit("Preview", name="Ruse")
    assert [SAVED in adding.submit("Save").text for _ in range(2)] == [True, True]
    removing = admin.get("/rulebook/remove/skills.ruse")
    assert [SAVED in removing.submit("Remove").text for _ in range(2)] == [True, True]
    assert versions(table) == 3
    assert "no longer in the rules" in admin.get(removing.url).text


def test_a_form_sent_again_after_back_adds_nothing_twice(table, admin):
    form = admin.get("/rulebook/add/skills")
    save(form, name="Ruse")
    assert "stands for the skill Ruse" in form.submit("Preview", name="Ruse").errors["name"]


def test_a_stale_form_is_shown_again_and_keeps_both_changes(table, admin):
    stale = admin.get(PILOTING).submit("Preview", max=20)
    save(admin.get("/rulebook/word"), word="conduire", thing="skills.piloting")
    page = stale.submit("Save")
    assert "Nothing was saved" in page.text
    assert "changed since you opened this page" in page.text
    assert book(table).skills["piloting"].max == 18
    page.submit("Save")
    skill = book(table).skills["piloting"]
    assert (skill.max, skill.words) == (20, ("piloter", "conduire"))


def test_the_form_of_a_thing_removed_meanwhile_offers_to_bring_it_back(table, admin):
    stale = admin.get(PILOTING)
    admin.get("/rulebook/remove/skills.piloting").submit("Remove")
    page = stale.submit("Preview", max=20)
    assert page.texts(".changes .thing") == ["added Piloting Up to 20 · Also: piloter"]


def test_what_is_typed_after_the_preview_is_not_saved_unseen(table, admin):
    page = admin.get(PILOTING).submit("Preview", max=20).submit("Save", max=3)
    assert "stays at" in page.texts(".affected")[0]
    assert versions(table) == 1


@pytest.mark.parametrize(
    ("url", "valid"),
    [("add/items", {"name": "Arc"}), ("word", {"word": "sous", "thing": "money"})],
)
def test_no_value_in_any_field_crashes_a_form(admin, url, valid):
    page = admin.get(f"/rulebook/{url}")
    names = {field["name"] for field in page.soup.select("main [name]")} - {"csrf_token", "once"}
    for value in ODD:
        for typed in (dict.fromkeys(names, value), dict.fromkeys(names, value) | valid):
            assert page.submit("Preview", **typed).status == 200, value


def test_a_power_its_gauge_and_its_cost_are_made_in_forms(table, admin):
    assert not admin.get("/rulebook/add/skills").soup.select("[name^=cost]")
    save(admin.get("/rulebook/add/gauges"), name="Mana", max="4", granted=True)
    save(admin.get("/rulebook/add/gauges"), name="Ombre", max="6", start=True)
    save(admin.get("/rulebook/add/skills"), name="Éclair", granted=True, **{"cost-mana": 3})
    rules = book(table)
    assert (rules.gauges["mana"].granted, rules.gauges["ombre"].starts_empty) == (True, True)
    assert (rules.skills["eclair"].granted, rules.skills["eclair"].cost) == (True, (("mana", 3),))
