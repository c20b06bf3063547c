"""Previewing and adopting a rulebook in a campaign that is under way."""

import re

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features import sheets
from forumbridge.game.features.sheets import SheetEdit
from forumbridge.game.rulebook_previews import preview_rulebook
from forumbridge.rulebook.faults import RulebookError
from forumbridge.rulebook.presets import preset_text
from storage import ledger
from tests.game.rulebooks.conftest import MARCHES

DEFAULT = preset_text("default")


def test_a_wrong_rulebook_changes_nothing(campaign):
    before, wrong = campaign.export(), DEFAULT.replace("max = 3", "max = -3")
    assert [fault.key for fault in preview_rulebook(campaign.table, wrong).faults] == ["bonus.max"]
    with pytest.raises(RulebookError):
        campaign.adopt(wrong)
    assert campaign.export() == before


def test_a_preview_gives_odds_a_sample_warnings_and_who_is_affected_and_keeps_nothing(campaign):
    text = DEFAULT.replace("30 + 5 * for", "20 + 5 * for").replace("max = 18", "max = 15")
    before = campaign.export()
    preview = preview_rulebook(campaign.table, text.replace('"piloter"', '"Doc"'))
    assert campaign.export() == before and campaign.cast == []
    (check,) = preview.checks
    assert [n for _, n in check.outcomes] == [5, 5, 25, 65] and check.success_percent == 30
    assert (check.situation.fr, check.estimated) == ("Acrobatie 7, moyenne", False)
    assert "Seuil 7 (rang 7)\nDé 7 : Échec" in preview.sample.plain()
    assert [warning.key for warning in preview.warnings] == ["skills.piloting.words"]
    changes = {each.character.name: [text.fr for text in each.changes] for each in preview.affected}
    assert changes["Mira"][0] == "PV 40/40 → 30/30"
    assert changes["Jax"][:2] == [
        "PV 8/35 → 8/25",
        "Armes de Mêlée reste à 18, au-dessus du maximum de 15",
    ]


def test_a_roll_keeps_its_rulebook_for_its_export_and_its_correction(campaign):
    campaign.play("[jet Kaël | Tir | difficile | sur Mira | dégâts 12]", 10)
    before = campaign.export()["rolls"]
    campaign.adopt(MARCHES)
    assert campaign.export()["rolls"] == before and campaign.hp("Mira") == 10
    reply = campaign.play("[corriger 1 | très facile]")
    assert "Seuil 16 (rang 11, très facile +5)\nDé 10 : Réussite" in reply
    campaign.adopt(DEFAULT.replace("value = 5", "value = 1"))
    assert campaign.export()["rolls"][0]["threshold"] == 16


def test_a_gauge_starts_full_follows_its_maximum_and_wakes_nobody(campaign):
    mana = '[gauges.mana]\nname = "Mana"\nmax = "3 + for"\n'
    campaign.adopt(DEFAULT.replace("30 + 5", "40 + 5") + mana)
    assert [campaign.hp(name) for name in ("Mira", "Jax", "Oro")] == [50, 18, 0]
    assert [campaign.sheet(name)["mana"] for name in ("Mira", "Oro")] == [5, 3]
    entries = [e for e in ledger.all_entries(campaign.db) if e.character_id == campaign.id("Jax")]
    assert sum(entry.change.applied for entry in entries if entry.change.field == "hp") == 18
    with pytest.raises(GameError, match="change of rulebook"):
        campaign.undo()


def test_a_removed_value_comes_back_with_its_key(marches):
    marches.load("nom,mana\nAna,2")
    marches.adopt(preset_text("faces"))
    marches.load("nom\nCid")
    marches.adopt(MARCHES)
    assert [marches.sheet("Ana")[key] for key in ("epee", "mana")] == [3, 2]
    assert (marches.sheet("Cid")["mana"], marches.hp("Cid")) == (5, 10)


def test_an_undo_reaches_through_a_change_of_rulebook(campaign):
    campaign.play("[dégâts Mira 15]")
    wound = campaign.last_command()
    campaign.adopt(DEFAULT.replace("30 + 5", "40 + 5"))
    campaign.undo(wound)
    assert campaign.hp("Mira") == 50


def test_a_sheet_that_a_new_rulebook_clashes_with_can_still_be_played_and_edited(campaign):
    campaign.adopt(DEFAULT.replace("max = 18", "max = 15") + '[skills.jax]\nname = "Jax"\n')
    assert "Jax · Armes de Mêlée\nSeuil 14 (rang 18" in campaign.play("[jet Jax | Mêlée]")
    jax = campaign.character("Jax")
    edit = SheetEdit(grade="Sergent", stats={"melee_weapons": 18})
    assert campaign.on_page(sheets.edit_sheet, jax.id, jax.version, edit).grade == "Sergent"


@pytest.mark.parametrize(
    "other",
    [DEFAULT.replace("30 + 5", "3 + 5"), DEFAULT.replace("30 + 5", "300 + 5"), preset_text("d20")],
    ids=["lower", "higher", "a preset"],
)
def test_a_maximum_that_goes_and_comes_back_heals_nobody(campaign, other):
    campaign.play("[dégâts Kaël | 27]")
    campaign.adopt(other)
    campaign.adopt(DEFAULT)
    for force in (4, 0, 1):
        campaign.load(f"nom,for\nKaël Dorn,{force}")
    assert (campaign.hp("Kaël"), campaign.hp("Mira")) == (8, 40)


def without(rules, table):
    return re.sub(rf"(?ms)^\[{re.escape(table)}\].*?(?=^\[|\Z)", "", rules)


def test_a_key_that_goes_from_a_skill_to_a_gauge_and_back_keeps_the_ranks(campaign):
    campaign.load("nom,Résistance\nMira,6")
    gauge = '[gauges.resistance]\nname = "Résistance"\nmax = 20\n'
    as_a_gauge = without(DEFAULT, "skills.resistance") + gauge
    campaign.adopt(as_a_gauge)
    campaign.play("[résistance Mira -9]")
    campaign.adopt(DEFAULT)
    assert [campaign.sheet(name)["resistance"] for name in ("Mira", "Jax")] == [6, 0]
    campaign.adopt(as_a_gauge)
    assert campaign.sheet("Mira")["resistance"] == 11


def test_removing_an_item_names_its_holders_and_keeps_its_name(campaign):
    campaign.adopt(DEFAULT + '[items.vest]\nname = "gilet"\narmour = 2\n')
    campaign.play("[objet Mira | gilet]")
    (affected,) = preview_rulebook(campaign.table, DEFAULT).affected
    assert affected.character.name == "Mira"
    campaign.adopt(DEFAULT)
    assert "Inventaire : gilet" in campaign.play("[fiche Mira]")


def test_removing_fights_ends_the_one_under_way(campaign):
    campaign.play("[initiative Kaël] [état Kaël | étourdi | mod -2]")
    (warning,) = preview_rulebook(campaign.table, without(DEFAULT, "fight")).warnings
    assert "fight" in warning.text.en
    campaign.adopt(without(DEFAULT, "fight"))
    assert "Seuil 11" in campaign.play("[jet Kaël | Tir]")


@pytest.mark.parametrize(
    ("name", "cause"), [("Prime", "tag"), ("État", "tag"), ("Force", "the attribute Strength")]
)
def test_a_gauge_cannot_take_a_name_that_has_a_meaning(campaign, name, cause):
    with pytest.raises(RulebookError, match=cause):
        campaign.adopt(DEFAULT + f'[gauges.other]\nname = "{name}"\nmax = 5\n')
