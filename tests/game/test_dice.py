from collections import Counter

import pytest

from forumbridge.game.dice import keyed_dice, keyed_other_dice
from forumbridge.game.game import Game
from rules.dice.throwing import Draw

DICE = keyed_dice(bytes(range(32)))
D20 = range(1, 21)
# The 99.9th percentiles of chi-squared, by degrees of freedom.
CHI_SQUARED = {19: 43.8, 399: 492.0}


# Cast by release 1.0.0. If one changes, old posts replay with other dice after a restore.
@pytest.mark.parametrize(
    ("key", "dice"),
    [
        ("1", [4, 15, 3, 10, 3, 16, 15, 2, 16, 15, 3, 12]),
        ("1287", [2, 20, 15, 8, 18, 8, 19, 17, 5, 12, 16, 17]),
        ("admin-é", [17, 12, 9, 9, 18, 7, 16, 6, 12, 18, 11, 20]),
    ],
)
def test_a_secret_gives_the_dice_that_it_always_gave(key, dice):
    assert [DICE(key, place) for place in range(12)] == dice


def test_so_it_does_where_the_first_bytes_drawn_would_favour_low_faces():
    dice = {104: 7, 356: 20, 552: 14, 555: 13, 616: 17, 1073: 1}
    assert {place: DICE("1287", place) for place in dice} == dice


def is_even(draws, possible):
    counts, expected = Counter(draws), len(draws) / len(possible)
    assert counts.keys() == set(possible)
    spread = sum((count - expected) ** 2 / expected for count in counts.values())
    return spread < CHI_SQUARED[len(possible) - 1]


def test_the_faces_come_up_evenly():
    assert is_even([DICE(str(post), place) for post in range(5000) for place in range(10)], D20)


@pytest.mark.parametrize(
    "die",
    [
        lambda n: DICE("1287", n),
        lambda n: DICE(str(n), 0),
        lambda n: keyed_dice(n.to_bytes(32))("1287", 0),
    ],
    ids=["place", "post", "secret"],
)
def test_a_die_says_nothing_of_that_of_the_next(die):
    pairs = [(die(n), die(n + 1)) for n in range(0, 16_000, 2)]
    assert is_even(pairs, [(one, other) for one in D20 for other in D20])


def test_a_post_and_a_place_are_not_run_together():
    assert [DICE("1", 10 + n) for n in range(10)] != [DICE("11", n) for n in range(10)]


OTHERS = keyed_other_dice(bytes(range(32)))


def test_the_other_dice_of_a_secret_never_change_either():
    draws = [Draw(100), Draw(100, 1), Draw(100, 0, 1), Draw(100, 0, 0, 1), Draw(1000)]
    assert [OTHERS("1287", 3, "", draw) for draw in draws] == [9, 7, 91, 89, 718]
    assert OTHERS("1287", 3, "effect", Draw(1000)) == 882


def test_the_dice_of_one_roll_are_even_and_say_nothing_of_each_other():
    pairs = [
        tuple(OTHERS(str(post), 0, "", Draw(20, 0, n)) for n in (1, 2)) for post in range(8000)
    ]
    assert is_even(pairs, [(one, other) for one in D20 for other in D20])


def test_the_first_d20_of_any_roll_is_the_one_that_its_place_always_had():
    face_of = Game(None, None, None, None, DICE, OTHERS).faces("1287", 1)
    assert face_of(Draw(20)) == 20
    assert face_of(Draw(20, 0, 1)) == OTHERS("1287", 1, "", Draw(20, 0, 1))
