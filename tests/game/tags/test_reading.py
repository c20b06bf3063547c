import pytest

from forumbridge.game.posts.finding import fingerprint
from forumbridge.game.posts.resolving import player_tags, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Language
from tests.game.campaign import TOPIC

TROOPERS = "[pnj Trooper x2 | pv 20 | Tir 10]"


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("[ Jets: KAEL DORN ; tir ; bonus 2 ]", [("Kaël Dorn", 13)]),
        ("[jet Kaël tir 2]", [("Kaël Dorn", 13)]),
        ("[jet Kaël,Tir,+2 RP,mod–3]", [("Kaël Dorn", 10)]),
        ("[jet d'Athlétisme pour Kaël et Mira très-facile]", [("Kaël Dorn", 5), ("Mira", 5)]),
        ("[roll Piloting for Kaël very easy]", [("Kaël Dorn", 13)]),
        ("[jet Ka\u200bël\n|\tTir]", [("Kaël Dorn", 11)]),
        ("[jet T`Raï | Discrétion | 'dans l'ombre']", [("T'Raï", 10)]),
        ("[jet Kaël Tir +2 dégâts 12 sur Trooper 2]", [("Kaël Dorn", 13)]),
        ("[jet Trooper2 | Tir]", [("Trooper 2", 10)]),
        ("[jet Trooper 2 2 Tir]", [("Trooper 2", 12)]),
        ("[jet Trooper 1 | Vigilance | rang 7]", [("Trooper 1", 7)]),
        ("[jet Garde de nuit ×2 Tir rang 9]", [("Garde de nuit 1", 9), ("Garde de nuit 2", 9)]),
        ("[jet rang 9, Tir, Garde 3, Wampa]", [("Garde 3", 9), ("Wampa", 9)]),
        ("[jet Trooper lourd | Tir | rang 12]", [("Trooper lourd", 12)]),
        ('[jet Kaël | Tir | "rang 3"]', [("Kaël Dorn", 11)]),
    ],
)
def test_a_roll_is_read_however_it_is_typed(campaign, tag, expected):
    campaign.play(TROOPERS + tag)
    assert campaign.thresholds() == expected


@pytest.mark.parametrize("note", ["[b]gras[/b] | x", "{name} @everyone", 'il dit "non"'])
def test_a_note_is_kept_as_typed(campaign, note):
    assert f"« {note} »" in campaign.play(f"[jet Kaël | Tir | « {note} »]")


@pytest.mark.parametrize("amount", ["1000", "1 000", "1.000", "1,000", "1\u00a0000 crédits"])
def test_a_thousand_is_one_amount(campaign, amount):
    assert "Solde : 1 500" in campaign.play(f"[crédits Kaël, +{amount}]")


@pytest.mark.parametrize(
    ("tag", "cause", "example"),
    [
        ("[jet Miro | Vigilence]", "dire Mira", "[jet Mira | Vigilance]"),
        ("[jet Kaël | Tir | sur Miro]", "dire Mira", "[jet Kaël | Tir | sur Mira]"),
        ("[jet Kaël | Tir | Mira]", "pas sa place", ""),
        ("[jet Kaël | Tir | rang 4]", "sans fiche", "[jet Kaël | Tir]"),
        ("[jet Kaël | Tir | dégâts 4]", "cible", "[jet Kaël | Tir]"),
        ("[jet Kaël | Tir | +4]", "+3", "[jet Kaël | Tir | mod +4]"),
        ("[jet Garde, dificile, Tir, rang 9]", "dire difficile", "[jet Garde, difficile, Tir,"),
        ("[jet Garde | Tir | rang 9 | pluie]", "pas compris", ""),
        ("[jet Trooper 3 | Tir]", "« Trooper 3 »", ""),
        ("[jet Trooper 1, 2 | Tir]", "« Trooper 1, 2 »", ""),
        ("[dégâts Trooper 7 | 12]", "« Trooper 7 »", ""),
        ("[jet Mira, Doc | Tir]", "deux fois", ""),
        ("[jet Mira x2 | Tir]", "a une fiche", "[jet Mira | Tir]"),
        ("[fich Kaël]", "dire fiche", "[fiche Kaël]"),
        ("[prêt Jax | 100]", "taux", ""),
        ("[progression Kaël | Tir | 2]", "avec un +", "[progression Kaël | Tir | +2]"),
        ("[progression Jax | Mêlée]", "maximum est 18", ""),
        ("[transfert Mira | vers Jax | -5]", "de 1 à", ""),
        ("[transfert Mira | vers Doc | 5]", "différents", ""),
        ("[remboursement Mira | 5]", "dette", ""),
        ("[xp Trooper 1 | 5]", "ni XP ni crédits", ""),
        ("[pnj Doc | pv 3]", "désigne déjà Mira", ""),
        ("[pnj Wampa | pv 0]", "de 1 à", ""),
        ("[pnj Wampa | pv 9 | Tir 19]", "de 0 à 18", ""),
        ("[annuler 9]", "pas de jet n° 9", ""),
    ],
)
def test_a_wrong_tag_gets_its_cause_and_an_example(campaign, tag, cause, example):
    campaign.play(TROOPERS)
    reply = campaign.refusal(tag)
    assert cause in reply
    assert f"À copier : {example}" in reply if example else "À copier" not in reply


