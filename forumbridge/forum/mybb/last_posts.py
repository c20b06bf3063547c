"""Remembers the id behind each row's "last post" link, since asking costs a request."""

import json
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from forumbridge.forum.http.client import Client
from forumbridge.forum.mybb.listings import Sighting, topic_row

MAX_ROWS = 2000
_NOTE = "last_posts"
# Dates stop at the minute. Within it, a post deleted and made anew leaves its row as it was.
_MINUTE = 60.0
RECHECKS_A_POLL = 2


class _Answer(NamedTuple):
    fingerprint: str
    post_id: int
    ask_again_at: float | None

    def is_due(self) -> bool:
        return self.ask_again_at is not None and self.ask_again_at <= time.time()


class LastPosts:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._answers = _load(client.note(_NOTE))
        self._rechecks_left = RECHECKS_A_POLL

    def start_poll(self) -> None:
        self._rechecks_left = RECHECKS_A_POLL

    @property
    def newest(self) -> int:
        return max((answer.post_id for answer in self._answers.values()), default=0)

    def known(self, sighting: Sighting) -> int:
        """Return the last post's id, or 0 for a row that has changed since it was asked about."""
        answer = self._answers.get(sighting.row)
        return answer.post_id if answer and answer.fingerprint == sighting.fingerprint else 0

    def learn(self, sightings: Iterable[Sighting | None], ask: Callable[[int], int]) -> None:
        """Ask about the rows that changed.

        ``ask`` gives a topic's last post id, or 0. What is learnt outlasts a failed request.
        """
        due = []
        for sighting in filter(None, sightings):
            answer = self._answers.get(sighting.row)
            if answer is None or answer.fingerprint != sighting.fingerprint:
                again = time.time() + _MINUTE if sighting.is_recent else None
                self._keep(
                    sighting.row, _Answer(sighting.fingerprint, ask(sighting.topic_id), again)
                )
            elif answer.is_due():
                due.append((sighting, answer))
        due.sort(key=lambda each: each[1].ask_again_at or 0)
        for sighting, before in due[: self._rechecks_left]:
            self._rechecks_left -= 1
            post_id = ask(sighting.topic_id)
            if post_id != before.post_id:
                # The topic's own row hides the same change, and must not wait for its turn.
                self._answers.pop(topic_row(sighting.topic_id), None)
            self._keep(sighting.row, _Answer(sighting.fingerprint, post_id, None))

    def _keep(self, row: str, answer: _Answer) -> None:
        self._answers.pop(row, None)
        self._answers[row] = answer
        if len(self._answers) > MAX_ROWS:
            del self._answers[next(iter(self._answers))]
        self._client.keep_note(_NOTE, json.dumps(self._answers))


def _load(note: str | None) -> dict[str, _Answer]:
    """A damaged note costs a few requests, and no more."""
    try:
        return {
            row: _Answer(str(fingerprint), int(post_id), None if again is None else float(again))
            for row, (fingerprint, post_id, again) in json.loads(note or "{}").items()
        }
    except (ValueError, TypeError, AttributeError):
        return {}
