"""The default rulebook plays as its chapter of rules says."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forumbridge.rulebook.loading import DEFAULT_RULEBOOK as BOOK
from rules.checks import judge, odds, percent
from rules.dice.throwing import throw
from rules.gauges import level_of, resizing
from rules.rulebook import Outcome
from rules.sheet import Injury, Sheet

CHECK, LEVELS = BOOK.first_check, BOOK.levels


def outcome(die, threshold, tie_succeeds):
    names = {"tie_succeeds": int(tie_succeeds)}
    judged = judge(CHECK, names, threshold, throw(CHECK.dice, names, lambda _: die))
    return CHECK.outcomes[judged.row].result


def sheet(hp, strength=1):
    return Sheet({"hp": hp, "for": strength}, rulebook=BOOK)


def test_it_has_the_keys_that_campaigns_store():
    skills = """acrobatics melee_weapons ranged_weapons athletics knowledge demolition stealth
        animal_handling sleight_of_hand computers intimidation throwing mechanics piloting first_aid
        investigation resistance survival deception vigilance"""
    levels = {"very_easy": 5, "easy": 2, "medium": 0, "hard": -2, "very_hard": -5}
    assert list(BOOK.attributes) == ["dex", "for", "sag"]
    assert {key: each.max for key, each in BOOK.skills.items()} == dict.fromkeys(skills.split(), 18)
    assert {key: each.value for key, each in BOOK.difficulties.items()} == levels
    assert not CHECK.owner_may_roll and not BOOK.anyone_rolls_free_dice


def test_the_threshold_adds_everything_with_no_floor_and_no_cap():
    assert CHECK.threshold.value({"rank": 18, "difficulty": 5, "bonus": 3, "mod": 4}) == 30
    assert CHECK.threshold.value({"difficulty": -5, "wound": -4, "mod": -1}) == -10


@pytest.mark.parametrize("tie_succeeds", [False, True])
def test_a_die_succeeds_below_the_threshold_and_one_and_twenty_are_critical(tie_succeeds):
    for threshold, die in product(range(-3, 25), range(2, 20)):
        succeeds = die < threshold or (tie_succeeds and die == threshold)
        expected = Outcome.SUCCESS if succeeds else Outcome.FAILURE
        assert outcome(die, threshold, tie_succeeds) is expected
    assert outcome(1, -5, tie_succeeds) is Outcome.CRITICAL_SUCCESS
    assert outcome(20, 20, tie_succeeds) is outcome(20, 30, False) is Outcome.CRITICAL_FAILURE


def test_the_chance_of_success_stays_between_5_and_95():
    chances = [percent(odds(CHECK, {}, n).success) for n in (-9, 2, 3, 11, 20, 99)]
    assert chances == [5, 5, 10, 50, 95, 95]


@pytest.mark.parametrize(
    ("hp", "penalty", "injury"),
    [
        (35, 0, Injury.UNHURT),
        (18, 0, Injury.GRAZED),
        (17, -2, Injury.WOUNDED),
        (9, -2, Injury.WOUNDED),
        (8, -4, Injury.BADLY_WOUNDED),
        (0, -4, Injury.UNCONSCIOUS),
    ],
)
def test_wounds_set_in_at_a_half_and_a_quarter(hp, penalty, injury):
    assert (sheet(hp).penalty, sheet(hp).condition) == (penalty, injury)


def test_exactly_a_half_and_exactly_a_quarter_count():
    assert [sheet(hp, 2).penalty for hp in (21, 20, 11, 10)] == [0, -2, -2, -4]


def test_strength_brings_hit_points_but_wakes_nobody():
    def followed(old, new):
        level = level_of(old, "hp")
        return {"hp": resizing("hp", level, new).taken_from(level).value}

    assert [followed(sheet(hp, 1), sheet(hp, 2))["hp"] for hp in (35, 3, 0)] == [40, 8, 0]
    assert [followed(sheet(hp, 2), sheet(hp, 1))["hp"] for hp in (40, 3)] == [35, 3]


def test_the_first_ten_levels():
    expected = [0, 100, 300, 600, 1000, 1500, 2100, 2800, 3600, 4500]
    assert [LEVELS.xp_for(level) for level in range(1, 11)] == expected


@given(st.integers(1, 10**6))
def test_a_level_starts_exactly_at_its_xp(level):
    start, following = LEVELS.xp_for(level), LEVELS.xp_for(level + 1)
    assert LEVELS.level_at(start) == LEVELS.level_at(following - 1) == level


@given(st.integers(1, 60), st.integers(1, 60))
def test_each_level_gives_three_skill_points_and_each_even_one_an_attribute_point(one, other):
    low, high = sorted((one, other))
    even = sum(level % 2 == 0 for level in range(low + 1, high + 1))
    assert LEVELS.points(low, high, {}) == (3 * (high - low), even)
    assert LEVELS.points(high, low, {}) == (3 * (low - high), -even)


@pytest.mark.parametrize(("old", "new", "cost"), [(0, 18, 50), (4, 5, 2), (7, 10, 8), (3, 4, 1)])
def test_higher_ranks_cost_more(old, new, cost):
    assert LEVELS.cost(old, new, {}) == cost
