"""Stays logged in to a board, and says what became of a POST that failed. For every engine."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from forumbridge.forum.board import Account, Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import BoardError, Busy, Gone, ShutOut, Unreachable, Unreadable
from forumbridge.forum.http.client import CAPTCHA, Client, NeverSent
from forumbridge.forum.http.page import Page
from forumbridge.phrases import phrase

WRONG_PASSWORD = phrase(
    "The board refused the bot's name or password. Correct them in the settings."
)
FORBIDDEN = phrase(
    "The board denies the bot access (error 403). Check that neither its account nor its IP "
    "address is banned; until then, paste the posts by hand."
)
NOT_FOUND = phrase("This page of the board no longer exists, or the bot's account may not see it.")
_LOGIN_NOT_KEPT = phrase("The board accepted the bot's login, then treated it as a guest.")

# The answers to a reply, worded once for all engines.
LOGGED_OUT = Delivery(SendResult.NOT_NOW, phrase("The bot's login had expired."))
STALE_FORM = Delivery(
    SendResult.NOT_NOW, phrase("The board showed the form again and did not store the reply.")
)
FLOOD = Delivery(
    SendResult.NOT_NOW,
    phrase("The board's flood control asks for a wait between two posts."),
    too_soon=True,
)
_STATED_WAIT = re.compile(r"\b([0-9]{1,6}) (?:more )?(?:se[cg]|sek)", re.I)
LOCKED = Delivery(SendResult.REFUSED, phrase("The topic is locked. Unlock it, then try again."))
NO_PERMISSION = Delivery(
    SendResult.REFUSED,
    phrase(
        "The bot's account may not reply in this topic. Check that the topic is open and that the "
        "bot has permission to write there."
    ),
)
MODERATED = Delivery(
    SendResult.MODERATED,
    phrase(
        "The reply awaits a moderator's approval. Approve it, and exempt the bot's account from "
        "moderation."
    ),
)
NOT_UNDERSTOOD = Delivery(
    SendResult.UNKNOWN, phrase("The board did not say clearly whether it stored the reply.")
)


class Login(Protocol):
    """What differs between engines."""

    def identify(self, page: Page) -> Account | None:
        """Tell whom the page was made for; None for a guest. ``Unreadable`` if it does not tell.

        A page of the host's own raises ``Busy`` or ``Unreachable``.
        """

    def log_in(self, session: "Session") -> None:
        """Log in once, through ``open`` and ``post``. ``ShutOut`` if the board refuses."""


class Session:
    def __init__(self, client: Client, login: Login, hides_with_403: bool = False) -> None:
        """``hides_with_403``: the engine answers 403 for what a member may not see."""
        self.client = client
        self._login = login
        self._hides_with_403 = hides_with_403
        self._account: Account | None = None
        self._logged_out = not client.has_cookies

    def me(self) -> Account:
        return self._account or self._read("")[1]

    def get(self, address: str) -> Page:
        """Return the page as the bot's account sees it, after one login at most."""
        return self._read(address)[0]

    def open(self, address: str) -> Page:
        """Get a page while logging in, even a guest's page."""
        return self._allowed(self.client.get(address))

    def post(self, form: Form) -> Page:
        """Send a form while logging in, and return the answer after any redirect."""
        return self._allowed(self.client.follow(self.client.post(form)))

    def submit(self, form: Form, judge: Callable[[Page], Delivery]) -> Delivery:
        """Send one POST. ``judge`` reads the answer, unless it is a guest's page."""
        try:
            page = self.client.post(form)
        except Busy as error:
            return _busy(error)
        except (NeverSent, ShutOut) as error:
            return Delivery(SendResult.NOT_NOW, error.text, turned_away=isinstance(error, ShutOut))
        except BoardError as error:
            return Delivery(SendResult.UNKNOWN, error.text)
        try:
            return self._judge(page, judge)
        except Busy as error:
            return _busy(error)
        except BoardError as error:
            return Delivery(SendResult.UNKNOWN, error.text)

    def _judge(self, page: Page, judge: Callable[[Page], Delivery]) -> Delivery:
        if page.status in (401, 403) and not self._is_hidden(page):
            return Delivery(SendResult.NOT_NOW, FORBIDDEN, turned_away=True)
        if page.location is None and self._is_for_guest(page):
            self._logged_out = True
            return LOGGED_OUT
        return judge(page)

    def _read(self, address: str) -> tuple[Page, Account]:
        if not self._logged_out:
            page = self.open(address)
            if account := self._reader(page):
                return page, account
            self._logged_out = True
        self._login.log_in(self)
        self._logged_out = False
        page = self.open(address)
        if account := self._reader(page):
            return page, account
        raise Unreachable(_LOGIN_NOT_KEPT)

    def _reader(self, page: Page) -> Account | None:
        if page.status in (403, 404, 410):
            # A guest is told that a private topic does not exist.
            if self._is_for_guest(page):
                return None
            raise Gone(NOT_FOUND)
        if page.status != 200:
            status = page.status
            raise page.unreadable(phrase("The board says {status}.", status=str(status)))
        try:
            account = self._login.identify(page)
        except Unreadable:
            if page.shows_captcha:
                raise ShutOut(CAPTCHA) from None
            raise
        self._account = account or self._account
        return account

    def _allowed(self, page: Page) -> Page:
        if page.status in (401, 403) and not self._is_hidden(page):
            raise ShutOut(CAPTCHA if page.shows_captcha else FORBIDDEN)
        return page

    def _is_hidden(self, page: Page) -> bool:
        """Tell the engine's own refusal of one page from a wall before the whole board."""
        if not self._hides_with_403:
            return False
        try:
            self._login.identify(page)
        except Unreadable:
            return False
        return True

    def _is_for_guest(self, page: Page) -> bool:
        try:
            return self._login.identify(page) is None
        except Unreadable:
            return False


def _busy(error: Busy) -> Delivery:
    return Delivery(SendResult.NOT_NOW, error.text, retry_after=error.retry_after, busy=True)


def stated_wait(notice: str) -> float | None:
    found = _STATED_WAIT.search(notice)
    return float(found[1]) if found else None


def flood(notice: str) -> Delivery:
    return replace(FLOOD, retry_after=stated_wait(notice))
