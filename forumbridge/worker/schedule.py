"""Running rounds for as long as the service does: often during a scene, rarely otherwise."""

import logging
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event, Lock

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from forumbridge.config import Config, load_config
from forumbridge.failures import EXPECTED, explain
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.clock import campaign_time, read_clock
from forumbridge.worker.poller import Poller
from forumbridge.worker.round import next_round_at
from forumbridge.worker.webhook import announce_failure
from storage.database import connect

log = logging.getLogger(__name__)

AFTER_A_FAILURE = timedelta(seconds=30)
_WHILE_NOT_SET_UP = timedelta(seconds=1)
_SMALLEST_JUMP_SECONDS = 1

_BUG = phrase(
    "The last round caused an internal error. The bot will try again; if it lasts, please report "
    "the error with the log."
)


class Schedule:
    def __init__(self, poller: Poller) -> None:
        self.poller = poller
        # Why the last round could not run at all. It is kept here since the disk may be the cause.
        self.failure: Text | None = None
        self._time = read_clock(poller.clock)
        self.next_round_at = self._time.wall
        self._problems: list[Text] = []
        self._woken = Event()
        self._planning = Lock()
        self._clock_offset = _clock_offset()
        # With one thread, a round that is planned during another waits for it.
        self._scheduler = BackgroundScheduler(
            timezone=UTC, executors={"default": ThreadPoolExecutor(1)}
        )

    def start(self) -> None:
        self._scheduler.start()
        self._plan()

    def stop(self) -> None:
        """Wait for the request under way, so that no reply is left unsure."""
        with self._planning:
            self.poller.stopping.set()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=True)
        self.poller.close()

    def wake(self) -> None:
        """Have a round at once: the settings have changed, or a reply has been queued."""
        self._woken.set()
        self._run_in(timedelta())

    def keep_time(self) -> None:
        """Plan the next round again if the clock was set. Call it every second or so.

        APScheduler waits for a time on the wall clock, however far that has moved away.
        """
        before, self._clock_offset = self._clock_offset, _clock_offset()
        if abs(self._clock_offset - before) > _SMALLEST_JUMP_SECONDS:
            self._run_in(timedelta())

    def _plan(self) -> None:
        is_set_up = self.poller.home.config_file.exists()
        self._run_in(
            self.next_round_at - self._follow_the_clock() if is_set_up else _WHILE_NOT_SET_UP
        )

    def _run_in(self, wait: timedelta) -> None:
        with self._planning:
            if self._scheduler.running and not self.poller.stopping.is_set():
                self._scheduler.remove_all_jobs()
                # Asked under the lock, so that a round which is ending cannot undo a wake.
                at = datetime.now(UTC) + (timedelta() if self._woken.is_set() else wait)
                self._scheduler.add_job(self._run, "date", run_date=at, misfire_grace_time=None)

    def _run(self) -> None:
        try:
            self.tick()
        finally:
            self._plan()

    def tick(self) -> None:
        """Run a round if one is due. The configuration is read anew for each."""
        if self.poller.stopping.is_set():
            return
        if self._follow_the_clock() < self.next_round_at and not self._woken.is_set():
            return
        self._woken.clear()
        if not self.poller.home.config_file.exists():
            return
        self.next_round_at = self._time.wall + AFTER_A_FAILURE
        config = None
        try:
            config = load_config(self.poller.home)
            self._run_round(config)
            self.failure = None
        except EXPECTED as error:
            log.error("%s", explain(error).en)
            self._fail(config, explain(error))
        except Exception:
            log.exception("The round failed.")
            self._fail(config, _BUG)

    def _follow_the_clock(self) -> datetime:
        """Return the wall clock's time. If it has jumped, the next round moves with it."""
        before, self._time = self._time, read_clock(self.poller.clock, self._time)
        self.next_round_at += self._time.on_the_wall(before.steady) - before.wall
        return self._time.wall

    def _run_round(self, config: Config) -> None:
        began = self._time.steady
        self._log_changes(self.poller.poll(config))
        wall = self._follow_the_clock()
        with closing(connect(self.poller.home.database_file)) as db:
            now = campaign_time(db, self.poller.clock).steady
            due = next_round_at(db, config, now - (self._time.steady - began), now)
        self.next_round_at = wall + (due - now)

    def _fail(self, config: Config | None, cause: Text) -> None:
        if config and self.failure is None:
            announce_failure(config, cause)
        self.failure = cause

    def _log_changes(self, problems: list[Text]) -> None:
        """A problem that lasts for days is logged once, and so is its end."""
        for problem in problems:
            if problem not in self._problems:
                log.warning("%s", problem.en)
        if self._problems and not problems:
            log.info("The board answers as it should again.")
        self._problems = problems


def _clock_offset() -> float:
    """It changes when the clock is set, and when the computer sleeps."""
    return time.time() - time.monotonic()
