"""The default rulebook is the game that the released functions of ``rules`` describe."""

from itertools import product

import pytest

from forumbridge.rulebook.reading import default_rulebook
from rules import health, progression, roll
from rules.checks import judge, odds, percent
from rules.dice.throwing import throw
from rules.house import HouseRules
from rules.skills import MAX_RANK, Attribute, Skill

BOOK = default_rulebook()
CHECK = BOOK.first_check


def test_it_has_the_keys_that_campaigns_store():
    assert list(BOOK.attributes) == list(Attribute)
    assert {key: skill.max for key, skill in BOOK.skills.items()} == dict.fromkeys(Skill, MAX_RANK)
    assert {k: d.value for k, d in BOOK.difficulties.items()} == {
        difficulty: difficulty.modifier for difficulty in roll.Difficulty
    }
    assert not CHECK.owner_may_roll and not BOOK.anyone_rolls_free_dice


@pytest.mark.parametrize("tie", [False, True])
def test_every_die_against_every_threshold_has_the_same_outcome_and_odds(tie):
    house, names = HouseRules(tie_succeeds=tie), {"tie_succeeds": int(tie)}
    for threshold, die in product(range(-3, 25), range(1, 21)):
        judged = judge(CHECK, names, threshold, throw(CHECK.dice, names, lambda _, n=die: n))
        assert CHECK.outcomes[judged.row].result is roll.outcome(die, threshold, house)
    for threshold in range(-3, 25):
        chance = odds(CHECK, names, threshold).success
        assert percent(chance) == roll.success_percent(threshold, house)


def test_levels_points_and_costs_are_the_same():
    levels = BOOK.levels
    for xp in (*range(0, 5000, 50), 99, 299, 10**9, 10**15 - 1):
        assert levels.level_at(xp) == progression.level_at(xp)
    for old, new in product(range(1, 19), repeat=2):
        assert levels.points(old, new, {}) == (
            progression.skill_points_between(old, new),
            progression.attribute_points_between(old, new),
        )
        assert old > new or levels.cost(old, new, {}) == progression.rank_cost(old, new)


def test_hit_points_and_wounds_are_the_same():
    for strength in range(4):
        most = BOOK.hp.max.value({"for": strength})
        assert most == health.maximum_hp(strength)
        for hp in range(most + 1):
            fitting = (s.wound for s in BOOK.hp.states if s.when.holds({"value": hp, "max": most}))
            assert next(fitting, 0) == health.wound_penalty(hp, most)
