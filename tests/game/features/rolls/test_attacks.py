"""Areas, opposed rolls and weapons, and how each follows a correction."""

import pytest

from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.errors import GameError
from forumbridge.rulebook.loading import read_rulebook
from tests.support.armoury import ARMOURY

DODGED = "[jet Trooper 1 | Tir | sur Mira | contre Vigilance | brut 10]"  # both at rank 10


@pytest.fixture
def armed(campaign):
    campaign.adopt(ARMOURY)
    campaign.play("[pnj Trooper x2]")
    return campaign


def grenades(campaign, name="Trooper 1"):
    return campaign.sheet(name)["item:grenade"]


def test_an_area_has_one_throw_and_each_targets_armour(armed):
    armed.other_faces = [6, 5, 1]
    armed.play("[jet Kaël | Lancer | sur Trooper 1, Mira | brut 3d6]", 2)
    armed.play("[jet Kaël | Lancer | sur Trooper | brut 3d6]", 19)
    assert [armed.hp(name) for name in ("Trooper 1", "Trooper 2", "Mira")] == [10, 20, 28]
    armed.play("[corriger 1 | sur Trooper 2, Trooper 1]")
    assert [armed.hp(name) for name in ("Trooper 1", "Trooper 2", "Mira")] == [10, 10, 40]
    assert armed.export()["rolls"][0]["character"] == "Kaël Dorn"


def test_a_target_that_a_correction_adds_is_hit_at_the_time_of_the_roll(armed):
    armed.play("[jet Kaël | Lancer | sur Trooper 1, Trooper 2 | brut 5] [soins Mira | tout]", 2)
    armed.play("[corriger 1 | sur Trooper 1, Trooper 2, Mira]")
    assert (armed.export()["rolls"][0]["targets"][2], armed.hp("Mira")) == ("Mira", 40)


def test_an_area_says_nothing_of_those_already_down(armed):
    armed.play("[dégâts Trooper 1 | net 20]")
    reply = armed.play("[jet Kaël | Lancer | sur Trooper | brut 5]", 2)
    assert "Trooper 2 perd 3 PV" in reply
    assert "Trooper 1 perd" not in reply


@pytest.mark.parametrize(
    ("faces", "hp", "told"),
    [
        ((5, 15), 30, "Trooper 1 l'emporte sur Mira"),
        ((4, 5), 30, "Trooper 1 l'emporte sur Mira"),
        ((5, 5), 40, "Égalité"),
        ((6, 5), 40, "Mira l'emporte sur Trooper 1"),
        ((12, 19), 40, "Trooper 1 ne l'emporte pas"),
    ],
)
def test_an_attack_must_succeed_and_beat_the_defence(armed, faces, hp, told):
    assert told in armed.play(DODGED, *faces)
    assert armed.hp("Mira") == hp


def test_a_better_result_beats_a_larger_margin(armed):
    armed.play(DODGED.replace("]", " | très facile]"), 2, 1)
    assert armed.thresholds() == [("Trooper 1", 15), ("Mira", 10)]
    assert armed.hp("Mira") == 40


def test_amending_either_roll_settles_it_again(armed):
    armed.play(DODGED, 6, 5)
    for post, hp in (("[corriger 1 | +2]", 30), ("[corriger 2 | facile]", 40), ("[annuler 2]", 30)):
        assert "l'emporte" in armed.play(post)
        assert armed.hp("Mira") == hp
    armed.undo()
    assert armed.hp("Mira") == 40
    assert "pas de cible" in armed.refusal("[corriger 2 | sur Jax]")


def test_each_target_of_an_area_dodges_for_itself(armed):
    armed.play("[jet Trooper 1 | blaster | sur Mira, Kaël | contre Vigilance]", 5, 2, 19)
    assert (armed.hp("Mira"), armed.hp("Kaël")) == (40, 25)


def test_a_defender_who_is_down_makes_no_roll_and_keeps_its_place(armed):
    reply = armed.play("[jet Kaël | Tir | contre Vigilance de Oro] [jet Mira | Vigilance]")
    assert "Oro est hors de combat" in reply
    assert [place for _, place in armed.cast] == [0, 2]


def test_a_secret_contest_tells_no_winner(armed):
    reply = armed.play("[jet Kaël | Tir | contre Vigilance de Mira | secret]")
    assert reply == "Jet n° 1 · secret\n\nJet n° 2 · secret"


@pytest.mark.parametrize(
    "side",
    [
        "contre Vigilance de Mira",
        "vs Mira Vigilance",
        "against Mira's Vigilance",
        "contre Mira | Vigilance",
    ],
)
def test_the_other_side_may_be_named_in_several_ways(campaign, side):
    campaign.play(f"[jet Kaël | Tir | {side}]")
    assert campaign.thresholds() == [("Kaël Dorn", 11), ("Mira", 10)]


