"""HTTP to one board: paced, bounded, never retried, and never off the board's own host."""

import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial

import requests
import urllib3

from forumbridge.forum import bounds
from forumbridge.forum.board import BoardSettings, Form
from forumbridge.forum.errors import Busy, ShutOut, TooLarge, Unreachable
from forumbridge.forum.http.deadline import DeadlineAdapter
from forumbridge.forum.http.endings import Endings
from forumbridge.forum.http.forms import encode
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session_file import SessionFile
from forumbridge.forum.http.site import PLAIN_HTTP, Site
from forumbridge.language import Text
from forumbridge.phrases import phrase

# Never changed, not even with the version: phpBB ends a session whose User-Agent changes.
USER_AGENT = "Mozilla/5.0 (compatible; Forumbridge)"

_EDGE_BYTES = 16_384

_NO_CONNECTION = phrase(
    "The board cannot be reached. Check its address and the internet connection."
)
_BAD_CERTIFICATE = phrase(
    "The secure connection to the board failed. Check its address and its certificate."
)
_CUT_OFF = phrase("The board's answer broke off before the end of the page.")
_SLOW_DOWN = phrase("The board asks us to slow down (error 429).")
CAPTCHA = phrase(
    "The board asks for a captcha, which the bot does not work around. Log in to its account once "
    "in a browser, then try again; until then, paste the posts by hand."
)


class NeverSent(Unreachable):
    """No connection was made, so the board cannot have seen the request."""


class Client:
    """Raises for 429, 5xx and broken answers. Any other status is the caller's to judge."""

    def __init__(self, settings: BoardSettings) -> None:
        self.site = Site(settings.url)
        self._settings = settings
        self._adapter = DeadlineAdapter()
        self._http = _Session()
        self._http.mount("http://", self._adapter)
        self._http.mount("https://", self._adapter)
        self._http.headers["User-Agent"] = USER_AGENT
        self._http.trust_env = not self.site.is_loopback
        self._file = SessionFile(settings, self._http.cookies)
        self._endings = Endings(self._file, self.site.root)
        self._next_request = 0.0

    @property
    def has_cookies(self) -> bool:
        return len(self._http.cookies) > 0

    def note(self, key: str) -> str | None:
        """Return what ``keep_note`` was told, in this run or an earlier one."""
        return self._file.notes.get(key)

    def keep_note(self, key: str, value: str) -> None:
        self._file.notes[key] = value
        self._file.save()

    def get(self, address: str) -> Page:
        """Get a page, through redirects.

        An address with no leading slash counts from the board's root.
        """
        return self.follow(self._request(address))

    @property
    def idle_seconds(self) -> float:
        """The time since the last answer, so every form read so far is at least this old."""
        return time.monotonic() - (self._next_request - self._settings.request_gap_seconds)

    def peek(self, address: str) -> Page:
        """Get a page and stop at a redirect, for when its target is all that is wanted."""
        return self._request(address)

    def number_in_cookie(self, suffix: str) -> int | None:
        """Return the number that opens a cookie's value.

        Each board has its own prefix for the names.
        """
        values = (each.value or "" for each in self._http.cookies if each.name.endswith(suffix))
        numbers = (re.match(r"[0-9]{1,12}", value) for value in values)
        return next((int(number[0]) for number in numbers if number), None)

    def post(self, form: Form) -> Page:
        """Send once. A redirect comes back as it is, with its ``location``."""
        return self._request(form.action, encode(form))

    def follow(self, page: Page) -> Page:
        """Return the page that a redirect leads to, by GET; any other page is returned as it is."""
        hops = 0
        while page.location is not None:
            hops += 1
            if hops > bounds.MAX_REDIRECTS:
                raise page.unreadable(phrase("It redirects endlessly."))
            page = self._request(self._redirect_address(page, page.location))
        return page

    def close(self) -> None:
        self._http.close()

    def _redirect_address(self, page: Page, location: str) -> str:
        elsewhere = self.site.other_origin(location, page.address)
        if elsewhere:
            raise page.unreadable(
                phrase(
                    "It redirects to {elsewhere}, where the bot does not go. If that is where the "
                    "board is, correct its address in the settings.",
                    elsewhere=elsewhere,
                )
            )
        return self.site.address(location, page.address) or self.site.root

    def _request(self, address: str, data: bytes | None = None) -> Page:
        page = self._paced(address, data)
        again = partial(self._paced, address, None) if data is None else None
        if page.status == 200 and not self._endings.is_whole(page, again):
            raise Unreachable(_CUT_OFF)
        self._file.save()
        return page

    def _paced(self, address: str, data: bytes | None) -> Page:
        if self.site.exposes_passwords and not self._settings.allow_plain_http:
            raise ShutOut(PLAIN_HTTP)
        if (wait := self._next_request - time.monotonic()) > 0:
            time.sleep(wait)
        self._adapter.begin(bounds.REQUEST_SECONDS)
        try:
            return self._exchange(self.site.url(address), data)
        except (OSError, urllib3.exceptions.HTTPError) as error:
            # Not chained: the library's message holds the address, with any token in it.
            raise self._failure(error) from None
        finally:
            self._next_request = time.monotonic() + self._settings.request_gap_seconds
            self._file.save()

    def _exchange(self, url: str, data: bytes | None) -> Page:
        form_headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": url}
        with self._http.request(
            "GET" if data is None else "POST",
            url,
            data=data,
            headers=None if data is None else form_headers,
            timeout=bounds.REQUEST_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            _raise_for_status(response)
            return _read(response, url.removeprefix(self.site.origin))

    def _failure(self, error: Exception) -> Unreachable:
        if not self._adapter.connected:
            insecure = isinstance(error, requests.exceptions.SSLError)
            return NeverSent(_BAD_CERTIFICATE if insecure else _NO_CONNECTION)
        if self._adapter.expired or isinstance(error, requests.Timeout):
            seconds = f"{bounds.REQUEST_SECONDS:g}"
            return Unreachable(
                phrase("The board did not answer within {seconds} seconds.", seconds=str(seconds))
            )
        return Unreachable(_CUT_OFF)


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Return None, or requests would read a redirect's body whole, whatever its size."""


def _raise_for_status(response: requests.Response) -> None:
    status = response.status_code
    if response.headers.get("cf-mitigated") == "challenge":
        raise ShutOut(CAPTCHA)
    if status == 429:
        raise Busy(_SLOW_DOWN, retry_after_seconds(response.headers.get("Retry-After", "")))
    if status >= 500 or status == 408:
        raise Unreachable(
            phrase("The board is failing for now (error {status}).", status=str(status))
        )


def retry_after_seconds(header: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,9})?", header.strip()):
        seconds = float(header)
    else:
        try:
            seconds = (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError, OverflowError):
            return None
    return min(max(seconds, 0.0), bounds.MAX_RETRY_AFTER_SECONDS)


def _read(response: requests.Response, address: str) -> Page:
    body = bytearray()
    for chunk in response.iter_content(65_536):
        body += chunk
        if len(body) > bounds.MAX_PAGE_BYTES:
            error = Page(bytes(body[:_EDGE_BYTES]), address).unreadable(too_large())
            raise TooLarge(error.text, error.address, error.page)
    return Page(
        bytes(body),
        address,
        response.status_code,
        response.headers.get("Content-Type", ""),
        response.headers["Location"] if response.is_redirect else None,
    )


def too_large() -> Text:
    size = f"{bounds.MAX_PAGE_BYTES / 1e6:g}"
    return phrase("It is larger than {size} MB.", size=size)
