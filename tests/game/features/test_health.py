from rules.house import HouseRules
from tests.game.campaign import Campaign

HEROES = """nom,for,ca,Tir,Mêlée,Secours,Résistance
Kaël,1,2,12,0,0,0
Mira,0,0,8,0,9,0
Jax,2,3,0,14,0,11
"""


def test_three_players_fight_five_troopers_for_three_rounds(db):
    fight = Campaign(db, HEROES)

    def hit_points():
        names = ["Kaël", "Mira", "Jax", *(f"Trooper {n}" for n in range(1, 6))]
        return [fight.hp(name) for name in names]

    first = fight.play(
        """[pnj Trooper x5 | pv 20 | ca 2 | Tir 10]
        [jet Kaël | Tir | sur Trooper 1 | brut 12 | +1]
        [jet Mira | Tir | sur Trooper 2 | net 8]
        [jet Jax | Résistance]
        [jet Trooper 1, Trooper 2, Trooper 3 | Tir | sur Jax | brut 10]
        [jet Trooper 4, Trooper 5 | Tir | sur Kaël | net 9]""",
        *(12, 8, 10, 8, 9, 2, 1, 5),
    )
    assert hit_points() == [17, 30, 29, 10, 20, 20, 20, 20]
    assert "Seuil 8 (rang 10, blessé −2)\nDé 8 : Échec" in first
    assert "Jax perd 4 PV (brut 10, CA 6 avec Résistance) : 36/40" in first
    assert "Jax perd 7 PV (brut 10, CA 3) : 29/40" in first
    assert "Dé 1 : Réussite critique\nKaël perd 9 PV : 26/35" in first
    assert first.endswith(
        "État\nTrooper 1 : blessé (−2)\nJax : 29/40 PV\nKaël : 17/35 PV, blessé (−2)"
    )

    second = fight.play(
        """[jet Mira | Secours | sur Kaël]
        [jet Kaël | Tir | sur Trooper 1 | net 15]
        [jet Jax | Mêlée | TF | +3 | sur Trooper 2 | dégâts 30]
        [jet Trooper | Tir | sur Mira | net 12]""",
        *(8, 11, 20, 2, 3, 4, 19, 5),
    )
    assert hit_points() == [35, 0, 29, 0, 20, 20, 20, 20]
    assert "Seuil 22 (rang 14, très facile +5, RP +3)\nDé 20 : Échec critique" in second
    assert "Trooper 1 perd 15 PV : hors de combat" in second
    assert "Mira perd 12 PV : 6/30 · gravement blessé (−4)" in second
    assert "Mira perd 6 PV : 0/30 · inconscient" in second

    third = fight.play(
        """[jet Mira | Tir | sur Trooper 2 | net 8]
        [jet Kaël | Secours | sur Mira]
        [dégâts Trooper | brut 22]
        [jet Trooper | Tir | sur Jax | net 9]
        [soins Mira | 10]""",
        *(2, 1),
    )
    assert hit_points() == [35, 10, 29, 0, 0, 0, 0, 0]
    assert "Mira est hors de combat" in third
    assert "les premiers secours ne suffisent pas" in third
    assert "Trooper : plus personne n'est debout" in third
    assert [roll["number"] for roll in fight.export()["rolls"]] == list(range(1, 17))
    assert "/20" not in first + second + third


def test_a_skipped_roll_keeps_the_place_of_its_die(campaign):
    campaign.play("[pnj T x3 | pv 5] [dégâts T 2 | 5]")
    resolution = campaign.post("[jet Oro, T, Mira | Tir]", post_id=55, first_die=2)
    assert campaign.cast == [("55", 3), ("55", 5), ("55", 6)]
    assert resolution.dice_used == 5


def test_resistance_ends_with_its_post_but_reaches_tags_added_to_it(campaign):
    campaign.load("nom,ca,Résistance\nMira,3,10")
    campaign.play("[jet Mira | Résistance] [dégâts Mira | net 1]", 2, post_id=1)
    assert "perd 7 PV" in campaign.play("[dégâts Mira | brut 10]", post_id=2)
    assert "perd 4 PV" in campaign.play("[dégâts Mira | brut 10]", post_id=1, first_die=1)


def test_first_aid_revives_only_by_house_rule(campaign):
    campaign.play("[jet Mira | Secours | sur Oro]", 2)
    assert campaign.hp("Oro") == 0
    campaign.house_rules = HouseRules(first_aid_revives=True)
    campaign.play("[jet Mira | Secours | sur Oro]", 2)
    assert campaign.hp("Oro") == 14


def test_npcs_belong_to_their_topic_and_are_replaced_when_declared_again(campaign):
    campaign.play("[pnj Trooper x3 | pv 20 | Tir 10] [dégâts Trooper 15]")
    campaign.refusal("[jet Trooper 1 | Tir]", topic=99)
    campaign.play(
        "[pnj trooper x2 | pv 9 | Tir 4] [pnj Trooper 2 | pv 9 | Tir 6] [jet Trooper Tir]"
    )
    assert campaign.thresholds() == [("trooper 1", 4), ("Trooper 2", 6)]
    campaign.refusal("[jet Trooper 3 | Tir]")


def test_the_hit_points_of_an_npc_with_a_sheet_are_not_told_either(campaign):
    campaign.load("nom,type,pv\nVador,PNJ,23")
    reply = campaign.play("[dégâts Vador | 99] [soins Vador | tout] [fiche Vador]")
    assert "23" not in reply
    assert "30" not in reply


def test_damage_meets_armour_unless_it_is_net_or_the_rulebook_says_otherwise(campaign):
    campaign.play("[ca Mira 5] [dégâts Mira | 12] [dégâts Mira | net 1] [pv Mira -1]")
    campaign.play("[jet Mira | Résistance | TF] [jet Kaël | Tir | sur Mira | dégâts 4d6]", 2, 2)
    assert campaign.hp("Mira") == 40 - 7 - 1 - 1 - 2
    campaign.adopt(campaign.table.rulebook.text.replace("always_counts = true", ""))
    assert "perd 12 PV" in campaign.play("[dégâts Mira | 12]")


def test_undoing_an_armour_redoes_the_blows_that_met_it(campaign):
    campaign.play("[ca Mira 10]")
    armour = campaign.last_command()
    campaign.play("[dégâts Mira | brut 12]")
    campaign.undo(armour)
    assert campaign.hp("Mira") == 28


def test_a_hit_on_someone_who_is_out_says_so(campaign):
    campaign.play("[pnj Trooper | pv 5] [dégâts Trooper | 9]")
    told = campaign.play("[jet Kaël | Tir | sur Trooper | dégâts 11]", 2)
    assert "déjà hors de combat" in told and "perd" not in told


def test_no_reply_names_an_unseen_npc_or_gives_its_purse(campaign):
    campaign.load("nom,type,crédits\nMalgus,pnj,4321")
    assert "Malgus" not in campaign.refusal("[fiche Kaël, Malgis]")
    assert "321" not in campaign.refusal("[crédits Malgus | -9999]")
    assert "32" not in campaign.play("[crédits Malgus | +1]")