def test_a_roll_is_still_opposed_after_many_other_rulebooks_were_used(campaign):
    for number in range(12):
        campaign.play("[xp Kaël 1]")
        catalogue_of(read_rulebook(f"{ARMOURY}\n# Edition {number}"))
    campaign.play("[jet Kaël | Tir | contre Vigilance de Mira]")
    assert campaign.thresholds() == [("Kaël Dorn", 11), ("Mira", 10)]


def test_with_one_skill_contre_is_a_target(campaign):
    campaign.play("[jet Kaël | contre Mira Tir | dégâts 4]", 5)
    assert (campaign.thresholds(), campaign.hp("Mira")) == ([("Kaël Dorn", 11)], 36)


@pytest.mark.parametrize(
    ("post", "cause"),
    [
        ("[jet Kaël | Tir | contre esquive]", "Il manque celui qui s'oppose"),
        ("[jet Kaël | Tir | contre esquive de Kaël]", "son propre jet"),
        ("[jet Kaël | blaster | sur Mira]", "n'a pas « blaster »"),
        ("[jet Oro | blaster | sur Mira]", "n'a pas « blaster »"),
        ("[jet Trooper 1 | blastr | sur Mira]", "Vouliez-vous dire blaster"),
        ("[jet Kaël | Tir | difficile | -2]", "vaut déjà −2"),
        ("[jet Kaël | Tir | difficile (-3)]", "vaut −2"),
    ],
)
def test_a_wrong_attack_is_refused_with_its_cause(armed, post, cause):
    assert cause in armed.refusal(post)


def test_a_name_with_no_sheet_need_hold_nothing(armed):
    armed.play("[jet Pirate | blaster | rang 10 | sur Trooper 1]", 5)
    assert armed.hp("Trooper 1") == 12


def test_a_consumed_item_is_spent_on_a_miss_and_follows_its_roll(armed):
    assert "dépense 1 × grenade" in armed.play("[jet Trooper 1 | grenade | sur Mira]", 19)
    spending = armed.last_command()
    assert grenades(armed) == 0
    assert "récupère 1 × grenade" in armed.play("[annuler 1]")
    voiding = armed.last_command()
    with pytest.raises(GameError):
        armed.undo(spending)
    assert grenades(armed) == 1
    armed.undo(voiding)
    assert grenades(armed) == 0
    armed.play("[corriger 1 | Trooper 2]")
    assert (grenades(armed), grenades(armed, "Trooper 2")) == (1, 0)


def test_an_item_comes_back_only_once(armed):
    armed.play("[jet Trooper 1 | grenade | sur Mira]", 1)
    armed.undo()
    armed.play("[annuler 1]")
    assert (grenades(armed), armed.hp("Mira")) == (1, 40)


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [("", (0, 1)), ("[annuler 1]", (1, 1)), ("[corriger 1 | Trooper 2]", (1, 0))],
)
def test_an_effect_that_is_redone_spends_only_what_its_roll_still_uses(armed, meanwhile, left):
    armed.play("[jet Trooper 1 | grenade | sur Mira]", 1)
    armed.undo()
    undoing = armed.last_command()
    if meanwhile:
        armed.play(meanwhile)
    armed.undo(undoing)
    assert (grenades(armed), grenades(armed, "Trooper 2")) == left


def test_another_item_brings_its_own_skill_and_damage(armed):
    armed.play("[jet Trooper 1 | grenade | sur Mira]", 5)
    armed.play("[corriger 1 | blaster]")
    assert (grenades(armed), armed.hp("Mira")) == (1, 30)


@pytest.mark.parametrize("face", [2, 19])
def test_a_post_is_judged_as_if_every_roll_were_made(armed, face):
    post = "[jet Kaël | Tir | sur Trooper 1 | dégâts 20]" + "[jet Trooper 1 | grenade]" * 2
    assert "n'a pas « grenade »" in armed.refusal(post, face)


@pytest.mark.parametrize(
    ("rest", "is_told"),
    [
        ("", True),
        ("[dégâts Kaël | net 5] [dégâts Mira | 5]", True),
        ("[dégâts Kaël | brut 5]", False),
        ("[jet Trooper 1 | blaster | sur Kaël]", False),
    ],
)
def test_a_resistance_that_can_meet_no_blow_says_so(armed, rest, is_told):
    assert ("Aucun coup" in armed.play("[jet Kaël | Résistance]" + rest, 1, 19)) == is_told


def test_an_npc_of_the_rulebook_keeps_its_capital(armed):
    assert "Trooper 1 à Trooper 3" in armed.play("[pnj 3 troopers]")


def test_a_plus_joins_two_items(armed):
    armed.play("[objet Kaël | blaster + grenade]")
    assert (armed.sheet("Kaël")["item:blaster"], grenades(armed, "Kaël")) == (1, 1)
