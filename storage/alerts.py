"""What needs the GM. There is at most one alert of a kind about a subject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlite_utils import Database

from forumbridge.alert_kinds import AlertKind
from storage.records import Records, marks


@dataclass(frozen=True)
class Alert:
    kind: AlertKind
    subject_id: int
    fr: str
    en: str
    raised_at: datetime
    topic_id: int | None = None
    post_id: int | None = None
    tags_before: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # It has gone to the webhook.
    announced: bool = False
    dismissed: bool = False
    # Shared by the alerts that one click dismissed, so that another can bring them back.
    dismissed_with: str = ""


_ALERTS = Records("alerts", Alert)
_URGENCY = " ".join(f"WHEN '{kind}' THEN {rank}" for rank, kind in enumerate(AlertKind))

_TOLD = ", ".join(f"'{kind}'" for kind in AlertKind if not kind.treatment.is_on_home)
_ON_HOME = f"NOT dismissed AND kind NOT IN ({_TOLD})"


def get(db: Database, kind: AlertKind, subject_id: int = 0) -> Alert | None:
    return _ALERTS.first(db, "WHERE kind = ? AND subject_id = ?", [kind, subject_id])


def keep_raised(db: Database, alert: Alert) -> bool:
    """Raise the alert, or bring its wording up to date. True if it is news."""
    known = get(db, alert.kind, alert.subject_id)
    is_news = known is None or known.tags != alert.tags
    if known and not is_news:
        alert = replace(known, fr=alert.fr, en=alert.en)
    if alert != known:
        _ALERTS.save(db, alert)
    return is_news


def clear(db: Database, kind: AlertKind, subject_id: int = 0) -> None:
    """Delete an alert whose cause is gone. If the cause comes back, that is news again."""
    db.execute("DELETE FROM alerts WHERE kind = ? AND subject_id = ?", [kind, subject_id])


def clear_each(db: Database, kinds: Sequence[AlertKind], subject_id: int = 0) -> None:
    sql = f"DELETE FROM alerts WHERE kind IN ({marks(kinds)}) AND subject_id = ?"
    db.execute(sql, [*kinds, subject_id])


def most_urgent_of(db: Database, kinds: Sequence[AlertKind]) -> Alert | None:
    clause = f"WHERE kind IN ({marks(kinds)}) ORDER BY CASE kind {_URGENCY} END"
    return _ALERTS.first(db, clause, kinds)


def dismiss(db: Database, kind: AlertKind, subject_id: int) -> None:
    sql = "UPDATE alerts SET dismissed = 1 WHERE kind = ? AND subject_id = ?"
    db.execute(sql, [kind, subject_id])


def dismiss_all(db: Database, kind: AlertKind, raised_by: float, token: str = "") -> int:
    """Dismiss those raised by that time, in seconds, and return how many there were."""
    sql = """UPDATE alerts SET dismissed = 1, dismissed_with = ?
        WHERE kind = ? AND raised_at <= ? AND NOT dismissed"""
    return int(db.execute(sql, [token, kind, raised_by]).rowcount)


def count_dismissed_with(db: Database, token: str) -> int:
    sql = "SELECT count(*) FROM alerts WHERE dismissed_with = ? AND dismissed_with != ''"
    return int(db.execute(sql, [token]).fetchone()[0])


def bring_back(db: Database, token: str) -> None:
    sql = """UPDATE alerts SET dismissed = 0, dismissed_with = ''
        WHERE dismissed_with = ? AND dismissed_with != ''"""
    db.execute(sql, [token])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM alerts")


def mark_announced(db: Database, alert: Alert) -> None:
    sql = "UPDATE alerts SET announced = 1 WHERE kind = ? AND subject_id = ?"
    db.execute(sql, [alert.kind, alert.subject_id])


def of_kind(db: Database, kind: AlertKind) -> list[Alert]:
    return _ALERTS.select(db, "WHERE kind = ?", [kind])


def open_alerts(db: Database, limit: int, offset: int = 0) -> list[Alert]:
    """List the most urgent first, then the latest. Replies and posts keep their own order."""
    clause = f"""WHERE {_ON_HOME} ORDER BY CASE kind {_URGENCY} END,
        CASE WHEN kind IN ('reply_held', 'post_waiting') THEN subject_id END,
        raised_at DESC, subject_id DESC"""
    return _ALERTS.select(db, clause + " LIMIT ? OFFSET ?", [limit, offset])


def open_in_topic(db: Database, kind: AlertKind, topic_id: int) -> list[Alert]:
    return _ALERTS.select(db, "WHERE kind = ? AND topic_id = ? AND NOT dismissed", [kind, topic_id])


def told_to(db: Database, topic_id: int | None, limit: int) -> list[Alert]:
    """Return those that Home leaves out, the latest first: of one topic, or of all."""
    clause = f"""WHERE NOT dismissed AND kind IN ({_TOLD}) AND topic_id = coalesce(?, topic_id)
        ORDER BY raised_at DESC, subject_id DESC LIMIT ?"""
    return _ALERTS.select(db, clause, [topic_id, limit])


def open_by_kind(db: Database) -> dict[AlertKind, tuple[int, float]]:
    """Return how many there are of each kind, and when the latest was raised, in seconds."""
    sql = f"SELECT kind, count(*), max(raised_at) FROM alerts WHERE {_ON_HOME} GROUP BY kind"
    return {AlertKind(kind): (count, at) for kind, count, at in db.execute(sql).fetchall()}


def count_open(db: Database) -> int:
    return int(db.execute(f"SELECT count(*) FROM alerts WHERE {_ON_HOME}").fetchone()[0])


def unannounced(db: Database) -> list[Alert]:
    return _ALERTS.select(db, "WHERE NOT dismissed AND NOT announced ORDER BY raised_at")
