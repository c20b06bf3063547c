"""A tag does what was meant, or the bot asks."""

import random
import re
from itertools import permutations
from pathlib import Path

import pytest

from forumbridge.game.posts.resolving import brackets_found, narrator_tags, tags_in
from storage.database import dry_run
from tests.game.campaign import TOPIC
from tests.support.armoury import OWN_GAME


@pytest.fixture
def scene(campaign):
    campaign.adopt(OWN_GAME)
    campaign.load('nom,objets\nKaël Dorn,"comlink, corde, blaster DL-44"\nGrakk\'tor,\nR5-K9,')
    campaign.play("[pnj Trooper x2 | pv 20] [initiative Kaël, Mira, Trooper]")
    return campaign


def outcome(campaign, tag):
    with dry_run(campaign.db):
        return campaign.play(tag, post_id=1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Kaël -8 PV", "pv Kaël -8"),
        ("Kaël : jet de Pilotage, difficile", "jet Kaël | Pilotage | difficile"),
        ("Kaël tire sur Jax", "jet Kaël | Armes de Tir | sur Jax"),
        ("Kaël paie 200 crédits à Mira", "transfert Kaël | vers Mira | 200"),
        ("Kaël achète 2 cordes pour 20", "achat Kaël | 2 cordes | prix 10"),
        ("Kaël perd son comlink", "objet Kaël | -1 | comlink"),
        ("+300 XP pour tout le monde", "xp Kaël, Mira | 300"),
        ("Pilotage Kaël", "jet Kaël | Pilotage"),
        ("test de Discrétion T'Raï", "jet T'Raï | Discrétion"),
        ("donner Kaël | corde | à Mira", "transfert Kaël | vers Mira | corde"),
        ("emprunt Jax 500 10% 1 mois", "prêt Jax | 500 | 10% | 30 jours"),
        ("1d20", "dé 1d20"),
        ("dé 20", "dé 1d20"),
        ("jet Tess | Pilotage 12", "jet Tess | Pilotage | rang 12"),
        ("jet 1d20 sous 12", "dé 1d20 | seuil 12"),
        ("jet Kaël | Tir | malus 2", "jet Kaël | Tir | mod -2"),
        ("jet Kaël | Tir | -1 obscurité", 'jet Kaël | Tir | mod -1 | "-1 obscurité"'),
        ("jet Kaël | Tir | très dur", "jet Kaël | Tir | très difficile"),
        ("jet caché Kaël | Tir", "jet Kaël | Tir | secret"),
        (
            "jet Kaël Pilotage pour éviter les astéroïdes",
            'jet Kaël Pilotage "pour éviter les astéroïdes"',
        ),
        ("jet Grakk | Tir", "jet Grakk'tor | Tir"),
        ("jet R5 | Mécanique", "jet R5-K9 | Mécanique"),
        ("vente Kaël | blaster | prix 5", 'vente Kaël | "blaster DL-44" | prix 5'),
        (
            "progression Kaël | +1 Survie, +1 Pilotage",
            "progression Kaël | Survie] [progression Kaël | Pilotage",
        ),
        ("transfert Kaël Mira 100", "transfert Kaël | vers Mira | 100"),
        ("crédits Kaël, Mira 1500 à partager", "crédits Kaël, Mira | +750"),
        ("initiative", "initiative Kaël, Mira, Trooper"),
        ("tour 2", "tour"),
        ("récap", "état"),
        ("objet Mira | Colt 45", 'objet Mira | "Colt 45"'),
        ("objet Mira | dague +2", 'objet Mira | "dague +2"'),
        ("objet Mira | 2 parchemin niveau 3", 'objet Mira | "parchemin niveau 3" | x2'),
        ("pnj Ennemi x2 | pv 5", "pnj 2 Ennemis | 5 pv"),
    ],
)
def test_a_tag_runs_as_it_was_meant(scene, typed, meant):
    assert outcome(scene, f"[{typed}]") == outcome(scene, f"[{meant}]")


@pytest.mark.parametrize(
    ("tag", "shown"),
    [
        ("[jet Tess | Danse | rang 12]", "Tess · Danse\nSeuil 12"),
        ("[jet seuil 12]", "Seuil 12\nDé 10 : Réussite"),
        ("[initiative Kaël = 15]", "15 · Kaël Dorn"),
        ("[mort Trooper 1]", "Trooper 1 : hors de combat"),
        ("[objet Mira | Colt 45]", "Mira reçoit : Colt 45\n"),
        ("[dé 1d20+5 >= 15]", "total 15 : Réussite"),
        ("[dé 2d6 | seuil 7]", "total 6 : Réussite"),
    ],
)
def test_the_reply_shows_how_it_was_read(scene, tag, shown):
    assert shown in scene.play(tag)


