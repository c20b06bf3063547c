"""Loose names, bare reasons and suggestions, at their edges."""

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.posts.resolving import player_tags, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Language
from forumbridge.rulebook.presets import preset_text
from tests.game.campaign import TOPIC

PLAYER = Author(8, "Léa", Role.PLAYER)


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        ("[dégâts les gardes impériaux 3]", "Garde impérial 2 perd 3"),
        ("[dégâts l'impérial 2 | 3]", "Garde impérial 2 perd 3"),
        ("[jet Kaël | Tir | sur le garde 1]", "sur Garde impérial 1"),
        ("[roll the Gardes | dodge]", "Garde impérial 2 · Acrobatie"),
        ('[xp @"Kaël Dorn", @Mira 5]', "Mira gagne 5"),
        ("[renforts Gardes impériaux x2]", "Garde impérial 4"),
        ("[pnj Droïde x2 pv 5] [initiative Kaël et les Droïdes]", "Droïde · Initiative"),
        ("[pnj 2 Droïdes | pv 5] [initiative Kaël] [état le droïde 2 | sonné]", "Droïde 2"),
        ("[achat Mira | speeder | prix 0,8k]", "800"),
        ("[soins tous | tout]", "Kaël Dorn"),
        ("[crédits Jax +1,5k cr]", "1 550"),
        ("[xp Jax, 2, pour avoir bousculé Mira, encore]", "pour avoir bousculé Mira, encore"),
        ("[transfert Mira au Dorn 5]", "Kaël Dorn 505"),
        *((f"[transfert Mira {arrow} Kaël 5]", "Kaël Dorn 505") for arrow in (">", "->", "→")),
        ("[jet Kaël | Tir | cible Mira]", "sur Mira"),
        ("[jet Cible mobile | Tir | rang 10]", "Cible mobile · Armes de Tir"),
        ("[soins Kaël | complet]", "35/35"),
        ("[xp Kaël, Mira 5 pour le RP]", "« pour le RP »"),
        ("[pv Kaël -1d6]", "Dégâts 1d6 · sur Kaël Dorn"),
        ("[pv Jax +1d4+1]", "Jax regagne"),
        ("[pnj Lieutenant Drax | pv 9] [renforts Drax]", "Lieutenant Drax 2"),
        ("[renforts Garde | pv 5]", "En scène : Garde"),
    ],
)
def test_a_loose_tag_runs(campaign, post, shown):
    campaign.play("[pnj Garde impérial x2 | pv 20] [dégâts Kaël 1]")
    assert shown in campaign.play(post)


@pytest.mark.parametrize(
    "post",
    [
        *("[xp Miras 5]", "[xp Dorns 5]", "[xp Mira Dorn 5]", "[xp Kaël Dorm 5]", "[xp tous 5]"),
        *(
            "[dégâts Kaël | 12 | brutt]",
            "[dégâts Kaël | 12 | brut au bras]",
            "[xp Kaël | 9 | miro]",
        ),
        *("[xp Kaël, Mira | 9 | à partager entre eux]", "[xp Kaël, Mira | 9 | a partagr]"),
        *("[xp Kaël | 9 | Zorba]", "[crédits Jax +2 millions]", "[xp Kaël | 3 | 9]"),
        *("[prime Jax -5]", "[rembourser Jax tout]", "[objt Kaël | corde]", "[degas Dorn 12]"),
        *("[pv Kaël -1d6+2]", "[pv Dorm -5]", "[xp Kaël 5 pour Miro]"),
        *("[pv Miro -5]", "[Initiative Kaël et Miro]"),
        *("[xp zorba 50]", "[objet Zorba | corde]", "[Prime Miro | 50]", "[soins pour miro]"),
    ],
)
def test_a_near_miss_is_refused(campaign, post):
    campaign.refusal(post)


