"""A check: its dice are thrown, and the first row that fits gives the outcome. Two may oppose."""

from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from rules.dice.chances import WORK, chances
from rules.dice.expressions import Names, held
from rules.dice.throwing import Die, Throw
from rules.rulebook import Check, Outcome


@dataclass(frozen=True)
class Judged:
    """How a throw turned out. Dice with no check have no threshold, margin or row."""

    dice: tuple[Die, ...]
    die: int
    total: int
    threshold: int | None = None
    margin: int | None = None
    row: int | None = None  # in the check's outcomes

    @property
    def names(self) -> dict[str, int]:
        """Return what an outcome knows of it."""
        return {
            "die": self.die,
            "total": self.total,
            "threshold": self.threshold or 0,
            "margin": self.margin or 0,
        }


@dataclass(frozen=True)
class CheckOdds:
    rows: tuple[float, ...]  # the probability of each outcome
    success: float
    samples: int | None = None  # how many throws an estimate comes from; None if it is exact

    @property
    def estimated(self) -> bool:
        return self.samples is not None


def percent(probability: float) -> int:
    """Round to a percentage that is never 0 or 100 for what may go either way."""
    certain = not 1e-12 < probability < 1 - 1e-12
    return round(100 * probability) if certain else held(round(100 * probability), 1, 99)


def judge(check: Check, names: Names, threshold: int | None, thrown: Throw) -> Judged:
    margin = held((thrown.total - (threshold or 0)) * (-1 if check.low_is_better else 1))
    figures = (thrown.dice, thrown.die, thrown.total, threshold, margin)
    known = {**names, **Judged(*figures).names}
    fits = (n for n, row in enumerate(check.outcomes) if not row.when or row.when.holds(known))
    return Judged(*figures, next(fits))


def odds(check: Check, names: Names, threshold: int | None, work: int = WORK) -> CheckOdds:
    """``work`` bounds the effort, whatever the check."""
    used = {name: names.get(name, 0) for name in check.uses()}
    steps = 40 + len(used) + sum(len(row.when.text) for row in check.outcomes if row.when)
    found = chances(check.dice, used, steps, work)
    rows = [0.0] * len(check.outcomes)
    for (die, total), p in found.results.items():
        rows[judge(check, used, threshold, Throw((), die, total)).row or 0] += p
    success = fsum(p for p, row in zip(rows, check.outcomes, strict=True) if row.succeeds)
    return CheckOdds(tuple(rows), success, found.samples)


_WORST_FIRST = (
    Outcome.CRITICAL_FAILURE,
    Outcome.FAILURE,
    None,
    Outcome.SUCCESS,
    Outcome.CRITICAL_SUCCESS,
)


class Showing(NamedTuple):
    """How well one side did."""

    outcome: Outcome | None
    margin: int

    @property
    def succeeded(self) -> bool:
        return self.outcome is not None and self.outcome.succeeded


def wins(attack: Showing, defence: Showing | None) -> bool:
    """Tell whether the attack wins: it must succeed, with a better result or a larger margin.

    A tie goes to the defence.
    """
    return attack.succeeded and (defence is None or _merit(attack) > _merit(defence))


def _merit(showing: Showing) -> tuple[int, int]:
    return _WORST_FIRST.index(showing.outcome), showing.margin