@pytest.mark.parametrize(
    ("tag", "ways"),
    [
        ("[jet Kaël | Tir | facile +2]", 2),
        ("[achat Mira | medpac | 4]", 2),
        ("[jet Kaël | Pilotage | contre Jax]", 2),
        ("[pv Jax 20]", 3),
        ("[objet Kaël | 1d4 rations]", 0),
        ("[dé 2d6>=7]", 1),
        ("[jet Kaël | Tir | difficulté 12]", 0),
        ("[jet Kaël | arbalète]", 0),
    ],
)
def test_a_tag_with_two_readings_is_asked_about_in_three_lines(scene, tag, ways):
    lines = scene.refusal(tag).split("\n\n")[1].splitlines()
    assert len(lines) == 2 + bool(ways) and "champ" not in lines[1]
    assert len({outcome(scene, each) for each in offers_in("\n".join(lines))}) == ways


def offers_in(refusal):
    return re.findall(r"\[.*?\]", refusal.partition("À copier")[2])


@pytest.mark.parametrize(
    ("dice", "faces", "total"),
    [
        ("4d6k3", [1, 2, 3, 4], 9),
        ("4d6dl1", [1, 2, 3, 4], 9),
        ("2d12kh", [3, 9], 9),
        ("d%", [73], 73),
        ("4dF", [1, 1, 2, 3], -1),
        ("2d6x10", [2, 3], 50),
        ("2d6ro<3", [1, 5, 3], 8),
        ("1d(2+4)", [6], 6),
    ],
)
def test_dice_mean_what_the_usual_tools_mean(campaign, dice, faces, total):
    campaign.other_faces = faces
    campaign.play(f"[{dice}]")
    assert (campaign.export()["rolls"][0]["total"], campaign.other_faces) == (total, [])


@pytest.mark.parametrize(("dice", "part"), [("1d2>=2!", "!"), ("4d6mi2", "mi2"), ("3d6s", "s")])
def test_an_unknown_notation_is_named(campaign, dice, part):
    assert f"« {part} »" in campaign.refusal(f"[dé {dice}]")


def test_two_checks_with_no_skill_are_compared(campaign):
    campaign.adopt(
        OWN_GAME + '[checks.cent]\nname = "Cent"\ndice = "1d100"\noutcomes = [{ name = "Score" }]'
    )
    campaign.other_faces = [30, 70]
    assert "Jax l'emporte sur Mira" in campaign.play("[jet Mira | Cent | contre Cent de Jax]")


def test_a_statement_is_prose_and_an_unknown_order_blocks_nothing(scene):
    found = brackets_found("[PV Kaël : 35] [bouclier Kaël | actif] [1d20]", scene.db, TOPIC)
    assert found == (("[1d20]",), ("[bouclier Kaël | actif]",))


FIELDS = [
    ("jet", "Kaël", "Tir", "difficile", "+2", "sur Jax", "dégâts 2d6", '"vite"'),
    ("jet", "Mira", "Vigilance", "contre Discrétion de Jax", "mod -1", "secret"),
    ("jet", "Tess", "Pilotage", "rang 9", "facile"),
    ("xp", "Kaël, Mira", "300", "à partager", '"mission"'),
    ("prêt", "Jax", "500", "10%", "30 jours"),
    ("transfert", "Kaël", "vers Mira", "100", '"dette"'),
    ("achat", "Kaël", "medpac", "x2", "prix 20"),
    ("état", "Mira", "étourdie", "2 tours", "mod -2"),
    ("dégâts", "Jax", "3", "net"),
    ("récompense", "Kaël", "300 xp", "500 crédits", "corde"),
    ("avis de recherche", "Jax", "3000", '"par les Hutts"'),
]


@pytest.mark.parametrize("tag", FIELDS, ids=" ".join)
def test_any_order_of_the_fields_gives_the_same_reading(scene, tag):
    keyword, *fields = tag
    orders = list(permutations(fields))
    orders = [fields, *random.Random(1).sample(orders, min(len(orders), 24))]
    told = {outcome(scene, f"[{keyword} {' | '.join(x)}]"): x for x in orders}
    assert len(told) == 1, told


def test_every_suggestion_runs(scene):
    chance, offered = random.Random(1), 0
    for _ in range(250):
        keyword, *fields = chance.choice(FIELDS)
        tag = f"{keyword} {chance.choice([' | ', ' ', ', ']).join(fields)}"
        at = chance.randrange(len(tag) - 1)
        slip = chance.choice(["", tag[at] * 2, tag[at + 1], "e", " 3 "])
        with dry_run(scene.db):
            resolution = scene.post(f"[{tag[:at]}{slip}{tag[at + 1 :]}]")
        for offer in offers_in(resolution.message.plain()):
            offered += bool(outcome(scene, offer))
    assert offered > 40


def test_no_bracket_of_a_story_runs_or_blocks_its_post(campaign):
    """The 200 brackets of prose.txt are model-written and model-labelled."""
    brackets = Path(__file__).with_name("prose.txt").read_text("utf-8").splitlines()
    tags = [tag for each in brackets for tag in tags_in(each, campaign.db, TOPIC)]
    assert len(brackets) == 200
    assert [x for x in narrator_tags(campaign.db, tags) if not campaign.post(x).is_prose] == []
