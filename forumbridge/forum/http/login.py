"""Logs in through a board's form, as the bot's owner would in a browser."""

from abc import ABC, abstractmethod

from forumbridge.forum.board import Account, BoardSettings, Form
from forumbridge.forum.errors import ShutOut, Unreadable
from forumbridge.forum.http.client import CAPTCHA, Client
from forumbridge.forum.http.forms import fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import Session
from forumbridge.forum.markup.nodes import Node
from forumbridge.phrases import phrase

_NO_FORM = phrase("It has no login form.")


class FormLogin(ABC):
    address: str
    button: str
    # The field that asks for a lasting login, and its value.
    remember: tuple[str, str]

    def __init__(self, settings: BoardSettings, client: Client) -> None:
        self._settings = settings
        self._client = client

    @abstractmethod
    def identify(self, page: Page) -> Account | None:
        """Tell whom the page was made for, or None for a guest."""

    @abstractmethod
    def _raise_if_refused(self, answer: Page, session: Session) -> None:
        """Raise ``ShutOut`` if this answer to the form, which is no member's page, is a refusal."""

    def when_acceptable(self, form: Form) -> Form:
        """Return the form once the board will take it back."""
        return form

    def log_in(self, session: Session) -> None:
        page = session.open(self.address)
        if self._is_logged_in(page):
            return
        form = self._form_on(page)
        if form is None:
            raise page.unreadable(_NO_FORM)
        answer = session.post(self.when_acceptable(self._filled(form, page)))
        if not self._is_logged_in(answer):
            self._raise_if_refused(answer, session)

    def _is_logged_in(self, page: Page) -> bool:
        try:
            return self.identify(page) is not None
        except Unreadable:
            return False

    def _form_on(self, page: Page) -> Node | None:
        if page.shows_captcha:
            raise ShutOut(CAPTCHA)
        return find_form(page.root, "password")

    def _filled(self, form: Node, page: Page) -> Form:
        password = self._settings.password
        typed = [("username", self._settings.username), ("password", password), self.remember]
        return fill(read_form(form, page, self._client.site, self.button), dict(typed))
