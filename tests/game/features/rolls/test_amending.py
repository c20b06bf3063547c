from dataclasses import replace

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features.rolls import amending
from forumbridge.game.features.rolls.orders import order_of
from forumbridge.game.posts.resolving import roll_on_the_page
from rules.rulebook import Outcome
from storage import roll_log, rolls
from storage.roll_log import HiddenRoll, RollFilter
from tests.game.campaign import TOPIC, with_the_party
from tests.support.armoury import ARMOURY

ATTACK = "[jet Kaël | Tir | sur Mira | dégâts 12]"


def test_a_correction_keeps_the_die_and_its_effects_follow(campaign):
    campaign.play(ATTACK, 12)
    for correction, hp in [("facile", 28), ("dégâts 5", 35), ("TD", 40), ("TF", 35)]:
        campaign.play(f"[corriger 1 | {correction}]")
        assert campaign.hp("Mira") == hp
    (roll,) = campaign.export()["rolls"]
    assert (roll["die"], roll["threshold"], roll["outcome"]) == (12, 16, "success")
    assert len(campaign.cast) == 1


def test_a_blow_moves_to_the_corrected_target(campaign):
    campaign.play(ATTACK, 2)
    campaign.play("[corriger n°1 | sur T'Raï]")
    assert (campaign.hp("Mira"), campaign.hp("T'Raï")) == (40, 3)


def test_a_correction_keeps_the_rank_and_wounds_of_the_day(campaign):
    campaign.play("[jet Kaël | Tir] [dégâts Kaël | 30] [progression Kaël | Tir]")
    campaign.play("[corriger 1 | +1]")
    assert campaign.thresholds() == [("Kaël Dorn", 12)]
    campaign.play("[corriger 1 | Jax | Mêlée]")
    assert campaign.thresholds() == [("Jax", 15)]
    campaign.play("[corriger 1 | Wampa | rang 3]")
    assert campaign.thresholds() == [("Wampa", 4)]


def test_a_correction_that_leaves_the_effect_alone_does_not_strike_again(campaign):
    campaign.play(ATTACK + "[soins Mira | tout]", 2)
    campaign.play("[corriger 1 | +1]")
    assert campaign.hp("Mira") == 40


def test_a_knock_out_is_corrected_by_what_it_really_took(campaign):
    campaign.play("[jet Kaël | Tir | sur Jax | dégâts 12] [soins Jax | 10]", 2)
    campaign.play("[corriger 1 | dégâts 20]")
    assert campaign.hp("Jax") == 10
    campaign.play("[corriger 1 | dégâts 5]")
    assert campaign.hp("Jax") == 13
    campaign.play("[annuler 1]")
    assert campaign.hp("Jax") == 18


@pytest.mark.parametrize("blow", ["[dégâts Mira | brut 10]", "[jet Kaël Tir sur Mira brut 10]"])
def test_a_raw_blow_follows_the_resistance_roll_before_it(campaign, blow):
    campaign.load("nom,ca,Résistance\nMira,3,10")
    campaign.play("[jet Mira | Résistance]" + blow, 11, 2)
    for tag, hp in [("[corriger 1 | facile]", 36), ("[annuler 1]", 33)]:
        campaign.play(tag)
        assert campaign.hp("Mira") == hp


def test_a_void_roll_stays_in_the_log_and_takes_its_effect_back_once(campaign):
    campaign.play("[dégâts Mira | 20]" + ATTACK, 2)
    effect = campaign.last_command()
    assert "Motif : doublon" in campaign.play('[annuler 1 | "doublon"]')
    assert "déjà annulé" in campaign.refusal("[annuler 1]")
    campaign.refusal("[corriger 1 | facile]")
    with pytest.raises(GameError, match="already undone"):
        campaign.undo(effect)
    assert campaign.hp("Mira") == 20
    assert campaign.export()["rolls"][0]["void"] is True


def test_an_effect_undone_by_hand_is_not_taken_back_again(campaign):
    campaign.play("[dégâts Mira | 20]" + ATTACK, 2)
    effect = campaign.last_command()
    campaign.play("[corriger 1 | dégâts 5]")
    campaign.undo(effect)
    assert campaign.hp("Mira") == 20
    campaign.play("[annuler 1]")
    assert campaign.hp("Mira") == 20


