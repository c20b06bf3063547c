"""Running rounds for as long as the service does: often during a scene, rarely otherwise."""

import logging
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from forumbridge.config import Config, load_config
from forumbridge.failures import EXPECTED, explain
from forumbridge.language import Text
from forumbridge.worker.clock import campaign_time, read_clock
from forumbridge.worker.poller import Poller
from forumbridge.worker.status.pace import next_round_at
from forumbridge.worker.status.webhook import announce_failure
from storage.database import connect

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
AFTER_A_FAILURE = timedelta(seconds=30)

_BUG = Text(
    "Le dernier passage a provoqué une erreur interne. Le bot réessaiera ; si cela dure, signalez "
    "l'erreur avec le journal.",
    "The last round caused an internal error. The bot will try again; if it lasts, please report "
    "the error with the log.",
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
        self._scheduler = BackgroundScheduler(timezone=UTC)

    def start(self) -> None:
        # It warns of every tick that falls during a round, which is as intended.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._scheduler.add_job(
            self.tick,
            "interval",
            seconds=TICK_SECONDS,
            max_instances=1,
            coalesce=True,
            misfire_grace_time=None,
        )
        self._scheduler.start()

    def stop(self) -> None:
        """Waits for the request under way, so that no reply is left unsure."""
        self.poller.stopping.set()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=True)
        self.poller.close()

    def wake(self) -> None:
        """Have a round at once: the settings have changed, or a reply has been queued."""
        self._woken.set()

    def tick(self) -> None:
        """Run a round if one is due. The configuration is read anew for each."""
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
        """The wall clock's time. If it has jumped, the next round moves with it."""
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
