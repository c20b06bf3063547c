"""A game that is not the default one, and dice that are no d20."""

import pytest

from forumbridge.game.cheat_sheet import cheat_sections, difficulty_examples
from forumbridge.game.features.rolls.examples import sample_ability
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.posts.resolving import brackets_found, player_tags, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Language
from forumbridge.practice.other_games import GAMES
from forumbridge.rulebook.presets import preset_text
from storage import roll_log
from storage.database import dry_run
from tests.game.campaign import TOPIC, Campaign
from tests.game.rulebooks.conftest import MARCHES
from tests.support.speed import new_campaign

LINA = Author(9, "Lina", Role.PLAYER)


def last_roll(campaign, keys):
    roll = campaign.export()["rolls"][-1]
    return tuple(roll[key] for key in keys.split())


@pytest.mark.parametrize(
    ("post", "dice", "shown"),
    [
        (
            "[jet Ana | escrime | simple]",
            [3, 3],
            "total 11 (rang 3, Vigueur +2) · marge +4 : Réussite",
        ),
        (
            "[jet Ana | Épée | Esprit | +1]",
            [2, 3],
            "(rang 3, Esprit +1, RP +1) · marge 0 : Oui, mais",
        ),
        ("[jet Ana | Vig | mod -1]", [1, 1], "total 3 (rang 2, mod −1) · marge −7 : Désastre"),
        (
            "[jet Ana | Épée | sur Bo | brut 1d8+Vig]",
            [6, 6, 3],
            "Bo perd 8 Souffle (brut 10, Armure 2)",
        ),
        ("[jet Ana | Épée | sur Bo | 2d6 + 2]", [4, 4, 1, 2], "Bo perd 5 Souffle : 7/12"),
        ("[jet Ana | Duel | sur Bo]", [6], "Bo perd 1 Souffle (brut 3, Armure 2)"),
        ("[jet Garde | Épée | rang 2 | seuil 9]", [3, 4], "Seuil 9\nDés 3, 4 · total 9"),
        ("[dé Météo]", [10], "Jet n° 1 · Météo\nDé 10 : Tempête"),
        ("[dé 3d6!kh2 +1]", [6, 2, 1, 4], "Dés 6+2, (1), 4 · total 13"),
        ("[dégâts Bo 9] [jet Ana Herboristerie sur Bo]", [5, 5, 4], "Bo regagne 5 Souffle : 8/12"),
        (
            "[jet Ana Parade] [dégâts Ana | brut 2d6]",
            [5, 5, 4, 4],
            "(brut 8, Armure 3 avec Parade)",
        ),
        ("[dégâts Ana 7] [jet Ana Épée]", [3, 3], "total 10 (rang 3, Vigueur +2, essoufflé −1)"),
        ("[dégâts Bo 99] [soins Bo | 1d4]", [3], "Bo regagne 3 Souffle : 3/12"),
        ("[pnj Loup | souffle 8 | Épée 2 | Vig 1] [jet Loup Épée]", [3, 3], "(rang 2, Vigueur +1)"),
        ("[xp Ana 20] [progression Ana Vig]", [], "Ana : 16/16 Souffle · 8/8 Mana"),
        ("[écus Ana +2 écus] [crédits Ana -1]", [], "Ana paie 1 écu · Solde : 1 écu"),
    ],
)
def test_a_tag_follows_the_rulebook(marches, post, dice, shown):
    marches.other_faces = dice
    assert shown in marches.play(post)
    assert marches.other_faces == []


