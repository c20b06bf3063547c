"""Items are in the ledger like all else, and a sheet's other values change by their names."""

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features.history import history_line
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.published import party_message
from forumbridge.rulebook.presets import preset_text
from storage import ledger
from tests.game.campaign import Campaign
from tests.support.speed import new_campaign

SHOP = (
    preset_text("default")
    + """
[items]
blaster = { name = "blaster", price = 300, skill = "ranged_weapons", damage = "2d6" }
grenade = { name = "grenade", price = 50, skill = "throwing", damage = 9, consumed = true }
vest = { name = { fr = "gilet pare-balles", en = "flak vest" }, words = ["gilet"], armour = 2 }
plate = { name = "plastron", armour = 3 }
medpac = { name = "medpac", heals = "2d4 + sag", consumed = true }
bacta = { name = "bacta", heals = 10, consumed = true }
"""
)


@pytest.fixture
def shop(campaign):
    campaign.adopt(SHOP)
    return campaign


def held(campaign, name="Kaël Dorn"):
    return next(each["items"] for each in campaign.export()["characters"] if each["name"] == name)


@pytest.mark.parametrize(
    ("tags", "items", "credits"),
    [
        ("[objet Kaël corde] [objet Kaël et Mira 2 Cordes]", {"corde": 3}, 500),
        ("[objet Kaël | grenade x3] [objet Kaël | -grenade]", {"grenade": 2}, 500),
        ("[objet Kaël | une lettre de Jax]", {"lettre de Jax": 1}, 500),
        ('[objet Kaël | corde 10 m | "trouvée"]', {"corde 10 m": 1}, 500),
        ("[objet Kaël | blaster lourd]", {"blaster lourd": 1}, 500),
        ("[item Kaël | the flak vest]", {"gilet pare-balles": 1}, 500),
        ("[objet Mira, Dorn | 2 | cordes]", {"cordes": 2}, 500),
        ("[objet Mira et Dorn corde]", {"corde": 1}, 500),
        ("[objet Kaël | +1 | carte | « butin de Karsa »]", {"carte": 1}, 500),
        ("[objet Kaël | corde, 2 cartes, clé x3]", {"corde": 1, "cartes": 2, "clé": 3}, 500),
        ("[achat Kaël | blaster et 2 grenades]", {"blaster": 1, "grenade": 2}, 100),
        ("[objet Kaël | bijou] [vente Kaël | bijou | prix 1,5k]", {}, 2000),
        ("[achat Kaël deux rations pour 30 crédits]", {"rations": 2}, 470),
        ("[buy Kaël | 2 grenades | price 30]", {"grenade": 2}, 440),
        ("[objet Kaël 3 grenades] [transfert Kaël 2 grenades à Mira]", {"grenade": 1}, 500),
        ("[objet Kaël 3 cartes] [transfert Kaël | vers Mira | 2 | carte]", {"cartes": 1}, 500),
        ("[transfert Kaël | vers Mira | 5 crédits]", {}, 495),
        ("[transfert Kaël | vers Mira | 5 | rançon]", {}, 495),
    ],
)
def test_the_ways_to_type_an_item(shop, tags, items, credits):
    shop.play(tags)
    assert (held(shop), shop.sheet("Kaël")["credits"]) == (items, credits)


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ("[objet Kaël | grenade] [objet Kaël | -grenad]", "[objet Kaël | -grenade]"),
        ("[objet Kaël | grenade] [objet Kaël | -2 | grenade]", "n'a que 1 × grenade"),
        ("[objet Kaël | 0 | grenade]", "Quantité"),
        ("[achat Kaël | -1 | grenade]", "Quantité"),
        ("[achat Jax | blaster]", "Jax en a 50, et il en faut 300"),
        ("[achat Kaël | comlink]", "Il manque le prix"),
        ("[objet Kaël | blaster] [vente Kaël | blaster]", "Il manque le prix"),
        ("[vente Kaël | blaster | prix 1]", "n'a pas « blaster »"),
        ("[transfert Kaël | vers Mira | 2 sabres]", "n'a pas « sabres »"),
        ("[objet Kaël | " + "a" * 61 + "]", "trop long"),
        ("[utiliser Mira | medpac]", "n'a pas « medpac »"),
        ("[objet Mira | medpac] [utiliser Mira | medpac] [utiliser Mira | medpac]", "n'a pas"),
        ("[utiliser Miraa | medpac | sur Jax]", "Vouliez-vous dire Mira"),
        ("[objet Kaël | grenade] [utiliser Kaël | grenade | sur Jax]", "« jet »"),
        ("[objet Kaël | 2 | corde, carte]", "chaque quantité devant son objet"),
        ("[achat Kaël | corde, carte | prix 5]", "un seul objet"),
        ("[pv Kaël | 3]", "[pv Kaël | = 3] ou [pv Kaël | +3] ou [pv Kaël | -3]"),
        ("[ca Kaël -1]", "CA"),
    ],
)
def test_a_wrong_tag_names_its_cause(shop, tags, cause):
    assert cause in shop.refusal(tags)


