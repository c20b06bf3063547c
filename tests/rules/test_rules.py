import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import health, money, progression
from rules.health import Condition
from rules.house import HouseRules
from rules.roll import Difficulty, Outcome, outcome, success_percent, threshold

BOOK = HouseRules()


def test_the_threshold_adds_everything_with_no_floor_and_no_cap():
    assert [threshold(10, d, 0, 0, 0) for d in Difficulty] == [15, 12, 10, 8, 5]
    assert threshold(18, Difficulty.VERY_EASY, 3, 0, 4) == 30
    assert threshold(0, Difficulty.VERY_HARD, 0, -4, -1) == -10


@pytest.mark.parametrize(
    ("die", "limit", "expected"),
    [
        (9, 10, Outcome.SUCCESS),
        (10, 10, Outcome.FAILURE),
        (1, -5, Outcome.CRITICAL_SUCCESS),
        (20, 30, Outcome.CRITICAL_FAILURE),
    ],
)
def test_a_die_succeeds_strictly_below_the_threshold(die, limit, expected):
    assert outcome(die, limit, BOOK) is expected


def test_a_house_rule_makes_a_tie_succeed_but_never_a_twenty():
    house = HouseRules(tie_succeeds=True)
    assert outcome(10, 10, house) is Outcome.SUCCESS
    assert outcome(20, 20, house) is Outcome.CRITICAL_FAILURE


def test_the_chance_of_success_stays_between_5_and_95():
    assert [success_percent(n, BOOK) for n in (-9, 2, 3, 11, 20, 99)] == [5, 5, 10, 50, 95, 95]


@pytest.mark.parametrize(
    ("hp", "penalty", "condition"),
    [
        (35, 0, Condition.UNHURT),
        (18, 0, Condition.GRAZED),
        (17, -2, Condition.WOUNDED),
        (9, -2, Condition.WOUNDED),
        (8, -4, Condition.BADLY_WOUNDED),
        (0, -4, Condition.UNCONSCIOUS),
    ],
)
def test_wounds_set_in_at_a_half_and_a_quarter(hp, penalty, condition):
    assert (health.wound_penalty(hp, 35), health.condition(hp, 35)) == (penalty, condition)


def test_exactly_a_half_and_exactly_a_quarter_count():
    assert [health.wound_penalty(hp, 40) for hp in (21, 20, 11, 10)] == [0, -2, -2, -4]


def test_strength_brings_hit_points_but_wakes_nobody():
    assert [health.hp_with_strength(hp, 1, 2) for hp in (35, 3, 0)] == [40, 8, 0]
    assert [health.hp_with_strength(hp, 2, 1) for hp in (40, 3)] == [35, 3]


def test_armour_never_heals():
    assert health.damage_through(3, health.armour(2, resisting=True)) == 0


def test_the_first_ten_levels():
    expected = [0, 100, 300, 600, 1000, 1500, 2100, 2800, 3600, 4500]
    assert [progression.xp_for_level(level) for level in range(1, 11)] == expected


@given(st.integers(1, 10**7))
def test_a_level_starts_exactly_at_its_xp(level):
    start, following = progression.xp_for_level(level), progression.xp_for_level(level + 1)
    assert progression.level_at(start) == progression.level_at(following - 1) == level


@given(st.integers(1, 60), st.integers(1, 60))
def test_each_even_level_gives_an_attribute_point(one, other):
    low, high = sorted((one, other))
    even = sum(level % 2 == 0 for level in range(low + 1, high + 1))
    assert progression.attribute_points_between(low, high) == even
    assert progression.attribute_points_between(high, low) == -even


@pytest.mark.parametrize(("old", "new", "cost"), [(0, 18, 50), (4, 5, 2), (7, 10, 8), (3, 4, 1)])
def test_higher_ranks_cost_more(old, new, cost):
    assert progression.rank_cost(old, new) == cost


@given(st.integers(-(10**9), 10**9), st.integers(1, 50))
def test_shares_keep_the_total_and_favour_the_first(total, count):
    shares = money.shares(total, count)
    sizes = [abs(share) for share in shares]
    assert sum(shares) == total
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] - sizes[-1] <= 1


def test_interest_is_simple_and_rounded_up():
    assert [money.owed_for(*loan) for loan in ((5000, 10), (101, 1), (7, 0))] == [5500, 103, 7]


def test_a_repayment_goes_to_the_oldest_debt_first():
    assert money.repayments(150, [100, 100, 100]) == [100, 50, 0]
