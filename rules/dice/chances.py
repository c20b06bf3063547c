"""How likely each result of an expression is: exactly if that is quick, or else by sampling."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from math import comb, prod

from rules.dice.expressions import MAX_EXPLOSIONS, Expression, Names
from rules.dice.throwing import Draw, Handful, handfuls, throw

# In steps of about one multiplication and one addition, so that no clock is needed.
WORK = 400_000
_STEPS_A_DIE = 25
_FEWEST_SAMPLES = 20

Spread = dict[int, float]
"""The probability of each value."""


@dataclass(frozen=True)
class Chances:
    results: dict[tuple[int, int], float]  # by ``die`` and ``total``
    samples: int | None = None  # how many throws an estimate comes from; None if it is exact


class _TooSlow(Exception):
    pass


@dataclass
class _Budget:
    left: int

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise _TooSlow


def chances(
    expression: Expression, names: Names, steps_after: int = 0, work: int = WORK
) -> Chances:
    """``steps_after`` is what the caller will spend on each result, and counts as work."""
    terms = handfuls(expression, names)
    steps_each = len(expression.text) + steps_after
    try:
        budget = _Budget(work)
        spreads = [_spread(handful, budget) for handful in terms]
        budget.spend(prod(map(len, spreads)) * steps_each)
    except _TooSlow:
        steps_each += _STEPS_A_DIE * sum(2 + _most_throws(handful) for handful in terms)
        return _sampled(expression, names, max(_FEWEST_SAMPLES, 2 * work // steps_each))
    results: dict[tuple[int, int], float] = defaultdict(float)
    for case in product(*(spread.items() for spread in spreads)):
        rolled = tuple(value for value, _ in case)
        results[sum(rolled), expression.value(names, rolled)] += prod(p for _, p in case)
    return Chances(dict(results))


def _most_throws(handful: Handful) -> int:
    always_explodes = handful.explodes and handful.sides == 1
    return handful.count * (MAX_EXPLOSIONS if always_explodes else 1)


def _one_die(handful: Handful, budget: _Budget) -> Spread:
    sides, last = handful.sides, MAX_EXPLOSIONS if handful.explodes else 0
    if handful.rerolls_under:
        raise _TooSlow
    budget.spend(2 * sides * (last + 1))
    return {
        again * sides + face: sides ** -(again + 1)
        for again in range(last + 1)
        for face in range(1, sides + 1)
        if face < sides or again == last
    }


def _spread(handful: Handful, budget: _Budget) -> Spread:
    if not handful.keep:
        return {0: 1.0}
    faces = _one_die(handful, budget)
    if handful.keep < handful.count:
        return _best_of(handful, faces, budget)
    scores: Spread = defaultdict(float)
    for face, p in faces.items():
        scores[handful.score(face)] += p
    sums = {0: 1.0}
    for _ in range(handful.count):
        before, sums = sums, defaultdict(float)
        for score, p in scores.items():
            _add(sums, before, score, p, budget)
    return sums


def _best_of(handful: Handful, faces: Spread, budget: _Budget) -> Spread:
    """Go through the faces from the best, choosing how many dice show each.

    ``partial[n]`` holds the sums of the best ``n`` dice, while that is fewer than are kept.
    """
    partial: list[Spread] = [defaultdict(float) for _ in range(handful.keep)]
    partial[0][0] = 1.0
    done: Spread = defaultdict(float)
    worse = 1.0
    for face in sorted(faces, reverse=not handful.keeps_lowest):
        p, score = faces[face], handful.score(face)
        worse = max(0.0, worse - p)
        for placed in reversed(range(handful.keep)):
            left, wanted = handful.count - placed, handful.keep - placed
            budget.spend(5 * left)
            enough = sum(
                comb(left, n) * p**n * worse ** (left - n) for n in range(wanted, left + 1)
            )
            _add(done, partial[placed], wanted * score, enough, budget)
            for n in range(1, wanted):
                _add(partial[placed + n], partial[placed], n * score, comb(left, n) * p**n, budget)
    return done


def _add(into: Spread, sums: Spread, shift: int, weight: float, budget: _Budget) -> None:
    budget.spend(len(sums) + 5)
    for value, p in sums.items():
        into[value + shift] += p * weight


def _sampled(expression: Expression, names: Names, samples: int) -> Chances:
    """Sample from a fixed sequence (Knuth's 64-bit generator), so that an estimate never varies."""
    state = 0

    def face_of(draw: Draw) -> int:
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (state * draw.sides >> 64) + 1

    results: dict[tuple[int, int], float] = defaultdict(float)
    for _ in range(samples):
        thrown = throw(expression, names, face_of)
        results[thrown.die, thrown.total] += 1 / samples
    return Chances(dict(results), samples)