def test_a_purchase_is_one_line_of_history_and_is_undone_whole(shop):
    shop.play("[achat Kaël | 2 grenades]")
    bought = shop.last_command()
    line = history_line(ledger.history(shop.db, shop.id("Kaël")).items[0], shop.table.rulebook)
    assert (line.title.fr, [c.fr for c in line.changes]) == (
        "Achat",
        ["Grenade +2", "Crédits −100"],
    )
    shop.play("[transfert Kaël | vers Mira | grenade]")
    with pytest.raises(GameError, match="Grenade"):
        shop.undo(bought)
    shop.undo()
    shop.undo(bought)
    assert (held(shop), held(shop, "Mira"), shop.sheet("Kaël")["credits"]) == ({}, {}, 500)


@pytest.mark.parametrize(("item", "hp"), [("bacta", 10), ("medpac", 4)])
def test_an_item_heals_its_holder_at_0_and_is_undone_whole(shop, item, hp):
    shop.load("nom,sag\nOro,0")
    shop.play(f"[objet Oro | {item}] [utiliser Oro | {item}]")
    assert (shop.hp("Oro"), held(shop, "Oro")) == (hp, {})
    shop.undo()
    assert (shop.hp("Oro"), held(shop, "Oro")) == (0, {item: 1})


def test_a_name_with_no_sheet_need_not_hold_what_it_uses(shop):
    shop.play("[utiliser Infirmière | bacta | sur Jax]")
    assert shop.hp("Jax") == 18


def test_an_npc_is_given_an_item_in_the_post_that_declares_it(campaign):
    assert "carte" in campaign.play("[pnj Garde x2 | pv 5] [objet le garde 1 | carte]")


def test_only_the_best_armour_held_adds_to_the_sheets(shop):
    shop.play("[ca Kaël 1] [objet Kaël | 2 gilets] [objet Kaël | plastron]")
    assert "(brut 10, CA 4)" in shop.play("[dégâts Kaël | brut 10]")
    assert "(brut 10, CA 4)" in shop.play("[jet Mira | Vigilance | sur Kaël | brut 10]", 2)
    assert "CA\u00a04 (dont 3 d'équipement)" in party_message(shop.table).plain()
    assert "gilet pare-balles ×2, plastron" in party_message(shop.table).plain()


def test_a_plain_item_becomes_the_rulebooks_and_outlives_it(campaign):
    campaign.play("[objet Kaël | Gilet]")
    campaign.adopt(SHOP)
    campaign.play("[objet Kaël | gilet pare-balles] [objet Kaël | blaster]")
    assert (held(campaign), campaign.sheet("Kaël").ac) == (
        {"gilet pare-balles": 2, "blaster": 1},
        2,
    )
    campaign.adopt(preset_text("default"))
    assert (held(campaign), campaign.sheet("Kaël").ac) == (
        {"gilet pare-balles": 2, "blaster": 1},
        0,
    )


def test_a_sheet_holds_200_kinds_of_item(campaign):
    campaign.load("nom;objets\nKaël Dorn;" + ",".join(f"carte n{n}" for n in range(200)))
    assert "200 sortes" in campaign.refusal("[objet Kaël | corde]")
    campaign.play("[objet Kaël | carte n7]")
    with pytest.raises(GameError, match="200"):
        campaign.load("nom;objets\nMira;" + ",".join(f"carte n{n}" for n in range(201)))


def test_items_go_out_to_a_spreadsheet_and_come_back(shop):
    shop.load('nom,Inventaire\nKaël Dorn,"2 grenades; Gilet, corde (3), 10 m de câble x1, corde"')
    expected = {"grenade": 2, "gilet pare-balles": 1, "corde": 4, "10 m de câble": 1}
    other = Campaign(new_campaign(), party=sheets_csv(shop.db))
    assert held(shop) == held(other) == expected
    assert not shop.load(sheets_csv(shop.db)).updated
    shop.load("nom,objets,xp\nKaël Dorn,,1")
    assert held(shop) == expected
    shop.load("nom,objets\nKaël Dorn,-")
    assert held(shop) == {}


def test_a_gauge_that_was_set_stays_so_when_an_earlier_wound_is_undone(campaign):
    campaign.play("[pv Kaël -5]")
    wound = campaign.last_command()
    campaign.play("[pv Kaël = 12] [pv Mira = 999]")
    campaign.undo(wound)
    assert (campaign.hp("Kaël"), campaign.hp("Mira")) == (12, 40)


def test_setting_an_npcs_hit_points_does_not_tell_them(campaign):
    reply = campaign.play("[pnj Wampa | pv 77] [pv Wampa = 31]")
    assert campaign.hp("Wampa") == 31
    assert not {"77", "31", "46"} & set(reply.split())
