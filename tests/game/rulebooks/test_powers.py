"""Gauges and skills that only some characters have, and rolls that cost."""

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.tags.authors import Author, Role
from forumbridge.rulebook.faults import RulebookError
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from tests.support.armoury import THE_FORCE

RULES = DEFAULT_RULEBOOK.text + THE_FORCE
LIFT = "[jet Mira | Télékinésie]"


@pytest.fixture
def campaign(campaign):
    campaign.adopt(RULES)
    campaign.load("nom,PF,Télékinésie,joueur\nMira,7,11,\nKaël Dorn,,,4")
    return campaign


def test_only_those_who_were_given_a_power_show_it_or_use_it(campaign):
    assert ["PF" in campaign.play(f"[fiche {name}]") for name in ("Mira", "Kaël")] == [True, False]
    assert "Seul le MJ" in campaign.refusal("[jet Kaël | Télékinésie]")
    player = Author(4, "Kaël", Role.PLAYER)
    assert "Seul le MJ" in campaign.refusal("[progression Kaël | Télékinésie]", author=player)
    campaign.play("[progression Kaël | Télékinésie] [pf Kaël = 3]")
    campaign.play("[progression Kaël | Télékinésie]", author=player)
    assert "Kaël Dorn dépense 3 PF : 0/4" in campaign.play("[jet Kaël | Télékinésie]")


def test_a_miss_pays_a_void_gives_back_and_an_empty_gauge_makes_no_roll(campaign):
    assert "il lui faudrait 3 PF" in campaign.play(LIFT * 3, 19, 2)
    assert (campaign.sheet("Mira")["pf"], len(campaign.thresholds())) == (1, 2)
    campaign.play("[annuler 1]")
    assert campaign.sheet("Mira")["pf"] == 4
    campaign.play("[corriger 2 | Vigilance]")
    assert campaign.sheet("Mira")["pf"] == 7


def test_a_side_story_has_its_own_points(campaign):
    assert "7/10" in campaign.play("[sujet à part]" + LIFT, topic=9)
    assert campaign.sheet("Mira")["pf"] == 7


def test_a_gauge_that_starts_empty_does_not_rise_with_its_maximum(campaign):
    campaign.play("[côté obscur Mira +2]")
    campaign.load("nom,for\nMira,9")
    assert [campaign.sheet(name)["dark"] for name in ("Mira", "Jax")] == [2, 0]


def test_a_cost_on_a_gauge_that_the_game_lacks_is_refused(campaign):
    with pytest.raises(RulebookError, match="mana"):
        campaign.adopt(RULES.replace("{ pf = 3 }", "{ mana = 3 }"))


def test_an_attribute_may_go_below_zero_as_far_as_its_minimum(campaign):
    campaign.adopt(RULES.replace("[attributes.dex]", "[attributes.dex]\nmin = -3"))
    campaign.load("nom,dex\nOro,-3")
    assert "Dextérité −3" in campaign.play("[fiche Oro]")
    with pytest.raises(GameError, match="−3"):
        campaign.load("nom,dex\nOro,-4")
