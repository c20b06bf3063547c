"""A check seen as a die with named faces: one plain die, each outcome on a run of its faces."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from rules.dice.expressions import DiceTerm
from rules.rulebook import Check


def face_counts(check: Check) -> list[int] | None:
    """Count the faces that show each outcome. Return None if the check is more than such a die."""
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


def starts_at_the_top(check: Check) -> bool:
    """Tell whether such a die has its first outcome on its highest faces."""
    first = check.outcomes[0].when
    return first is not None and not first.holds({"die": 1, "total": 1})


def die_of(counts: Sequence[int], from_the_top: bool = False) -> tuple[str, list[str | None]]:
    """Return the dice of such a check, and the condition of each outcome."""
    *ends, sides = accumulate(counts)
    sign = ">=" if from_the_top else "<="
    conditions = [
        f"die {'=' if length == 1 else sign} {sides + 1 - end if from_the_top else end}"
        for end, length in zip(ends, counts, strict=False)
    ]
    return f"1d{sides}", [*conditions, None]
