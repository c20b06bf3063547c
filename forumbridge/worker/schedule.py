"""Running rounds for as long as the service does: often during a scene, rarely otherwise."""

import logging
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from forumbridge.config import Config, load_config
from forumbridge.failures import EXPECTED, explain
from forumbridge.language import Text
from forumbridge.worker.poller import Poller
from forumbridge.worker.round import back_off
from storage import outbox, progress
from storage.database import Database, connect

log = logging.getLogger(__name__)

SCENE_LASTS = timedelta(minutes=30)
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
        self.next_round_at = poller.clock()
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
        poller = self.poller
        if poller.clock() < self.next_round_at and not self._woken.is_set():
            return
        self._woken.clear()
        if not poller.home.config_file.exists():
            return
        began = poller.clock()
        self.next_round_at = began + AFTER_A_FAILURE
        try:
            config = load_config(poller.home)
            self._log_changes(poller.poll(config))
            with closing(connect(poller.home.database_file)) as db:
                self.next_round_at = next_round_at(db, config, began, poller.clock())
            self.failure = None
        except EXPECTED as error:
            self.failure = explain(error)
            log.error("%s", self.failure.en)
        except Exception:
            self.failure = _BUG
            log.exception("The round failed.")

    def _log_changes(self, problems: list[Text]) -> None:
        """A problem that lasts for days is logged once, and so is its end."""
        for problem in problems:
            if problem not in self._problems:
                log.warning("%s", problem.en)
        if self._problems and not problems:
            log.info("The board answers as it should again.")
        self._problems = problems


def next_round_at(db: Database, config: Config, began: datetime, now: datetime) -> datetime:
    forum, state = config.forum, progress.get(db)
    live = state.active_at is not None and now - state.active_at < SCENE_LASTS
    seconds = forum.poll_seconds if live else max(forum.poll_seconds, forum.quiet_poll_seconds)
    usual = began + timedelta(seconds=seconds)
    if state.paused_until and state.paused_until > now:
        return state.paused_until
    if state.failures:
        return max(usual, now + back_off(forum.poll_seconds, state.failures))
    waiting = [reply.due_at for reply in outbox.undelivered(db) if reply.due_at > now]
    return min([usual, *waiting])
