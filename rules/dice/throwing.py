"""Throwing the dice of an expression. The faces are handed in."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rules.dice.expressions import (
    MAX_DICE,
    MAX_EXPLOSIONS,
    MAX_SIDES,
    Expression,
    Names,
    held,
    value_of,
)


class Draw(NamedTuple):
    """Which face is asked for. It stays the same when other dice join the throw or leave it."""

    sides: int
    group: int = 0  # which term, among those with this many sides
    number: int = 0  # which die of that term
    again: int = 0  # how often that die has been thrown already


FaceOf = Callable[[Draw], int]


class Die(NamedTuple):
    sides: int
    group: int
    number: int
    throws: tuple[int, ...]  # several if it exploded
    kept: bool = True
    is_rerolled: bool = False  # then its first throw does not count

    @property
    def face(self) -> int:
        return sum(self.throws[self.is_rerolled :])


@dataclass(frozen=True)
class Throw:
    dice: tuple[Die, ...]
    die: int  # what the dice alone gave, kept or counted
    total: int


@dataclass(frozen=True)
class Handful:
    """A dice term once its parts are worked out."""

    count: int
    sides: int
    explodes: bool
    keep: int
    keeps_lowest: bool
    goal: int | None
    counts_lowest: bool
    rerolls_under: int = 0

    def score(self, face: int) -> int:
        """Return what a die that is kept adds."""
        if self.goal is None:
            return face
        return int(face <= self.goal if self.counts_lowest else face >= self.goal)


def handfuls(expression: Expression, names: Names) -> list[Handful]:
    """Computed counts share what the written ones leave of the hundred dice."""
    room = MAX_DICE - sum(t.count for t in expression.dice if isinstance(t.count, int))
    found = []
    for term in expression.dice:
        count = value_of(term.count, names)
        if not isinstance(term.count, int):
            count = held(count, 0, room)
            room -= count
        sides = held(value_of(term.sides, names), 1, MAX_SIDES)
        keep = count if term.keep is None else held(value_of(term.keep, names), 0, count)
        goal = None if term.goal is None else value_of(term.goal, names)
        found.append(
            Handful(
                count,
                sides,
                term.explodes,
                keep,
                term.keeps_lowest,
                goal,
                term.counts_lowest,
                term.rerolls_under,
            )
        )
    return found


def throw(expression: Expression, names: Names, face_of: FaceOf, first_group: int = 0) -> Throw:
    """``first_group`` sets its dice apart from those of another expression with the same faces."""
    groups: Counter[int] = Counter()
    dice: list[Die] = []
    rolled = []
    for handful in handfuls(expression, names):
        thrown = _thrown(handful, first_group + groups[handful.sides], face_of)
        groups[handful.sides] += 1
        dice += thrown
        rolled.append(sum(handful.score(die.face) for die in thrown if die.kept))
    return Throw(tuple(dice), sum(rolled), expression.value(names, tuple(rolled)))


def _thrown(handful: Handful, group: int, face_of: FaceOf) -> list[Die]:
    sides, dice = handful.sides, []
    for number in range(handful.count):
        throws = [face_of(Draw(sides, group, number))]
        if is_rerolled := throws[0] < handful.rerolls_under:
            throws.append(face_of(Draw(sides, group, number, 1)))
        while handful.explodes and throws[-1] == sides and len(throws) <= MAX_EXPLOSIONS:
            throws.append(face_of(Draw(sides, group, number, len(throws))))
        dice.append(Die(sides, group, number, tuple(throws), is_rerolled=is_rerolled))
    ranked = sorted(dice, key=lambda die: die.face, reverse=not handful.keeps_lowest)
    for dropped in ranked[handful.keep :]:
        dice[dropped.number] = dropped._replace(kept=False)
    return dice


def keeping(cast: Iterable[Die], face_of: FaceOf) -> FaceOf:
    """Give the faces already cast, and ask only for those of new dice."""
    known = {
        Draw(die.sides, die.group, die.number, again): face
        for die in cast
        for again, face in enumerate(die.throws)
    }
    return lambda draw: known.get(draw) or face_of(draw)
