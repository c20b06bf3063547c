from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.chances import chances
from rules.dice.expressions import MAX_VALUE
from rules.dice.parsing import BadExpression, Problem, parse_condition, parse_expression
from rules.dice.throwing import keeping, throw

NAMES = {"rank": 3, "attribute": 2, "dex": 4, "d6_table": 9, "max": 8}


def thrown(text, *faces, names=NAMES):
    left = list(faces)
    result = throw(parse_expression(text, dice=True), names, lambda draw: left.pop(0))
    assert left == []
    return result


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("-7 / 2", -4),
        ("7 / 2", 3),
        ("-rank % 2", 1),
        ("min(rank, 2) + max (dex, 9)", 11),
        ("max - dex + d6_table", 13),
        ("(" * 99 + "1" + ")" * 99, 1),
        ("999999999999 * 999999999999", MAX_VALUE),
    ],
)
def test_an_expression_has_its_value(text, value):
    assert parse_expression(text).value(NAMES) == value


@pytest.mark.parametrize(
    ("text", "faces", "die", "total"),
    [
        ("2d6 + rank", [3, 4], 7, 10),
        ("1D100", [57], 57, 57),
        ("dex - d20", [15], 15, -11),
        ("2 * 1d6", [4], 4, 8),
        ("(rank + attribute)d10>=6", [6, 5, 10, 1, 7], 3, 3),
        ("3d10<=3", [3, 4, 1], 2, 2),
        ("4d6kh3", [1, 5, 2, 5], 12, 12),
        ("2d20kl1", [17, 4], 4, 4),
        ("3d10!kh(attribute)", [10, 10, 2, 9, 3], 31, 31),
        ("1d2!", [2] * 21, 42, 42),
        ("(rank - 9)d6 + 1", [], 0, 1),
        ("2d6kh5", [1, 2], 3, 3),
    ],
)
def test_dice_are_added_kept_exploded_and_counted(text, faces, die, total):
    result = thrown(text, *faces)
    assert (result.die, result.total) == (die, total)


def test_every_die_is_told_in_order_and_an_exploded_one_as_its_sum():
    dice = thrown("3d10!kh2", 4, 10, 3, 7).dice
    assert [(die.face, die.kept) for die in dice] == [(4, False), (13, True), (7, True)]


def test_computed_counts_and_sides_are_held_within_their_limits():
    dice = thrown(
        "(rank)d(rank * 9) + (rank)d6 + 2d(0 - rank)", *[1] * 100, names={"rank": 500}
    ).dice
    assert [die.sides for die in dice] == [1000] * 98 + [1, 1]


def test_more_dice_keep_those_already_cast():
    expression = parse_expression("(rank)d6 - 1d6", dice=True)
    before = thrown(expression.text, 1, 2, 3, 4)
    after = throw(expression, {"rank": 4}, keeping(before.dice, lambda draw: 6))
    assert [die.face for die in after.dice] == [1, 2, 3, 6, 4]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1+" * 100 + "1", Problem.TOO_LONG),
        ("", Problem.UNFINISHED),
        ("(1 + 2", Problem.UNFINISHED),
        ("2 d6", Problem.UNEXPECTED),
        ("2d6 kh1", Problem.UNEXPECTED),
        ("2 ** 8", Problem.UNEXPECTED),
        ("1.5", Problem.UNEXPECTED),
        ("__import__('os')", Problem.UNEXPECTED),
        ("9" * 16, Problem.TOO_LARGE),
        ("1 / 0", Problem.DIVISOR),
        ("1 % rank", Problem.DIVISOR),
        ("101d6", Problem.DICE_COUNT),
        ("60d6 + 41d4", Problem.DICE_COUNT),
        ("1d0", Problem.SIDES),
        ("1d1001", Problem.SIDES),
        ("(1d4)d6", Problem.DICE_NOT_ALLOWED),
        ("1d(1d6)", Problem.DICE_NOT_ALLOWED),
    ],
)
def test_a_wrong_expression_is_refused_with_its_cause(text, problem):
    with pytest.raises(BadExpression) as error:
        parse_expression(text, dice=True)
    assert error.value.problem is problem


def test_and_binds_before_or_and_a_condition_has_no_dice():
    assert parse_condition("rank = 3 or rank < 0 and dex > 9").holds(NAMES)
    assert not parse_condition("rank >= 4 or rank <= 3 and dex > 4").holds(NAMES)
    for wrong in ("1d6 >= 3", "rank", "1 < rank < 5"):
        with pytest.raises(BadExpression):
            parse_condition(wrong)


PIECES = [
    "1",
    "6",
    "d",
    "d6",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "!",
    "kh",
    ">=",
    "rank",
    " ",
    "min(",
    ",",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_refused_or_can_be_thrown(text):
    try:
        expression = parse_expression(text, dice=True)
    except BadExpression:
        return
    assert len(throw(expression, NAMES, lambda draw: draw.sides).dice) <= 100


D10 = icepool.d10.explode(depth=20)


def totals(found):
    spread = {}
    for (_, total), p in found.results.items():
        spread[total] = spread.get(total, 0) + p
    return spread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3d6 + rank", lambda: 3 @ icepool.d6 + 3),
        ("4d6kh3", lambda: icepool.d6.highest(4, 3)),
        ("5d8kl2", lambda: icepool.d8.lowest(5, 2)),
        ("2d10!", lambda: 2 @ D10),
        ("3d10!kh2", lambda: D10.highest(3, 2)),
        ("30d10>=6", lambda: 30 @ icepool.d10.map(lambda face: int(face >= 6))),
        (
            "max(1d6, 1d8) - 1d4 / 2",
            lambda: icepool.highest(icepool.d6, icepool.d8) - icepool.d4 // 2,
        ),
    ],
)
def test_exact_chances_are_those_of_icepool(text, expected):
    found, die = chances(parse_expression(text, dice=True), NAMES), expected()
    assert found.samples is None
    assert totals(found) == pytest.approx({n: float(die.probability(n)) for n in die}, abs=1e-12)


def test_kept_dice_that_are_counted_have_the_chances_of_all_their_throws():
    seen = [thrown("4d4kl2<=2", *faces).total for faces in product(range(1, 5), repeat=4)]
    found = chances(parse_expression("4d4kl2<=2", dice=True), {})
    assert totals(found) == pytest.approx({n: seen.count(n) / 256 for n in set(seen)})


def test_chances_that_would_be_slow_are_estimated_and_say_so():
    expression = parse_expression("10d1000", dice=True)
    found = chances(expression, {})
    assert found.samples > 1000 and found == chances(expression, {})
    assert sum(p for total, p in totals(found).items() if total > 5005) == pytest.approx(
        0.5, abs=0.04
    )