@pytest.mark.parametrize(
    ("post", "cause"),
    [
        ("[jet Ana | Duel | ardu]", "« difficulté » ne compterait pas"),
        ("[jet Ana | Duel | +1]", "« bonus RP » ne compterait pas"),
        ("[jet Ana | Duel | mod 2]", "« mod » ne compterait pas"),
        ("[jet Ana | Duel | Épée]", "« compétence » ne compterait pas"),
        ("[jet Ana | Duel | seuil 4]", "« seuil » ne compterait pas"),
        ("[jet Ana | Duel | sur Bo | dégâts 4]", "« dégâts » ne compterait pas"),
        ("[jet Ana | Épée | seuil 4 | simple]", "qui est le seuil final"),
        ("[jet Ana | Esprit]", "ne se lance pas"),
        ("[jet Ana | Pilotage]", "n'est pas une compétence"),
        ("[jet Garde | Duel]", "Personne ne s'appelle « Garde »"),
        ("[jet Garde | Épée | seuil 9]", "un nom et un rang"),
        ("[jet Ana | Épée | sur Bo | dégâts 2d6 +1]", "dégâts 2d6+1]"),
        ("[dé Météoo]", "À copier : [dé Météo]"),
        ("[dé 101d6]", "de 1 à 100 dés"),
        ("[dé 1d6+Vig]", "lisent Vigueur sur la fiche"),
        ("[dé 1d6+chance]", "et non « chance »"),
        ("[xp Ana 1d6]", "n'a pas sa place"),
        ("[écus Ana +1d6]", "n'a pas sa place"),
        ("[xp Ana 1000000]", "10 000 niveaux"),
    ],
)
def test_what_the_rulebook_would_drop_or_cannot_read_is_refused(marches, post, cause):
    assert cause in marches.refusal(post)


def test_a_post_has_a_hundred_rolls_however_many_dice_each_throws(marches):
    marches.play("[dé 100d6]" * 2)
    assert "100" in marches.refusal("[jet Garde x100 | Épée | rang 1] [dégâts Ana 1d4]")


def test_the_export_has_every_face(marches):
    marches.other_faces = [6, 6, 5, 4, 1, 3]
    marches.play("[jet Ana | Épée | sur Bo | dégâts 1d8]")
    keys = "check faces die total threshold margin outcome outcome_name effect_faces"
    expected = ("epreuve", [6, 6], 12, 17, 10, 7, "critical_success", "Exploit", [5])
    assert last_roll(marches, keys) == expected
    marches.play("[dé 3d6kl1]")
    assert last_roll(marches, keys) == (None, [4, 1, 3], 1, 1, None, None, None, None, [])
    export = marches.export()
    assert (export["rulebook"], export["characters"][0]["gauges"]) == (MARCHES, {"mana": 6})


def test_a_correction_keeps_the_dice_cast_and_adds_those_it_needs(marches):
    marches.other_faces = [1, 2, 7, 8]
    marches.play("[jet Ana | Épée | sur Bo | dégâts 1d8]")
    for correction, dice, hp in [("simple", [7], 5), ("dégâts 2d8", [7, 8], 0), ("ardu", [], 12)]:
        marches.play(f"[corriger 1 | {correction}]")
        assert (*last_roll(marches, "faces effect_faces"), marches.hp("Bo")) == ([1, 2], dice, hp)
    marches.play("[corriger 1 | simple | dégâts 1d8]")
    assert (marches.hp("Bo"), marches.other_faces) == (5, [])
    assert {face: n for face, n in roll_log.face_counts(marches.db, 8).items() if n} == {7: 1, 8: 1}


def test_a_correction_reads_the_sheet_as_it_was(marches):
    marches.other_faces = [3, 3]
    marches.play("[jet Ana | Épée]")
    marches.load("nom,vig,Épée\nAna,5,5")
    assert "total 12 (rang 3, Vigueur +2, mod +1)" in marches.play("[corriger 1 | mod +1]")


def test_one_throw_wounds_several_and_is_voided_and_restored_whole(marches):
    marches.other_faces = [5]
    marches.play("[dégâts Ana, Bo | brut 1d6]")
    assert (marches.hp("Ana"), marches.hp("Bo")) == (10, 9)
    marches.play("[annuler 1]")
    assert (marches.hp("Ana"), marches.hp("Bo")) == (14, 12)
    marches.undo()
    assert (marches.hp("Ana"), marches.hp("Bo")) == (10, 9)


def test_an_outcome_may_take_another_gauge_and_a_void_gives_it_back(marches):
    marches.adopt(MARCHES.replace('damage = "3"', 'damage = "9", gauge = "mana"'))
    marches.other_faces = [6]
    assert "Bo perd 5 Mana" in marches.play("[jet Ana | Duel | sur Bo]")
    marches.play("[jet Bo | Duel] [annuler 1]")
    assert (marches.sheet("Bo")["mana"], marches.hp("Bo")) == (5, 12)


def test_a_secret_rolls_faces_are_counted_only_once_shown(marches):
    assert marches.play("[dé 3d6 | secret]") == "Jet n° 1 · secret"
    assert roll_log.dice_thrown(marches.db) == []


