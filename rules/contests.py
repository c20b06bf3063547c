"""Two rolls against each other."""

from typing import NamedTuple

from rules.roll import Outcome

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
    """By a success with the better result, then the larger margin. A tie goes to the defence."""
    return attack.succeeded and (defence is None or _merit(attack) > _merit(defence))


def _merit(showing: Showing) -> tuple[int, int]:
    return _WORST_FIRST.index(showing.outcome), showing.margin
