"""Gauges, such as hit points: values between 0 and a maximum, and the steps that move them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.rulebook import HP
from rules.sheet import Sheet, Stat


class Level(NamedTuple):
    value: int = 0
    maximum: int = 0


class Move(StrEnum):
    ADD = "add"
    FILL = "fill"
    SET = "set"
    RESIZE = "resize"  # the maximum moves; the value rises with it, and falls only if it must


@dataclass(frozen=True)
class Step:
    """What was asked of a gauge, whatever came of it."""

    move: Move
    amount: int = 0
    unless_empty: bool = False  # as first aid, which lifts nobody from 0

    def is_wasted_on(self, value: int) -> bool:
        return self.unless_empty and value == 0

    def taken_from(self, level: Level) -> Level:
        value, maximum = level
        if self.move is Move.RESIZE:
            maximum += self.amount
        reached = {
            Move.ADD: value + self.amount,
            Move.FILL: maximum,
            Move.SET: self.amount,
            Move.RESIZE: value + max(0, self.amount),
        }[self.move]
        return Level(0 if self.is_wasted_on(value) else within_range(reached, maximum), maximum)


def within_range(value: int, maximum: int) -> int:
    return max(0, min(value, maximum))


def level_of(sheet: Sheet, gauge: Stat) -> Level:
    return Level(sheet[gauge], sheet.maximum(gauge))


def resizing(gauge: Stat, level: Level, sheet: Sheet) -> Step:
    """Return the step from this level's maximum to the sheet's.

    It wakes nobody who was knocked out.
    """
    knocks_out = gauge == HP and level.maximum > 0
    return Step(Move.RESIZE, sheet.maximum(gauge) - level.maximum, knocks_out)


def gauges_of(sheet: Sheet) -> list[Stat]:
    return list(sheet.rulebook.gauges)


def followed(old: Sheet, new: Sheet) -> dict[Stat, int]:
    """Return where each gauge is, once it has followed its maximum from one sheet to the other."""
    levels = {gauge: level_of(old, gauge) for gauge in gauges_of(old)}
    return {g: resizing(g, level, new).taken_from(level).value for g, level in levels.items()}
