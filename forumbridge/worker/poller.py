"""One whole round on a home, and what is done when the board fails."""

from contextlib import closing
from dataclasses import astuple
from datetime import timedelta
from threading import Event

from filelock import Timeout

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import Config
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.board import Board, BoardSettings
from forumbridge.forum.engines import open_board
from forumbridge.forum.errors import BoardError, Busy, ShutOut, Unreachable
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker import chores
from forumbridge.worker.alerts import tell_gm, text_of
from forumbridge.worker.backups import back_up_in_time
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.clock import Clock, note_the_time, system_clock
from forumbridge.worker.collect.survey import survey
from forumbridge.worker.collect.topics import read_topics
from forumbridge.worker.connection import board_settings, is_shut_out, note_shut_out, offline_board
from forumbridge.worker.deliver import deliver
from forumbridge.worker.health import PAUSED, BotState, Health, health
from forumbridge.worker.jobs.posts import apply_due_posts
from forumbridge.worker.jobs.replay import free_the_numbers_set_aside
from forumbridge.worker.messages import queue_what_waits
from forumbridge.worker.round import FAILURES_BEFORE_ALERT, Round, Stopped, back_off
from forumbridge.worker.sync.step import due_parts, keep_in_step
from forumbridge.worker.webhook import announce
from storage import alerts, inbox, outbox, progress, topics
from storage.database import KeptConnection, named_failures, transaction
from storage.sync import doubt_the_board

LOCK_WAIT_SECONDS = 60
LONGEST_PAUSE = timedelta(hours=6)

_STOPPED = phrase(
    "The bot has stopped logging in, so as not to get its account locked. Once the cause is "
    "mended, tap 'Try again' on the admin page."
)
_LOCKED = phrase("Another round is under way in this home. Nothing is lost; try again later.")


class Poller:
    """Keeps its connections to the board and to the campaign from one round to the next."""

    def __init__(self, home: Home, clock: Clock = system_clock) -> None:
        self.home = home
        self.clock = clock
        self.stopping = Event()
        # As the last round left it.
        self.health = Health(BotState.STARTING)
        self._opened: tuple[str, BoardSettings, Board] | None = None
        self._database = KeptConnection(home.database_file)

    def poll(self, config: Config, *, reread_recent: bool = False) -> list[Text]:
        """Run one round, and return what went wrong on the board."""
        settings = board_settings(self.home, config)
        try:
            lock = self.home.round_lock().acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise ForumbridgeError(_LOCKED) from None
        with lock, self._database.lent(self.home.open_database) as db, named_failures():
            campaign = OnlineCampaign(db, config, self._board(config, settings), self.clock)
            round_ = Round(self.stopping)
            began = note_the_time(db, self.clock)
            chores.note_board_address(campaign)
            self._visit_board(campaign, round_, settings, reread_recent)
            with transaction(db):
                progress.save_clock_reading(db, began)
                _note_outcome(campaign, round_)
                chores.watch_loans(campaign)
                chores.drop_old_refusals(campaign)
            back_up_in_time(campaign, self.home, is_idle=not round_.last_pages)
            announce(campaign)
            self.health = health(db, config, self.clock)
        return round_.problems

    def close(self) -> None:
        self._close_board()
        self._database.close()

    def _close_board(self) -> None:
        if self._opened:
            self._opened[2].close()
            self._opened = None

    def _board(self, config: Config, settings: BoardSettings) -> Board:
        engine = config.forum.engine
        if self._opened is None or self._opened[:2] != (engine, settings):
            self._close_board()
            self._opened = (engine, settings, open_board(engine, settings))
        return self._opened[2]

    def _visit_board(
        self, campaign: OnlineCampaign, round_: Round, settings: BoardSettings, reread_recent: bool
    ) -> None:
        db = campaign.db
        if is_shut_out(self.home, settings):
            alert = alerts.get(db, AlertKind.SHUT_OUT)
            reason = text_of(alert) if alert else _STOPPED
            tell_gm(campaign, AlertKind.SHUT_OUT, reason)
            round_.problems.append(reason)
            return
        paused_until = progress.get(db).paused_until
        if paused_until and paused_until > campaign.now():
            round_.problems.append(PAUSED)
            return
        try:
            survey(campaign, round_)
            if reread_recent or _has_work(campaign):
                self._work(campaign, round_, reread_recent)
            with transaction(db):
                _note_board_answered(campaign)
            round_.succeeded_at = campaign.now()
            _keep_in_step(campaign, round_, reread_recent)
        except ShutOut as error:
            note_shut_out(self.home, settings)
            self._close_board()
            refused = progress.get(db).refused_logins + 1
            progress.update(db, refused_logins=refused, login_refused_at=campaign.now())
            round_.problems.append(error.text + _STOPPED)
            tell_gm(campaign, AlertKind.SHUT_OUT, error.text + _STOPPED)
        except Stopped as error:
            round_.problems.append(error.text)
            with transaction(db):
                _note_board_answered(campaign, but=error.kind)
                tell_gm(campaign, error.kind, error.text)
        except BoardError as error:
            round_.problems.append(error.text)
            _note_failure(campaign, error)

    def _work(self, campaign: OnlineCampaign, round_: Round, reread_recent: bool) -> None:

        read_topics(campaign, round_, reread_recent=reread_recent)
        free_the_numbers_set_aside(campaign.db, round_)
        with closing(offline_board(self.home, campaign.config)) as board:
            apply_due_posts(Campaign(campaign.db, campaign.config, board, self.clock), round_)
        deliver(campaign, round_)


def _keep_in_step(campaign: OnlineCampaign, round_: Round, reread_recent: bool) -> None:
    if reread_recent:
        doubt_the_board(campaign.db)
    queue_what_waits(campaign)
    if due := due_parts(campaign):
        keep_in_step(campaign, round_, due)


def _has_work(campaign: Campaign) -> bool:
    db = campaign.db
    to_read = topics.unread(db) or inbox.to_reread(db, campaign.now())
    has_numbers_aside = progress.get(db).highest_possible_roll
    return bool(to_read or has_numbers_aside or inbox.next_due(db) or outbox.undelivered(db))


def _note_board_answered(campaign: Campaign, but: AlertKind | None = None) -> None:
    progress.update(campaign.db, failures=0, paused_until=None, refused_logins=0)
    ended = [kind for kind in AlertKind if kind.treatment.ends_with_an_answer and kind is not but]
    alerts.clear_each(campaign.db, ended)


def _note_outcome(campaign: Campaign, round_: Round) -> None:
    state = progress.get(campaign.db)
    trouble = astuple(round_.problems[0]) if round_.problems else ()
    awaited_since = None
    if state.first_start_post_id is None:
        awaited_since = state.awaited_since or campaign.now()
    progress.update(
        campaign.db,
        trouble=trouble,
        awaited_since=awaited_since,
        succeeded_at=round_.succeeded_at or state.succeeded_at,
    )


def _note_failure(campaign: Campaign, error: BoardError) -> None:
    db = campaign.db
    with transaction(db):
        failures = progress.get(db).failures + 1
        progress.update(db, failures=failures)
        if isinstance(error, Busy):
            pause = back_off(campaign.config.forum.poll_seconds, failures)
            if error.retry_after is not None:
                pause = timedelta(seconds=min(error.retry_after, LONGEST_PAUSE.total_seconds()))
            progress.update(db, paused_until=campaign.now() + pause)
        if failures >= FAILURES_BEFORE_ALERT or not isinstance(error, Busy | Unreachable):
            tell_gm(campaign, AlertKind.BOARD_FAILING, error.text)
