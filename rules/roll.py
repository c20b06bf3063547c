"""One d20 against a threshold."""

from enum import StrEnum

from rules.house import HouseRules

FACES = 20
MAX_BONUS = 3


class Difficulty(StrEnum):
    VERY_EASY = "very_easy"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    VERY_HARD = "very_hard"

    @property
    def modifier(self) -> int:
        return _MODIFIERS[self]


_MODIFIERS = dict(zip(Difficulty, (5, 2, 0, -2, -5), strict=True))


class Outcome(StrEnum):
    CRITICAL_SUCCESS = "critical_success"
    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical_failure"

    @property
    def succeeded(self) -> bool:
        return self in (Outcome.CRITICAL_SUCCESS, Outcome.SUCCESS)


def threshold(rank: int, difficulty: Difficulty, bonus: int, penalty: int, modifier: int) -> int:
    """No floor, no cap, and no attribute."""
    return rank + difficulty.modifier + bonus + penalty + modifier


def outcome(die: int, threshold: int, house: HouseRules) -> Outcome:
    if die == 1:
        return Outcome.CRITICAL_SUCCESS
    if die == FACES:
        return Outcome.CRITICAL_FAILURE
    if die < threshold or (house.tie_succeeds and die == threshold):
        return Outcome.SUCCESS
    return Outcome.FAILURE


def success_percent(threshold: int, house: HouseRules) -> int:
    winning = sum(outcome(die, threshold, house).succeeded for die in range(1, FACES + 1))
    return winning * 100 // FACES
