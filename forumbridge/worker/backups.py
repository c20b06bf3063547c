"""Making backups: the daily one, and the spare copy from which a restore loses nothing."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import without_secrets
from forumbridge.failures import EXPECTED, explain
from forumbridge.home import Home
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign
from storage import alerts, backup, progress
from storage.database import Database
from storage.errors import CannotWrite, StorageError

log = logging.getLogger(__name__)

_SPARED_EVERY = timedelta(minutes=5)


def take_in_settings(home: Home, db: Database) -> None:
    """Call it before a backup. One without the latest settings is better than none."""
    with suppress(*EXPECTED):
        backup.keep_settings(db, without_secrets(home))


def keep_spare(home: Home, db: Database) -> None:
    """Call it after anything that the board could not give back."""
    take_in_settings(home, db)
    try:
        backup.back_up(db, home.spare_file)
    except StorageError as error:
        log.warning("The spare copy of the campaign could not be made: %s", error)


def back_up_in_time(campaign: Campaign, home: Home, *, is_idle: bool) -> None:
    db, today = campaign.db, campaign.clock().date()
    if not backup.daily_backup(home.backups, today).exists():
        take_in_settings(home, db)
        try:
            backup.keep_daily_backup(db, home.backups, today)
        except CannotWrite as error:
            what = phrase("Today's backup failed.")
            tell_gm(campaign, AlertKind.BACKUP_FAILED, what + explain(error))
        else:
            alerts.clear(db, AlertKind.BACKUP_FAILED)
    state, now = progress.get(db), campaign.now()
    if is_idle and state.active_at and _is_stale(state.spared_at, state.active_at, now):
        progress.update(db, spared_at=now)
        keep_spare(home, db)


def _is_stale(spared_at: datetime | None, active_at: datetime, now: datetime) -> bool:
    return spared_at is None or (spared_at <= active_at and now - spared_at >= _SPARED_EVERY)
