"""Remembers the id behind each row's "last post" link, since asking costs a request."""

import json
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from forumbridge.forum.client import Client
from forumbridge.forum.mybb.listings import Sighting

MAX_ROWS = 2000
_NOTE = "last_posts"
# Dates stop at the minute. Within it, a post deleted and made anew leaves its row as it was.
_MINUTE = 60.0


class _Answer(NamedTuple):
    fingerprint: str
    post_id: int
    ask_again_at: float | None


class LastPosts:
    def __init__(
        self, client: Client, ask: Callable[[int], int], clock: Callable[[], float] = time.time
    ) -> None:
        """``ask`` gives a topic's last post id, or 0 if the board does not show it."""
        self._client = client
        self._ask = ask
        self._clock = clock
        self._answers = _load(client.note(_NOTE))

    def known(self, sighting: Sighting) -> int | None:
        answer = self._answers.get(sighting.row)
        return answer.post_id if answer and answer.fingerprint == sighting.fingerprint else None

    def learn(self, sightings: Iterable[Sighting]) -> None:
        """Asks for the rows that have changed. What was learnt is kept even if a request fails."""
        for sighting in sightings:
            is_new = self.known(sighting) is None
            if is_new or self._is_due(self._answers[sighting.row]):
                post_id = self._ask(sighting.topic_id)
                again = self._clock() + _MINUTE if is_new and sighting.is_recent else None
                self._keep(sighting.row, _Answer(sighting.fingerprint, post_id, again))

    def _is_due(self, answer: _Answer) -> bool:
        return answer.ask_again_at is not None and answer.ask_again_at <= self._clock()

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