def test_a_post_cannot_correct_its_own_rolls(campaign):
    campaign.refusal("[jet Kaël | Tir] [corriger 1 | facile]")


def test_all_that_players_see_of_a_secret_roll_is_the_same_whatever_its_die():
    def seen(die):
        campaign = with_the_party()
        campaign.load("nom,ca,Résistance\nMira,3,10")
        replies = [
            campaign.play('[jet Mira | Résistance | secret | "piège"] [dégâts Mira brut 9]', die),
            campaign.play('[corriger 1 | facile | "raté"]'),
            campaign.play("[corriger 1 | facile]"),
            campaign.refusal("[corriger 1 | rang 3]"),
            campaign.play("[annuler 1]"),
        ]
        pages = [roll_log.public_page(campaign.db, RollFilter(outcome=o)) for o in (None, *Outcome)]
        return replies, [page.rolls for page in pages], roll_log.face_counts(campaign.db, 20)

    replies, pages, faces = seen(1)
    assert seen(20) == (replies, pages, faces)
    assert replies[0].startswith("Jet n° 1 · secret\n\n")
    assert replies[1] == "Jet n° 1 corrigé · secret"
    assert "Mira" not in replies[3]
    assert pages == [(HiddenRoll(1),), (), (), (), ()]
    assert not any(faces.values())


def test_a_revealed_roll_is_shown_and_counted_once(campaign):
    campaign.play("[jet Mira | Vigilance | secret]", 4, post_id=31)
    revealed = campaign.on_page(amending.reveal, 1, "")
    assert (revealed.roll.origin.topic_id, revealed.roll.origin.post_id) == (TOPIC, 31)
    assert "Dé 4 : Réussite" in campaign.told(revealed)
    campaign.play("[corriger 1 | facile]")
    assert {f: n for f, n in roll_log.face_counts(campaign.db, 20).items() if n} == {4: 1}
    with pytest.raises(GameError, match="already"):
        campaign.on_page(amending.reveal, 1, "")


def test_the_page_rolls_under_a_stored_nonce(campaign):
    rolled = [
        campaign.on_page(roll_on_the_page, "[jet Kaël | Pilotage | secret]")[0] for _ in range(2)
    ]
    assert campaign.told(rolled[1]) == "Jet n° 2 · secret"
    assert [(roll.key, roll.place) for roll in rolls.all_rolls(campaign.db)] == campaign.cast
    assert len(set(campaign.cast)) == 2
    with pytest.raises(GameError, match="unconscious"):
        campaign.on_page(roll_on_the_page, "[jet Oro | Pilotage]")


def test_the_page_needs_a_reason_and_a_fresh_form_to_correct(campaign):
    campaign.play(ATTACK, 12)
    order = replace(order_of(rolls.get(campaign.db, 1).present.terms), difficulty="easy")
    for reason, versions_seen, field in [(" ", 1, "reason"), ("oubli", 2, "version")]:
        with pytest.raises(GameError) as refused:
            campaign.on_page(amending.check_unchanged, 1, versions_seen)
            amending.required_reason(reason)
        assert refused.value.field == field
    corrected = campaign.on_page(amending.correct, 1, order, "oubli")
    assert "Mira perd 12 PV" in campaign.told(corrected)
    campaign.on_page(amending.void, 1, "erreur")
    assert campaign.hp("Mira") == 40


def test_a_correction_neither_rolls_other_dice_nor_lends_a_defence_to_another(campaign):
    campaign.play("[dé 1d20] [jet Kaël | Tir | sur Mira | contre Vigilance | dégâts 5]")
    assert "nouveau jet" in campaign.refusal("[corriger 1 | 1d19]")
    assert "annulez" in campaign.refusal("[corriger 2 | sur Jax]")


def test_a_secret_roll_spends_nothing_that_players_could_see(campaign):
    campaign.adopt(ARMOURY)
    campaign.play("[objet Kaël | grenade]")
    assert "inventaire" in campaign.refusal("[jet Kaël | grenade | secret]")
