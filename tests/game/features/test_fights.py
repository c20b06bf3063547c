"""A fight's order, rounds and states, and the NPCs that come to it."""

import pytest

from forumbridge.game.features.fight_state import NamedState, fight_in
from forumbridge.game.posts.resolving import preview_draft, tags_in
from forumbridge.language import Language
from tests.game.campaign import TOPIC
from tests.support.armoury import ARMOURY


def order(campaign):
    return [fighter.character.name for fighter in fight_in(campaign.db, TOPIC).order]


def states(campaign):
    return [state for each in fight_in(campaign.db, TOPIC).everyone for state in each.states]


def test_the_highest_goes_first_a_tie_keeps_the_typed_order_and_a_batch_rolls_once(campaign):
    post = "[pnj Garde x2 | pv 9] [initiative Oro, Mira, Kaël, Garde]"
    reply = campaign.play(post, 20, 12, 10, 15)
    assert order(campaign) == ["Garde 1", "Garde 2", "Mira", "Kaël Dorn", "Oro"]
    assert [roll["character"] for roll in campaign.export()["rolls"]] == [
        "Mira",
        "Kaël Dorn",
        "Garde",
    ]
    assert reply.endswith(
        "Combat · Tour 1\n15 · Garde 1, 2 : indemne\n12 · Mira : 40/40 PV\n"
        "12 · Kaël Dorn : 35/35 PV\n– · Oro : 0/30 PV, inconscient"
    )


def test_the_order_follows_a_correction_a_void_and_a_new_roll(campaign):
    campaign.play("[initiative Kaël, Mira]", 10, 5)
    campaign.play("[corriger 2 | 1d20+10]")
    assert order(campaign) == ["Mira", "Kaël Dorn"]
    campaign.play("[corriger 2 | Jax] [initiative Kaël]", 20)
    assert order(campaign) == ["Kaël Dorn", "Jax"]
    campaign.play("[annuler 3]")
    assert order(campaign) == ["Jax", "Kaël Dorn"]
    campaign.play("[annuler 2]")
    assert order(campaign) == ["Kaël Dorn"]


def test_a_modifier_adds_to_the_initiative(campaign):
    campaign.play("[initiative Kaël | -3] [initiative Mira | mod +2]")
    assert [each.initiative for each in fight_in(campaign.db, TOPIC).order] == [12, 9]


def test_a_state_counts_in_its_topic_until_its_rounds_are_over(campaign):
    campaign.play("[initiative Mira] [état Mira | étourdie | 2 tours | mod -2]")
    campaign.play("[jet Mira | Vigilance]", topic=8)
    campaign.play("[tour] [jet Mira | Vigilance | mod +1]")
    assert "Mira : fin de l'état « étourdie »" in campaign.play("[tour] [jet Mira | Vigilance]")
    campaign.play("[corriger 3 | mod -1]")
    assert [threshold for _, threshold in campaign.thresholds()[1:]] == [10, 7, 10]


@pytest.mark.parametrize(
    ("tag", "state"),
    [
        ("[état Mira | en feu]", NamedState("en feu")),
        ("[état Mira | à l'agonie | -3 | 1 tour]", NamedState("à l'agonie", 1, -3)),
        ("[état Mira étourdie 2 tours]", NamedState("étourdie", 2)),
        ("[status Mira | blessed | for 3 rounds | +1]", NamedState("blessed", 3, 1)),
        ("[état Mira | Tir de couverture]", NamedState("Tir de couverture")),
    ],
)
def test_a_state_may_have_any_name(campaign, tag, state):
    campaign.play(tag)
    assert states(campaign) == [state]


@pytest.mark.parametrize(
    "tag",
    [
        "[initiative Jax]",
        "[initiative Mira | fin]",
        "[tour]",
        "[état Kaël | aveugle]",
        "[état Mira | sonnée | fin]",
        "[fin du combat]",
    ],
)
def test_each_step_can_be_undone_and_done_again(campaign, tag):
    campaign.play("[initiative Kaël, Mira] [état Mira | sonnée | 1 tour]")
    before = fight_in(campaign.db, TOPIC)
    campaign.play(tag)
    after = fight_in(campaign.db, TOPIC)
    campaign.undo()
    assert fight_in(campaign.db, TOPIC) == before != after
    assert campaign.export()["fights"][0]["steps"][-1]["undone"]
    campaign.undo()
    assert fight_in(campaign.db, TOPIC) == after


