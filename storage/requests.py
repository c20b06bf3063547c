"""The tags that players ask the GM to play."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlite_utils import Database

from storage.records import Records, marks


class RequestState(StrEnum):
    OPEN = "open"
    # Played before a restore, and its figures would no longer be those of its reply.
    WAITING = "waiting"
    PLAYED = "played"
    DECLINED = "declined"

    @property
    def is_settled(self) -> bool:
        return self in (RequestState.PLAYED, RequestState.DECLINED)


@dataclass(frozen=True)
class Request:
    post_id: int
    # Among the requests of its post. One that was played keeps its place for good.
    place: int
    tag: str
    # Of the reply that it gets if it is played.
    reference: str
    state: RequestState = RequestState.OPEN
    # It came with an edit, so the GM may not have read these words.
    is_edited: bool = False
    # The GMs have been sent word of it.
    announced: bool = False


_REQUESTS = Records("requests", Request)
# A post that is due has been edited, and may no longer ask the same.
_AWAITED = """(state = 'open' OR state = 'waiting') AND EXISTS (
    SELECT 1 FROM inbox WHERE inbox.id = requests.post_id
    AND NOT deleted AND inbox.state != 'due' AND topic_id = coalesce(?, topic_id))"""


def save(db: Database, request: Request) -> None:
    _REQUESTS.save(db, request)


def for_post(db: Database, post_id: int) -> list[Request]:
    return _REQUESTS.select(db, "WHERE post_id = ? ORDER BY place", [post_id])


def awaited(
    db: Database, limit: int, topic_id: int | None = None, but_by: Sequence[int] = ()
) -> list[Request]:
    """Return the requests that the GM has yet to settle, oldest first."""
    clause = f"""WHERE {_AWAITED} AND (SELECT author_id FROM inbox WHERE id = post_id)
        NOT IN ({marks(but_by)}) ORDER BY post_id, place LIMIT ?"""
    return _REQUESTS.select(db, clause, [topic_id, *but_by, limit])


def count_awaited(db: Database, topic_id: int | None = None) -> int:
    sql = f"SELECT count(*) FROM requests WHERE {_AWAITED}"
    return int(db.execute(sql, [topic_id]).fetchone()[0])


def crowds(db: Database, at_least: int) -> dict[int, tuple[str, int, int]]:
    """Return, for each author with that many waiting: their name, how many, and their last post."""
    sql = f"""SELECT author_id, author, count(*), max(post_id) FROM inbox JOIN (
        SELECT post_id FROM requests WHERE {_AWAITED}) ON id = post_id
        GROUP BY author_id HAVING count(*) >= ?"""
    return {row[0]: row[1:] for row in db.execute(sql, [None, at_least]).fetchall()}


def decline_all_by(db: Database, author_id: int, up_to_post: int) -> None:
    sql = f"""UPDATE requests SET state = 'declined' WHERE {_AWAITED}
        AND post_id IN (SELECT id FROM inbox WHERE author_id = ? AND id <= ?)"""
    db.execute(sql, [None, author_id, up_to_post])


def next_forgotten(db: Database) -> Request | None:
    """Find the first open request that the board shows as played, unless a post is due first."""
    clause = """WHERE (post_id, place) IN (
        SELECT asked.post_id, asked.place FROM requests AS asked
        CROSS JOIN board_references AS shown USING (reference)
        WHERE asked.state = 'open' AND shown.words != '' AND NOT EXISTS (
            SELECT 1 FROM inbox CROSS JOIN board_references AS earlier ON earlier.post_id = inbox.id
            WHERE inbox.state = 'due' AND earlier.id < shown.id AND earlier.words != '')
        ORDER BY shown.id LIMIT 1)"""
    return _REQUESTS.first(db, clause)


def forget_unplayed(db: Database, post_id: int) -> None:
    db.execute("DELETE FROM requests WHERE post_id = ? AND state != 'played'", [post_id])


def forget_all(db: Database) -> None:
    db.execute("DELETE FROM requests")


def has_unannounced(db: Database) -> bool:
    return _REQUESTS.first(db, f"WHERE {_AWAITED} AND NOT announced", [None]) is not None


def mark_announced(db: Database) -> None:
    db.execute(f"UPDATE requests SET announced = 1 WHERE {_AWAITED}", [None])
