"""The admin page's forms that have been applied, so that none is applied twice."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlite_utils import Database

from storage.records import Records

KEPT_FOR = timedelta(days=60)


@dataclass(frozen=True)
class Submission:
    key: str
    message: str
    destination: str
    tone: str
    applied_at: datetime


_SUBMISSIONS = Records("submissions", Submission)


def get(db: Database, key: str) -> Submission | None:
    return _SUBMISSIONS.first(db, "WHERE key = ?", [key])


def record(db: Database, submission: Submission) -> None:
    expired = (submission.applied_at - KEPT_FOR).timestamp()
    db.execute("DELETE FROM submissions WHERE applied_at < ?", [expired])
    _SUBMISSIONS.save(db, submission)
