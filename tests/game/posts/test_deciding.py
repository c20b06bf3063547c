"""Accepting, declining and undoing from the topic."""

from storage import requests
from tests.game.campaign import TOPIC


def waiting(campaign):
    return [each.tag for each in requests.awaited(campaign.db, 99)]


def test_a_request_is_played_with_the_gms_ruling_and_its_words(campaign):
    campaign.asks("Kaël", "[jet Kaël | Tir | très facile]")
    campaign.asks("Kaël", "[jet Kaël | Survie]", topic=9)
    campaign.asks("Mira", "[jet Vigilance]")
    assert "jet Kaël | Tir | facile | +2" in campaign.play("[accepter Kaël | facile | +2]")
    assert (campaign.thresholds(), len(waiting(campaign))) == ([("Kaël Dorn", 15)], 2)
    assert "Aucune demande" in campaign.refusal("[accepter Kaël]")
    campaign.play("[accepter tous]")
    assert waiting(campaign) == ["[jet Kaël | Survie]"]


def test_a_declined_request_is_told_with_its_reason(campaign):
    campaign.asks("Kaël", "[achat corde | prix 5]")
    assert "« trop cher »" in campaign.play('[refuser Kaël | "trop cher"]')
    assert (waiting(campaign), campaign.sheet("Kaël")["credits"]) == ([], 500)


def test_an_edited_request_is_asked_about(campaign):
    campaign.asks("Kaël", "[xp Kaël | 900]", is_edited=True)
    offer = campaign.refusal("[accepter Kaël]").rpartition(" : ")[2]
    assert "900 XP" in campaign.play(offer)


def test_a_request_still_waits_if_its_post_is_refused_or_its_character_is_down(campaign):
    campaign.asks("Jax", "[jet Jax | Mêlée]")
    campaign.refusal("[accepter Jax] [jet Kaël | Pilotaje]")
    assert "hors de combat" in campaign.play("[dégâts Jax | 99] [accepter Jax]")
    assert waiting(campaign) == ["[jet Jax | Mêlée]"]


def test_an_undo_takes_the_latest_such_tag_of_the_topic_for_everyone(campaign):
    campaign.play("[xp Kaël | 1] [xp Kaël, Mira | 10] [xp Mira | 20]")
    campaign.play("[xp Kaël | 40]", topic=TOPIC + 1)
    campaign.play("[annuler xp Kaël]")
    assert [campaign.sheet(name)["xp"] for name in ("Kaël", "Mira")] == [161, 20]
    campaign.play("[annuler xp Kaël]")
    assert "rien de tel" in campaign.refusal("[xp Kaël | 5] [annuler xp Kaël]")


def test_a_purchase_and_the_last_roll_are_undone_by_name(campaign):
    campaign.play("[achat Kaël | corde | prix 5] [jet Kaël | Tir | sur Mira | dégâts 4]", 2)
    campaign.play("[annuler achat Kaël] [annuler le dernier jet]")
    kael = campaign.sheet("Kaël")
    assert (kael["credits"], kael.items, campaign.hp("Mira")) == (500, {}, 40)