def test_the_end_of_a_fight_leaves_nothing_to_the_next(campaign):
    campaign.play("[initiative Kaël] [tour] [état Kaël | sonné] [fin du combat] [initiative Mira]")
    assert (fight_in(campaign.db, TOPIC).round, order(campaign), states(campaign)) == (
        1,
        ["Mira"],
        [],
    )


def test_only_a_reply_that_changes_something_closes_with_the_fight(campaign):
    campaign.play("[initiative Kaël]")
    assert "Combat" not in campaign.play("[fiche Kaël]")
    assert campaign.play("[état] [dégâts Mira | 5]").endswith(
        "35/40\n\nCombat · Tour 1\n12 · Kaël Dorn : 35/35 PV\nMira : 35/40 PV"
    )


def test_a_draft_shows_the_fight_and_casts_no_die(campaign):
    post = "[initiative Kaël, Mira] [tour] [jet Kaël | Tir | contre Vigilance de Mira]"
    assert "Tour 2" in preview_draft(campaign.table, post, TOPIC).message.plain()
    assert (campaign.cast, campaign.export()["fights"]) == ([], [])


@pytest.mark.parametrize(
    ("post", "cause"),
    [
        ("[initiative Mira | fin]", "Mira n'est pas dans l'ordre"),
        ("[état Mira | sonnée] [état Mira | sonné | fin]", "Ses états dans ce sujet : sonnée"),
        ("[état Mira | sonnée | 0 tours]", "Durée"),
        ("[état Mira | sonnée | 2 tours | fin]", "tout de suite"),
        ("[état Mira | 2 tours]", "Il manque l'état"),
        ("[renforts Wampa x2]", "Il manque les PV"),
        ("[pnj Garde x100 | pv 1] [initiative Garde, Oro]", "100 combattants"),
    ],
)
def test_a_wrong_step_is_refused_with_its_cause(campaign, post, cause):
    assert cause in campaign.refusal(post)


def test_reinforcements_count_towards_the_hundred(campaign):
    campaign.play("[pnj Garde x99 | pv 1] [initiative Garde]")
    assert "100 combattants" in campaign.refusal("[renforts Garde x2]")


@pytest.mark.parametrize(
    "text",
    [
        "[Tour de Kaël]",
        "[Tour 2]",
        "[Pour Kaël]",
        "[Initiative du Sénat]",
        "[État de Kaël : critique]",
        "[État d'urgence]",
        "[Renforts en approche]",
        "[Renforts : 3 minutes]",
        "[Fin du combat dans le hangar]",
    ],
)
def test_a_story_may_use_the_words_of_a_fight(campaign, text):
    assert tags_in(text, campaign.db, TOPIC) == ()


def test_reinforcements_come_fresh_and_take_their_batchs_place(campaign):
    campaign.adopt(ARMOURY)
    campaign.play("[pnj Trooper x2 | ca 5] [initiative Kaël, Trooper]", 1, 20)
    campaign.play("[dégâts Trooper 2 | net 7] [jet Trooper 2 | grenade]")
    campaign.play("[renforts 2 Troopers]")
    assert order(campaign) == ["Trooper 1", "Trooper 2", "Trooper 3", "Trooper 4", "Kaël Dorn"]
    assert campaign.sheet("Trooper 4") == campaign.sheet("Trooper 1")
    assert (campaign.hp("Trooper 2"), campaign.sheet("Trooper 4").ac) == (13, 5)


def test_an_npc_that_the_rulebook_lacks_needs_its_hit_points(campaign):
    campaign.adopt(ARMOURY)
    assert "Il manque les PV de « Troper »" in campaign.refusal("[pnj Troper x2]")


@pytest.mark.parametrize(
    ("typed", "last"),
    [
        ("2 Gardes impériaux", "Garde impérial 2"),
        ("3 Chasseurs de primes", "Chasseur de primes 3"),
        ("2 Boss", "Boss 2"),
        ("2 Droïdes, 3 Wampas", "Wampa 3"),
    ],
)
def test_a_count_may_come_before_a_name(campaign, typed, last):
    campaign.play(f"[pnj {typed} | 20 pv]")
    assert campaign.export()["topic_npcs"][-1]["name"] == last


def test_a_fight_is_told_in_english_too(campaign):
    campaign.language = Language.EN
    reply = campaign.play("[initiative Mira] [status Mira | stunned | 2 rounds] [round]")
    assert reply.endswith("Fight · Round 2\n10 · Mira: 40/40 HP · stunned (1 round)")


def test_a_state_says_with_which_round_it_ends(campaign):
    told = campaign.play("[initiative Kaël] [tour] [état Kaël | étourdi | 1 tour]")
    assert "jusqu'à la fin du tour 2" in told