@pytest.mark.parametrize(
    ("post", "offered", "unsafe"),
    [
        ("[jet Kaël | Stealh]", "[jet Kaël | Discrétion]", "Stealth"),
        ("[damag Kaël 12]", "[dégâts Kaël 12]", "damage"),
        ("[jet Kaël | Cuisine]", "pas une compétence", "| Vigilance]"),
        ("[jet Kaël | Tir | sur Mira | laser]", "pas compris", '"laser'),
        ("[xp Kaël | 50 | pour Miro]", "Vouliez-vous dire Mira", "pour]"),
        ("[jet Kaël | Tir | avantage]", "pas compris", '"avantage'),
        ("[jet Kaël | Tir | sur Mira | esquive]", "sur Mira | vs esquive]", "sur Mira]"),
        ("[jet Mira | Tir | sur Dorm]", "sur Dorn]", "Personne"),
        ("[jet Mira | Tir | contre vigilence de Dorn]", "contre Vigilance de Dorn]", "Personne"),
        ("[soins Zorba | 5]", "Personne", "rang 10"),
        ("[objet Kaël | corde] [vente Kaël | corde | 200]", "prix 200]", "en faut 200"),
    ],
)
def test_a_suggestion_is_safe_to_copy(campaign, post, offered, unsafe):
    reply = campaign.refusal(post)
    assert (offered in reply, unsafe in reply) == (True, False)


def test_a_suggestion_is_english_on_an_english_board(campaign):
    campaign.language = Language.EN
    assert "[roll Kaël | Stealth]" in campaign.refusal("[roll Kaël | Discretoin]")


def test_a_story_may_use_any_keyword_or_a_word_like_one(campaign):
    story = "[Pour Kaël] [Garde Kaël] [Prime de risque] [Faction rebelle | Hoth] [Correction]"
    assert tags_in(story, campaign.db, TOPIC) == ()


def test_a_rulebook_with_npcs_claims_only_their_names(campaign):
    campaign.adopt(preset_text("default") + '\n[npcs.wampa]\nname = "Wampa"\nhp = 30\n')
    found = tags_in("[PNJ important] [pnj wampa] [pnj wanpa]", campaign.db, TOPIC)
    assert found == ("[pnj wampa]", "[pnj wanpa]")


def test_everyone_is_the_pcs_that_tags_have_named_in_this_topic(campaign):
    campaign.play("[xp Jax 1]", topic=TOPIC + 1)
    campaign.refusal("[xp Oro 1] [xp Zorba 1]")
    campaign.play("[fiche Mira] [pnj Wampa pv 9] [jet Wampa | Tir | sur Kaël] [xp tous 100]")
    assert [campaign.sheet(name)["xp"] for name in ("Kaël", "Mira", "Jax", "Oro")] == [
        220,
        100,
        1001,
        0,
    ]


def test_a_name_wins_over_a_new_word(campaign):
    campaign.load("nom\nEveryone\nLe Borgne\nBorgne")
    assert "Le Borgne gagne" in campaign.play("[xp le borgne 5]")
    assert "Borgne" not in campaign.play("[xp everyone 5]")


class TestAWordKeepsItsBearer:
    @pytest.fixture(autouse=True)
    def _used(self, campaign):
        campaign.load("nom\nLieutenant Drax")
        assert "Lieutenant Drax gagne" in campaign.play("[xp Drax 5]")

    @pytest.mark.parametrize("newcomer", ["Capitaine Drax", "Drax Junior"])
    def test_once_it_is_shared_a_tag_asks_which(self, campaign, newcomer):
        campaign.load(f"nom\n{newcomer}")
        assert f"Lieutenant Drax, {newcomer}" in campaign.refusal("[xp Drax 5]")

    def test_an_alias_settles_it(self, campaign):
        campaign.load("nom\nCapitaine Drax")
        campaign.load("nom,alias\nCapitaine Drax,Drax")
        assert "Capitaine Drax gagne" in campaign.play("[xp Drax 5]")

    def test_nobody_else_may_take_it(self, campaign):
        assert "désigne déjà Lieutenant Drax" in campaign.refusal("[pnj Drax pv 5]")
        with pytest.raises(GameError, match="Lieutenant Drax"):
            campaign.load("nom,alias\nMira,Drax")


def test_a_player_with_two_characters_is_asked_which_and_one_with_none_gets_no_reply(campaign):
    assert player_tags(campaign.db, 8, ["[fiche]"]) == ()
    campaign.load("nom,joueur\nKaël Dorn,8\nMira,8")
    assert "[fiche | Kaël Dorn] ou [fiche | Mira]" in campaign.refusal("[fiche]", author=PLAYER)
