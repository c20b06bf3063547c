"""Sets the wall clock for one process, as the bot and APScheduler both read it."""

import time
from datetime import datetime

_READERS = (
    "apscheduler.executors.base",
    "apscheduler.schedulers.base",
    "forumbridge.worker.clock",
    "forumbridge.worker.schedule",
)


def shift_the_wall_clock(monkeypatch, seconds_off):
    """``seconds_off`` is asked at each reading."""
    true_time = time.time

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), tz)

    monkeypatch.setattr(time, "time", lambda: true_time() + seconds_off())
    for module in _READERS:
        monkeypatch.setattr(f"{module}.datetime", Shifted)
