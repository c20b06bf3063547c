"""A topic apart keeps its own gauges."""

import pytest

from tests.game.campaign import TOPIC

PAST = 8


@pytest.fixture
def campaign(campaign):
    campaign.play("[dégâts Kaël | 5] [initiative Kaël, Mira]")
    campaign.play("[sujet flashback]", topic=PAST)
    return campaign


def test_one_character_fights_in_two_times_with_the_right_thresholds(campaign):
    assert "Kaël Dorn perd 20 PV : 15/35" in campaign.play("[dégâts Kaël | 20]", topic=PAST)
    campaign.play("[initiative Kaël] [jet Kaël | Tir]", topic=PAST)
    campaign.play("[jet Kaël | Tir]")
    assert (campaign.hp("Kaël"), [x for _, x in campaign.thresholds()[-2:]]) == (30, [9, 11])
    campaign.play("[dégâts Kaël | 99]")
    assert "Seuil 9" in campaign.play("[jet Kaël | Tir]", topic=PAST)


def test_care_there_heals_nobody_here_and_the_rest_is_shared(campaign):
    campaign.play("[dégâts Kaël 9] [soins Kaël tout] [xp Kaël 10] [objet Kaël corde]", topic=PAST)
    sheet = campaign.sheet("Kaël")
    assert (sheet.hp, sheet["xp"], len(sheet.items)) == (30, 130, 1)


def test_a_correction_and_an_undo_stay_in_the_time_of_their_roll(campaign):
    campaign.play("[jet Jax | Mêlée | sur Kaël | dégâts 8]", 2, topic=PAST)
    campaign.play("[sujet présent]", topic=PAST)
    assert "23/35" in campaign.play("[corriger 3 | dégâts 12]")
    assert "27/35" in campaign.undo()
    assert campaign.hp("Kaël") == 30
    assert "35/35" in campaign.play("[annuler 3]")
    assert campaign.hp("Kaël") == 30


def test_the_gauges_are_found_again_and_follow_a_change_of_rules(campaign):
    campaign.play("[dégâts Kaël | 27] [sujet présent]", topic=PAST)
    rules = campaign.table.rulebook.text
    campaign.adopt(rules.replace("30 + 5 * for", "3 + 5 * for"))
    campaign.adopt(rules)
    assert "8/35" in campaign.play("[sujet à part] [fiche Kaël]", topic=PAST)
    assert campaign.export()["characters"][0]["side_stories"] == {str(PAST): {"hp": 8}}


def test_the_present_waits_for_the_end_of_the_fight(campaign):
    campaign.play("[initiative Jax]", topic=PAST)
    assert "fin du combat" in campaign.refusal("[sujet présent]", topic=PAST)


def test_a_wound_to_someone_fighting_elsewhere_names_the_tag_once(campaign):
    hints = ["[sujet à part]" in campaign.play("[dégâts Kaël | 1]", topic=9) for _ in range(2)]
    assert hints == [True, False]
    assert "[sujet à part]" not in campaign.play("[dégâts Kaël | 1]", topic=TOPIC)


def test_a_bare_flashback_is_prose(campaign):
    assert campaign.post("[Flashback]").is_prose


def test_care_for_a_batch_there_passes_over_the_fallen(campaign):
    campaign.play("[pnj Garde x2 | PV 9] [dégâts Garde 1 | 9] [dégâts Garde 2 | 5]", topic=PAST)
    told = campaign.play("[soins Gardes | 3]", topic=PAST)
    assert ("Garde 1 regagne" in told, "Garde 2 regagne" in told) == (False, True)
