"""Gauges, such as hit points: values between 0 and a maximum, and the steps that move them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.health import within_range
from rules.sheet import Sheet, Stat, Tally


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


@dataclass(frozen=True)
class Gauge:
    stat: Stat
    maximum: Callable[[Sheet], int]
    knocks_out: bool = False  # then a higher maximum does not lift it from 0

    def level(self, sheet: Sheet) -> Level:
        return Level(sheet[self.stat], self.maximum(sheet))

    def resizing(self, level: Level, sheet: Sheet) -> Step:
        """From this level's maximum to the sheet's."""
        return Step(Move.RESIZE, self.maximum(sheet) - level.maximum, self.knocks_out)


HIT_POINTS = Gauge(Tally.HP, lambda sheet: sheet.max_hp, knocks_out=True)
GAUGES: dict[Stat, Gauge] = {HIT_POINTS.stat: HIT_POINTS}
