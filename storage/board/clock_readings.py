"""The clocks as the last round read them."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database
from storage.records import Records


@dataclass(frozen=True)
class ClockReading:
    wall: datetime
    uptime: float | None
    # The wall clock's time, less all its jumps.
    steady: datetime
    # In steady time: when the wall clock last jumped by more than a day.
    date_jumped_at: datetime | None = None
    id: int = 1

    def on_the_wall(self, steady: datetime) -> datetime:
        """What to show a person for that steady time."""
        return self.wall + (steady - self.steady)


_READINGS = Records("clock_reading", ClockReading)


def last(db: Database) -> ClockReading | None:
    return _READINGS.first(db, "")


def save(db: Database, reading: ClockReading) -> None:
    _READINGS.save(db, reading)
