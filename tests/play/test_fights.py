"""A fight, from the GM's posts on the practice forum to the bot's replies."""

import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from tests.support.armoury import ARMOURY


@pytest.fixture
def arena(table):
    adopt_rulebook(table.campaign.game(), "MJ", ARMOURY)
    table.poll()
    return table


def play(table, *posts):
    before = len(table.bot_replies())
    for post in posts:
        table.gm_posts(post)
    table.poll(minutes=1)
    for _ in posts:
        table.poll(minutes=1)
    return [reply.replace("\u00a0", " ") for reply in table.bot_replies()[before:]]


def test_a_fight_is_kept_from_its_first_round_to_its_end(arena):
    replies = play(
        arena,
        "Au sommet de la [tour], tout est calme. [état] [fin du combat]",
        "[pnj Trooper x3] [pnj 3 Gardes | 20 pv | tir 10] [initiative Kaël, Mira, Trooper]"
        "[dégâts Trooper 1 | 5] [renforts Trooper x2] [initiative Trooper 2 | fin]"
        "[état Mira | étourdie | 2 tours | mod -2] [jet Mira | Vigilance]",
        "[tour]",
        "[état]",
    )
    assert len(replies) == 3
    assert "Garde 1 à Garde 3" in replies[0]
    assert "étourdie (1 tour, mod −2)" in replies[2]
    assert arena.rolls()[-1]["threshold"] == 8
    (fight,) = arena.export()["fights"]
    troopers = [each["character"] for each in fight["order"] if "Trooper" in each["character"]]
    assert (fight["round"], troopers) == (2, ["Trooper 1", "Trooper 3", "Trooper 4", "Trooper 5"])
    assert [npc["hp"] for npc in arena.export()["topic_npcs"]] == [17] + [20] * 7
    (last,) = play(arena, "[état Mira | étourdie | fin] [fin du combat] [tour]", "[tour]")
    assert "Fin du combat" in last
    assert (arena.export()["fights"][0]["round"], arena.alerts()) == (0, [])


def test_each_kind_of_attack_is_rolled_and_logged(arena):
    (reply,) = play(
        arena,
        "[pnj Trooper x2 | pv 90] [pnj Drax | pv 30 | Vigilance 12]"
        "[jet Kaël | Tir | -2] [jet Kaël | Tir | difficile (-2)]"
        "[jet Mira | Lancer | sur Trooper 1, Trooper 2 | brut 3d6]"
        "[jet Mira | Lancer | sur Trooper | brut 3d6]"
        "[jet Kaël | Discrétion | contre Vigilance de Drax]"
        "[jet Kaël | Discrétion | vs Drax Vigilance]"
        "[jet Trooper 1 | Tir | sur Kaël | contre esquive | brut 10]"
        "[jet Trooper 2 | blaster | sur Trooper 1]",
    )
    rolls = arena.rolls()
    assert [(each["threshold"], each["modifier"]) for each in rolls[:2]] == [(9, -2), (9, 0)]
    assert [each["targets"] for each in rolls[2:4]] == [["Trooper 1", "Trooper 2"]] * 2
    assert [(each["character"], each["skill"]) for each in rolls[4:10]] == [
        *[("Kaël Dorn", "Discrétion"), ("Drax", "Vigilance")] * 2,
        ("Trooper 1", "Armes de Tir"),
        ("Kaël Dorn", "Acrobatie"),
    ]
    assert (rolls[10]["item"], rolls[10]["damage"], rolls[10]["raw"]) == ("blaster", 10, True)
    is_hit = "Trooper 1 l'emporte sur Kaël" in reply
    assert arena.sheet("Kaël Dorn")["hp"] == (25 if is_hit else 35)
