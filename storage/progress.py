"""How far the poller has come on the board as a whole, and the clocks as it last read them."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from storage.database import transaction
from storage.records import Records, Row, from_row, select


@dataclass(frozen=True)
class Progress:
    id: int = 1
    board_url: str | None = None
    # The newest post at the first start. No tag up to it is ever run.
    first_start_post_id: int | None = None
    # The highest post id that the last round was allowed to take.
    ceiling: int = 0
    newest_listed: int = 0
    swept_at: datetime | None = None
    # When a watched topic last had a new post.
    active_at: datetime | None = None
    succeeded_at: datetime | None = None
    # Rounds that failed in a row.
    failures: int = 0
    # The board asked for no request until then.
    paused_until: datetime | None = None
    # The time booked by requests to sections of which the index says nothing.
    searched_until: datetime | None = None
    # The first thing that went wrong in the last round, in French and in English.
    trouble: tuple[str, ...] = ()
    # The webhook was last told that the bot is not answering.
    outage_announced: bool = False
    # The webhook asked for no message until then.
    webhook_due_at: datetime | None = None
    # Before the first start: since when the GM may have been posting tags for the bot.
    awaited_since: datetime | None = None
    # The newest post at a first start that looked back for such tags.
    looked_back_from: int = 0
    highest_on_index: int = 0
    # The index's newest post when it fell far below that, until it moves again.
    fell_to: int | None = None
    # The GM has said that the posts up to this id are no sign of a restored board.
    not_rewound_up_to: int = 0
    # How many times the board has gone back to ids that it had already given out.
    era: int = 0
    # The campaign came from a backup, so the board may show replies that it does not know.
    is_restored: bool = False
    # No copy was left of what the GM had decided since that backup.
    has_lost_decisions: bool = False
    # Every section is to be searched once for replies later than this post.
    search_board_from: int | None = None
    # No new roll gets this number or a lower one.
    highest_shown_roll: int = 0
    # The same, from a restore until the bot has read which numbers the board shows.
    highest_possible_roll: int = 0
    # The time booked by looking at old posts again.
    reread_until: datetime | None = None
    # When the spare copy of the campaign was last made.
    spared_at: datetime | None = None
    # When the board last took a post from the bot, and how long it wants between two.
    wrote_at: datetime | None = None
    flood_seconds: float = 0
    flood_met_at: datetime | None = None
    # In a row.
    refused_logins: int = 0
    login_refused_at: datetime | None = None
    # When the GMs were last sent a private message about what waits for them.
    gms_told_at: datetime | None = None
    # As its index gives it.
    board_name: str = ""


_PROGRESS = Records("progress", Progress)


def get(db: Database) -> Progress:
    rows = select(db, "SELECT * FROM progress")
    return _progress(rows[0]) if rows else Progress()


@lru_cache(maxsize=1)
def _progress(row: Row) -> Progress:
    """Every step of a round asks for it, and it seldom changes in between."""
    return from_row(Progress, row)


def update(db: Database, **changes: Any) -> None:
    before = get(db)
    if any(getattr(before, name) != value for name, value in changes.items()):
        with transaction(db):
            _PROGRESS.save(db, replace(get(db), **changes))


def start_afresh(db: Database) -> None:
    """Forget every cursor, as before the first start."""
    with transaction(db):
        before = get(db)
        _PROGRESS.save(db, Progress(era=before.era, outage_announced=before.outage_announced))
        for table in ("sections", "topics", "looked_up_topics"):
            db.execute(f"DELETE FROM {table}")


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
        """Return what to show a person for that steady time."""
        return self.wall + (steady - self.steady)


_READINGS = Records("clock_reading", ClockReading)


def last_clock_reading(db: Database) -> ClockReading | None:
    return _READINGS.first(db, "")


def save_clock_reading(db: Database, reading: ClockReading) -> None:
    with transaction(db):
        if reading != last_clock_reading(db):
            _READINGS.save(db, reading)
