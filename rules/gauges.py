"""Gauges, such as hit points: values between 0 and a maximum, and the steps that move them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.rulebook import Rulebook
from rules.sheet import Sheet, Stat, gauge_and_topic


class Level(NamedTuple):
    value: int = 0
    maximum: int = 0


class Move(StrEnum):
    ADD = "add"
    FILL = "fill"
    SET = "set"
    # These three move the maximum, and the value falls only if it must.
    RESIZE = "resize"  # the value rises with it; formats 1 and 2 hold such steps
    FOLLOW = "follow"  # the same, but counted from where play last left the gauge
    LIMIT = "limit"  # like FOLLOW, for a gauge that does not rise with its maximum


FOLLOWING = (Move.FOLLOW, Move.LIMIT)


@dataclass(frozen=True)
class Step:
    """What was asked of a gauge, whatever came of it."""

    move: Move
    amount: int = 0
    unless_empty: bool = False  # as first aid, which lifts nobody from 0

    def is_wasted_on(self, value: int) -> bool:
        return self.unless_empty and value == 0

    def taken_from(self, level: Level, settled: Level | None = None) -> Level:
        """``settled`` is where play last left it, so that a maximum can go and come back."""
        value, maximum = level
        if self.move in FOLLOWING:
            start, maximum = settled or level, maximum + self.amount
            is_out = start.maximum > 0 and self.is_wasted_on(start.value)
            rise = 0 if is_out or self.move is Move.LIMIT else max(0, maximum - start.maximum)
            return Level(within_range(start.value + rise, maximum), maximum)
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


def resizing(stat: Stat, level: Level, sheet: Sheet) -> Step:
    """Return the step from this level's maximum to the sheet's. It wakes nobody."""
    gauge = sheet.rulebook.gauges.get(gauge_and_topic(stat)[0])
    move = Move.LIMIT if gauge and gauge.starts_empty else Move.FOLLOW
    return Step(move, sheet.maximum(stat) - level.maximum, gauge is sheet.rulebook.hp)


def is_a_gauge(stat: Stat, rulebook: Rulebook) -> bool:
    return gauge_and_topic(stat)[0] in rulebook.gauges


def gauges_of(sheet: Sheet) -> list[Stat]:
    """List where the sheet keeps gauges: its own, then those of the topics apart."""
    apart = (stat for stat in sheet.values if "@" in stat and is_a_gauge(stat, sheet.rulebook))
    return [*sheet.rulebook.gauges, *apart]
