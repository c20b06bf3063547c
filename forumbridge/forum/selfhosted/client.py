"""What these engines ask of HTTP beyond reading pages and sending forms."""

import re
import time

from forumbridge.forum.http.client import Client
from forumbridge.forum.http.page import Page


class SelfHostedClient(Client):
    @property
    def idle_seconds(self) -> float:
        """Since the last answer, so that every form read so far is at least this old."""
        return time.monotonic() - (self._next_request - self._settings.request_gap_seconds)

    def peek(self, address: str) -> Page:
        """A GET that stops at a redirect, for when its target is all that is wanted."""
        return self._request(address)

    def number_in_cookie(self, suffix: str) -> int | None:
        """The number that opens a cookie's value. Each board has its own prefix for the names."""
        values = (each.value or "" for each in self._http.cookies if each.name.endswith(suffix))
        numbers = (re.match(r"[0-9]{1,12}", value) for value in values)
        return next((int(number[0]) for number in numbers if number), None)
