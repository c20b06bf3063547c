"""The time that waits are measured by, which goes on steadily when the computer's clock jumps.

Steady time starts out equal to the wall clock. Each round stores a reading of both, and the next
reading adds the time that has really passed. Every time in the poller's tables is a steady one.
"""

import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from storage import progress
from storage.database import Database
from storage.progress import ClockReading

# It gives the wall clock's time. If it also has an ``uptime()``, jumps are measured by that.
Clock = Callable[[], datetime]

_SMALLEST_JUMP = timedelta(seconds=2)
# Over a longer gap the computer may have been restarted, so its uptime is only a lower bound.
_UPTIME_IS_EXACT_FOR = timedelta(hours=1)
_LONGEST_LIKELY_GAP = timedelta(days=60)
# Long enough for any retry to fall due.
_UNLIKELY_GAP_COUNTS_AS = timedelta(minutes=10)
_DATE_IS_DOUBTED_FOR = timedelta(hours=1)


class SystemClock:
    def __call__(self) -> datetime:
        return datetime.now(UTC)

    def uptime(self) -> float:
        """Return seconds since the computer started, sleep included. Nobody can set it."""
        if sys.platform == "win32":
            return time.monotonic()
        return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


system_clock: Clock = SystemClock()


def read_clock(clock: Clock, last: ClockReading | None = None) -> ClockReading:
    wall = clock()
    uptime = clock.uptime() if hasattr(clock, "uptime") else None
    if last is None:
        return ClockReading(wall, uptime, steady=wall)
    shown = wall - last.wall
    jump = shown - _really_passed(shown, last.uptime, uptime)
    steady = last.steady + shown - (jump if abs(jump) >= _SMALLEST_JUMP else timedelta())
    date_jumped_at = steady if abs(jump) > timedelta(days=1) else last.date_jumped_at
    return ClockReading(wall, uptime, steady, date_jumped_at)


def _really_passed(shown: timedelta, before: float | None, uptime: float | None) -> timedelta:
    at_least = timedelta()
    if before is not None and uptime is not None and uptime >= before:
        at_least = timedelta(seconds=uptime - before)
        if at_least < _UPTIME_IS_EXACT_FOR:
            return at_least
    return max(at_least, shown if shown <= _LONGEST_LIKELY_GAP else _UNLIKELY_GAP_COUNTS_AS)


def campaign_time(db: Database, clock: Clock) -> ClockReading:
    return read_clock(clock, progress.last_clock_reading(db))


def note_the_time(db: Database, clock: Clock) -> ClockReading:
    """Read the clocks as a round begins. The round stores this reading when it ends.

    After a jump or a long gap it is also stored at once, before any time that is counted from it.
    """
    last = progress.last_clock_reading(db)
    reading = read_clock(clock, last)
    if not (last and _follows(last, reading)):
        progress.save_clock_reading(db, reading)
    return reading


def _follows(last: ClockReading, reading: ClockReading) -> bool:
    if last.uptime is None or reading.uptime is None:
        return False
    is_soon = 0 <= reading.uptime - last.uptime < _UPTIME_IS_EXACT_FOR.total_seconds() / 2
    return is_soon and reading.steady - last.steady == reading.wall - last.wall


def date_is_in_doubt(reading: ClockReading) -> bool:
    """Tell whether the date has just jumped by more than a day, and may well be put right."""
    jumped_at = reading.date_jumped_at
    return jumped_at is not None and reading.steady - jumped_at < _DATE_IS_DOUBTED_FOR