def test_a_player_rolls_only_what_the_rulebook_opens(marches):
    marches.play("[pnj Loup x2 | souffle 8]")
    own = ('[jet Ana | Duel | sur Loup 1 | "vlan"]', "[jet Duel]", "[dé 2d6]")
    others = ("[jet Bo | Duel]", "[jet Ana, Bo | Duel]", "[jet Ana | Épée]", "[dé Météo]")
    others += ("[jet Ana | Duel | secret]", "[jet Ana | Duel | sur Bo | 2d6]", "[dégâts Bo 1d6]")
    assert player_tags(marches.db, 9, own + others, TOPIC) == own
    assert player_tags(marches.db, 77, own, TOPIC) == ("[dé 2d6]",)
    assert "Jet n° 3 · Lina · 2d6" in marches.play("".join(own), author=LINA)
    for tag in others:
        marches.refusal(tag, author=LINA)


def test_the_sheets_of_any_game_go_out_and_come_back(marches):
    exported = sheets_csv(marches.db)
    other = Campaign(new_campaign(), party=None)
    other.adopt(MARCHES)
    other.load(exported)
    assert sheets_csv(other.db) == exported and ",écus,souffle,mana,armure," in exported


def test_what_a_game_leaves_out_is_absent(marches):
    marches.adopt(preset_text("faces"))
    keywords = [section.keywords[0] for section in cheat_sections(marches.table.rulebook)]
    assert {"jet", "dé", "dégâts", "soins", "pnj", "fiche", "objet", "pv"} <= set(keywords)
    assert {"xp", "progression", "crédits", "prêt", "achat", "vente", "ca"}.isdisjoint(keywords)
    assert sheets_csv(marches.db).partition("\n")[0].endswith("archivé,pv")
    assert marches.play("[fiche Ana]") == "Ana\n20/20 PV"
    assert brackets_found("[xp Ana 50]", marches.db, TOPIC) == ((), ("[xp Ana 50]",))


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("language", Language)
def test_the_cheat_sheet_and_the_demo_of_a_preset_run(name, language):
    campaign = Campaign(new_campaign(), party=None)
    campaign.language, rulebook = language, campaign.adopt(preset_text(name))
    campaign.load(GAMES[name].party_csv)
    campaign.present("Tyra Voss")
    campaign.play(GAMES[name].first_tag.say(language))
    ability = sample_ability(rulebook)
    campaign.play(f"[jet Brakka | {ability.name.fr if ability else 'Action'}]" * 41)
    if rulebook.levels:
        campaign.play("[xp Kaël 2000]")
    if rulebook.money:
        campaign.play("[prêt Kaël 3000 0% 9 jours]")
    campaign.asks("Kaël", "[objet Kaël | corde]")
    examples = [example for section in cheat_sections(rulebook) for example in section.examples]
    for example in examples + [each.example for each in difficulty_examples(rulebook)]:
        with dry_run(campaign.db):
            if campaign.table.rulebook.initiative:
                campaign.play("[initiative Mira]")
            campaign.play(example.tag.say(language))


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        ("[jet Kaël | corps à corps]", "Kaël Dorn · Armes de Mêlée"),
        ("[jet Kaël | piratage | diff]", "Informatique\nSeuil"),
        ("[jet Bluff | Tir]", "Bluff · Armes de Tir"),
        ("[jet Bluff | esquive]", "Bluff · Acrobatie"),
        ("[jet Kaël, Bluff | Tir]", "Bluff · Armes de Tir"),
        ("[jet Pilote de course | Tir | rang 8]", "Pilote de course · Armes de Tir"),
        ("[jet Jet | Tir | rang 8]", "Jet · Armes de Tir"),
        ("[jet R2-D2 | seuil 10]", "R2-D2 · Jet"),
        ("[pnj Garde, Explosif | pv 8]", "En scène : Explosif"),
    ],
)
def test_the_default_games_words_take_no_name(campaign, post, shown):
    campaign.load("nom\nBluff")
    assert shown in campaign.play(post)


def test_prose_that_has_a_rulebooks_word_stays_prose(campaign):
    prose = "[Enquête de Kaël] [De retour | Coruscant] [de Kaël] [Des ombres] [dé] [dice]1d6[/dice]"
    assert tags_in(prose, campaign.db, TOPIC) == ()
