"""Rewards, a mission's end, and prices on heads."""

from datetime import timedelta

import pytest

from forumbridge.game.features.rewards import has_ended
from forumbridge.game.published import party_message
from tests.game.campaign import TOPIC
from tests.support.armoury import OWN_GAME


def purse(campaign, *names):
    return [campaign.sheet(name)["credits"] for name in names]


def test_a_reward_gives_each_all_of_it_as_one_line_of_history(campaign):
    before, last = campaign.export()["characters"], campaign.last_command()
    told = campaign.play("[récompense Kaël, Mira | 300 xp | 500 crédits | corde]")
    assert "Mira passe au niveau 3" in told
    assert (purse(campaign, "Kaël", "Mira"), campaign.last_command()) == ([1000, 1500], last + 1)
    assert len(campaign.sheet("Mira").items) == 1
    campaign.undo()
    assert campaign.export()["characters"] == before


def test_the_end_closes_the_fight_rewards_everyone_and_sums_up(campaign):
    campaign.play("[pnj Loup | pv 9] [initiative Kaël, Loup]")
    campaign.play("[jet Kaël | Tir] [jet Mira | Tir | secret] [dégâts Mira | 6]", 1, 20)
    told = campaign.play("[fin de mission | 300 xp | 2000 crédits]")
    assert "Kaël Dorn : 2 jets, 1 réussite critique, +300 XP, +2 000 crédits" in told
    assert "Mira : −6 PV, +300 XP" in told and "Fin du combat" in told and "Jax" not in told
    assert has_ended(campaign.db, TOPIC)
    campaign.play("[jet Kaël | Tir]")
    assert not has_ended(campaign.db, TOPIC)


def test_the_end_is_undone_whole(campaign):
    campaign.play("[initiative Kaël]")
    campaign.play("[fin du sujet | 50 crédits]")
    assert "Tour 1" in campaign.play("[annuler fin du sujet]")
    assert (purse(campaign, "Kaël"), has_ended(campaign.db, TOPIC)) == ([500], False)


@pytest.mark.parametrize(
    "tag", ['[prime sur Jax | 3001 | "Hutts"]', "[avis de recherche Jax 3001]"]
)
def test_a_price_on_a_head_is_listed_then_shared_between_its_captors(campaign, tag):
    campaign.play(tag)
    assert "Avis de recherche\nJax" in party_message(campaign.table).plain()
    campaign.play("[capture Jax | par Kaël, Mira]", topic=9)
    assert purse(campaign, "Kaël", "Mira", "Jax") == [2001, 2500, 50]
    assert "Avis de recherche" not in party_message(campaign.table).plain()
    assert "Jax" in campaign.refusal("[capture Jax | par Kaël]")
    campaign.undo()
    assert "3 001" in campaign.play("[fiche Jax]")


def test_an_npc_wanted_in_one_topic_is_caught_in_another(campaign):
    campaign.play("[pnj Greedo | pv 9] [prime sur Greedo 800]")
    campaign.play("[capture Greedo | par Oro]", topic=9)
    assert purse(campaign, "Oro") == [800]


def test_a_bounty_with_no_head_stays_a_gain(campaign):
    assert "Jax reçoit 3 000 crédits" in campaign.play("[prime Jax 3000]")


def test_the_shop_lists_what_has_a_price(campaign):
    assert campaign.post("[boutique]").is_prose
    campaign.adopt(OWN_GAME)
    assert campaign.play("[boutique]") == "Boutique\nmedpac : 50 crédits"


def test_an_overdue_loan_shows_wherever_its_debtor_does(campaign):
    campaign.play("[prêt Jax | 100 | 10% | 7 jours]")
    assert "retard" not in campaign.play("[fiche Jax]")
    campaign.now += timedelta(days=8)
    shown = [campaign.play(tag) for tag in ("[fiche Jax]", "[prêt Jax | 5 | 0% | 1 jour]")]
    assert all("retard" in each for each in (*shown, party_message(campaign.table).plain()))