def test_one_reply_names_every_wrong_tag_and_no_right_one(campaign):
    wrong = ["[jet Miro | Tir]", "[crédits Jax | -51]", "[degas Kaël 3]", "[soins Mira]"]
    reply = campaign.refusal(" [jet Kaël | Survie] ".join(wrong))
    assert all(tag in reply for tag in wrong)
    assert "Survie" not in reply


def test_tags_that_count_on_a_mistyped_one_are_not_blamed(campaign):
    reply = campaign.refusal("[pnj Wampa | pv 9 | Tirr 10] [jet Wampa | Tir]")
    assert reply.count("À copier") == 1


def test_a_mistyped_keyword_is_caught_on_an_npc_that_the_same_post_declares(campaign):
    reply = campaign.refusal("[pnj Wampa x2 | pv 9] [Le Wampa grogne] [degas Wampa 1 | 3]")
    assert reply.count("À copier") == 1
    assert "À copier : [dégâts Wampa 1 | 3]" in reply


def test_refusals_are_in_the_language_of_the_topics(campaign):
    campaign.language = Language.EN
    assert "Did you mean Mira?\nTo copy: [jet Mira | Tir]" in campaign.refusal("[jet Miro | Tir]")


def test_a_shared_first_name_asks_which(campaign):
    campaign.load("nom\nKaël Vos")
    assert "Kaël Dorn, Kaël Vos" in campaign.refusal("[jet Kaël | Tir]")
    campaign.play("[jet Kaël Vos | Tir]")


def test_names_with_digits_and_dashes_are_read_before_numbers(campaign):
    campaign.load("nom,Tir\nR2-D2,3\nHK-47,9\nDes Voeux,1")
    campaign.play("[jet r2–d2, HK-47, Des Vœux Tir 2]")
    assert campaign.thresholds() == [("R2-D2", 5), ("HK-47", 11), ("Des Voeux", 3)]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("[fiche Kaël]" * 101, "100 balises"),
        ("[jet Garde x60 | Tir | rang 1]" * 2, "100 dés"),
        ("[pnj A1 x60 | pv 1] [pnj B x60 | pv 1]", "100 PNJ"),
        ('[jet Kaël | Tir | "' + "a" * 500 + '"]', "500 caractères"),
        ("[jet " + "a" * 100_000 + "]", "500 caractères"),
        ("[xp Kaël | 1 000 000 001]", "1 000 000 000"),
    ],
    ids=lambda value: value[:20],
)
def test_past_a_limit_the_refusal_names_it(campaign, text, limit):
    assert limit in campaign.refusal(text)


def test_a_post_may_reach_the_limits(campaign):
    campaign.play("[jet Kaël | Tir]" * 100)
    assert len(campaign.thresholds()) == 100
    assert "100 dés" in campaign.refusal("[jet Kaël | Tir]", first_die=100)


@pytest.mark.parametrize(
    "text",
    ["[roll]1d20[/roll]", "[jet-pack]", "[Capitaine Kaël]", "[Kaël Dorn]", "[HRP Kaël 2]", "[", ""],
)
def test_other_brackets_are_left_alone(campaign, text):
    assert tags_in(text, campaign.db, TOPIC) == ()


def test_with_no_database_only_tags_that_need_no_names_are_found():
    text = "[degas Kaël 12] [jet Kaël | Tir\nIl tire. [fiche  Mira]"
    assert tags_in(text) == ("[jet Kaël | Tir", "[fiche Mira]")


def test_a_fingerprint_ignores_only_what_does_not_matter():
    same = ['[crédits T\'Raï | -1000 | "a"]', "[ CREDITS : t’rai;−1\u202f000, « A » ]"]
    assert len({fingerprint(tag) for tag in same}) == 1
    different = ["[dégâts T 2 12]", "[dégâts T 21 2]", "[dégâts T 2 12", "[dégâts T 2 -12]"]
    assert len({fingerprint(tag) for tag in different}) == 4


@pytest.mark.parametrize("tag", ["[xp Kaël | 5]", "[corriger 1 | facile]", "[annuler 1]"])
def test_an_npc_account_is_told_what_only_the_gm_may_do(campaign, tag):
    narrator = Author(5, "Narrateur", Role.NPC)
    campaign.play("[jet Kaël | Tir]", author=narrator)
    assert "réservé au MJ" in campaign.refusal(tag, author=narrator)


def test_a_player_is_answered_only_about_a_character_of_their_own(campaign):
    campaign.load("nom,joueur\nKaël Dorn,8\nMira,9")
    own = ("[fiche Kaël]", "[progression Kaël | Pilotge]", "[fiche]")
    others = ("[fiche Mira]", "[fiche Kaël, Mira]", "[jet Kaël | Tir]", "[fich Kaël]")
    assert player_tags(campaign.db, 8, others + own) == own
    player = Author(8, "Léa", Role.PLAYER)
    assert "de 8 à 9" in campaign.play("[progression Kaël | Pilotage]", author=player)
    assert "pas votre personnage" in campaign.refusal("[fiche Mira]", author=player)
    campaign.refusal("[crédits Kaël | +5]", author=player)
