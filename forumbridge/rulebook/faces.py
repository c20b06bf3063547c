"""A check seen as a die with named faces: one plain die, each outcome on a run of its faces."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from rules.dice.expressions import DiceTerm
from rules.rulebook import Check


def face_counts(check: Check) -> list[int] | None:
    """How many faces show each outcome. None if the check is more than such a die."""
    die = check.dice.tree
    if not isinstance(die, DiceTerm) or not isinstance(die.sides, int) or check.threshold:
        return None
    conditions = [row.when for row in check.outcomes if row.when]
    reads_more = any(set(when.names) - {"die", "total"} for when in conditions)
    if reads_more or die != DiceTerm(0, 1, die.sides):
        return None

    def row_of(face: int) -> int:
        fits = (n for n, when in enumerate(conditions) if when.holds({"die": face, "total": face}))
        return next(fits, len(conditions))

    runs = [(row, len(list(run))) for row, run in groupby(map(row_of, range(1, die.sides + 1)))]
    in_order = list(range(len(check.outcomes)))
    if [row for row, _ in runs] not in (in_order, in_order[::-1]):
        return None
    return [length for _, length in sorted(runs)]


def die_of(counts: Sequence[int]) -> tuple[str, list[str | None]]:
    """The dice of such a check, and the condition of each outcome."""
    *ends, sides = accumulate(counts)
    conditions = [
        f"die = {end}" if length == 1 else f"die <= {end}"
        for end, length in zip(ends, counts, strict=False)
    ]
    return f"1d{sides}", [*conditions, None]
