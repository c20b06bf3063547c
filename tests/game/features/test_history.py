import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features.history import history_line, undo_offer
from forumbridge.game.posts.resolving import roll_on_the_page
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.sheet import WANTED
from storage import ledger
from tests.game.campaign import TOPIC

ATTACK = "[jet Kaël | Tir | sur Mira | dégâts 12]"


def test_care_for_a_wound_that_never_was_takes_nothing_when_voided(campaign):
    campaign.load("nom,Premiers secours\nMira,10")
    campaign.play("[jet Jax | Mêlée | sur Kaël | dégâts 20] [jet Mira | Secours | sur Kaël]", 9, 2)
    assert "Rien ne change pour Kaël Dorn : 35/35" in campaign.play("[corriger 1 | TD]")
    campaign.play("[annuler 2]")
    assert campaign.hp("Kaël") == 35


def test_a_guard_whom_the_second_blow_would_have_felled_stays_out(campaign):
    campaign.play("[pnj Garde | pv 20] [jet Kaël Tir sur Garde dégâts 15] [dégâts Garde 25]", 2)
    assert "Rien ne change pour Garde : hors de combat" in campaign.play("[annuler 1]")
    assert campaign.hp("Garde") == 0


def test_first_aid_corrected_to_a_success_meets_the_patient_as_he_then_was(campaign):
    campaign.play("[jet Mira | Secours | sur Oro] [soins Oro | 5]", 8)
    assert "Rien ne change pour Oro : 5/30" in campaign.play("[corriger 1 | facile]")
    assert campaign.hp("Oro") == 5


@pytest.mark.parametrize("amendment", ["[annuler 1]", "[corriger 1 | TD]"])
def test_undoing_an_amendment_brings_back_both_the_roll_and_its_effect(campaign, amendment):
    def state():
        (roll,) = campaign.export()["rolls"]
        return roll["void"], roll["outcome"], campaign.hp("Mira")

    campaign.play(ATTACK, 9)
    campaign.play(amendment)
    amended = state()
    assert amended[2] == 40
    assert "Jet n° 1 rétabli" in campaign.undo()
    assert state() == (False, "success", 28)
    assert campaign.undo().startswith("Rétablissement : Jet n° 1")
    assert state() == amended


def test_a_correction_is_not_undone_from_under_a_later_one(campaign):
    campaign.play(ATTACK, 2)
    campaign.play("[corriger 1 | dégâts 5]")
    first = campaign.last_command()
    campaign.play("[corriger 1 | dégâts 7]")
    before = campaign.export()
    with pytest.raises(GameError, match="has changed since"):
        campaign.undo(first)
    assert campaign.export() == before
    campaign.undo()
    campaign.undo(first)
    assert campaign.hp("Mira") == 28


def test_an_effect_undone_by_hand_comes_back_with_a_correction_and_goes_with_its_undo(campaign):
    campaign.play(ATTACK, 2)
    campaign.undo()
    campaign.play("[corriger 1 | sur Kaël]")
    assert (campaign.hp("Mira"), campaign.hp("Kaël")) == (40, 23)
    campaign.undo()
    assert (campaign.hp("Mira"), campaign.hp("Kaël")) == (40, 35)
    campaign.undo()
    assert (campaign.hp("Mira"), campaign.hp("Kaël")) == (40, 23)


def test_a_hit_on_an_npc_since_replaced_says_that_it_is_gone(campaign):
    campaign.play("[pnj Loup | pv 20] [jet Kaël | Tir | sur Loup | dégâts 5]", 2)
    campaign.play("[pnj Loup | pv 20]")
    reply = campaign.play("[corriger 1 | dégâts 15]")
    assert reply.endswith("Loup, n'est plus en scène : rien ne change pour ceux qui y sont.")
    assert "perd" not in reply
    assert campaign.hp("Loup") == 20


def test_a_roll_may_be_corrected_to_hit_someone_who_came_later(campaign):
    campaign.play(ATTACK, 2)
    campaign.play("[pnj Loup | pv 20]")
    assert "Loup perd 12 PV : blessé" in campaign.play("[corriger 1 | sur Loup]")


def test_a_roll_is_not_given_to_someone_who_was_out_when_the_post_began(campaign):
    campaign.play("[jet Kaël | Tir]", 2)
    assert "Oro est hors de combat" in campaign.refusal("[corriger 1 | Oro]")
    campaign.refusal("[soins Oro | 5] [corriger 1 | Oro]")
    campaign.play("[jet Kaël | Tir | sur Mira | dégâts 99] [corriger 1 | Mira]", 2)
    campaign.play("[pnj Loup | pv 9] [corriger 1 | Loup]")


def test_the_closing_state_is_that_of_the_npc_in_play(campaign):
    reply = campaign.play("[pnj Loup | pv 20] [dégâts Loup | 20] [pnj Loup | pv 20]")
    assert reply.endswith("État\nLoup : indemne")


def test_no_amendment_publishes_the_hit_points_of_an_npc(campaign):
    campaign.play("[pnj Loup | pv 23] [jet Kaël | Tir | sur Loup | dégâts 50] [dégâts Loup 60]", 2)
    blow = campaign.last_command()
    replies = [campaign.play("[annuler 1]"), campaign.undo(blow), campaign.undo()]
    assert "Loup perd des PV : hors de combat" in replies[-1]
    assert "23" not in "".join(replies)


def test_a_blow_on_a_batch_reaches_a_member_who_turns_out_to_have_been_standing(campaign):
    campaign.play("[pnj Loup x2 | pv 20] [jet Kaël | Tir | sur Loup 1 | dégâts 20]", 2)
    assert "Loup 1" not in campaign.play("[dégâts Loup | 5]")
    campaign.play("[annuler 1]")
    assert campaign.hp("Loup 1") == 15


def test_a_line_whose_undo_is_undone_stands_and_can_be_undone_again(campaign):
    def history():
        items = ledger.history(campaign.db, campaign.id("Mira")).items[:-1]
        return [
            (history_line(item, DEFAULT_RULEBOOK).title.en, item.undone) for item in reversed(items)
        ]

    campaign.play('[crédits Mira | +5 | "prime"]')
    line = campaign.last_command()
    assert undo_offer(campaign.db, line).title.en == "Undo: Credits “prime”"
    campaign.undo()
    redo = undo_offer(campaign.db, campaign.last_command())
    assert (redo.title.en, redo.played.topic_id) == ("Redo: Credits “prime”", TOPIC)
    campaign.undo()
    assert history() == [("Credits", False), ("Undo: Credits", True), ("Redo: Credits", False)]
    assert "Crédits −5" in campaign.undo(line)
    assert [undone for _, undone in history()] == [True, False, True, False]


def test_a_resistance_rolled_from_the_page_announces_no_armour(campaign):
    assert "CA doublée" in campaign.play("[jet Mira | Résistance]", 1)
    (rolled,) = campaign.on_page(roll_on_the_page, "[jet Mira | Résistance]")
    assert campaign.told(rolled).endswith("Réussite critique")


@pytest.mark.parametrize("tag", ["[ca Mira {}]", "[prime sur Mira {}]"])
def test_a_value_that_was_set_again_is_not_undone_from_under_it(campaign, tag):
    campaign.play(tag.format(1))
    first = campaign.last_command()
    campaign.play(tag.format(3))
    with pytest.raises(GameError, match="changed since"):
        campaign.undo(first)
    campaign.undo()
    campaign.undo(first)
    assert (campaign.sheet("Mira").ac, campaign.sheet("Mira")[WANTED]) == (0, 0)
