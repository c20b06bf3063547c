"""Logs in, and tells a member's page from a guest's by its links, or failing those its cookies."""

import re
from abc import ABC, abstractmethod

from forumbridge.forum.board import Account, BoardSettings, Form
from forumbridge.forum.errors import ShutOut, Unreadable
from forumbridge.forum.http.client import CAPTCHA
from forumbridge.forum.http.forms import control, find_form
from forumbridge.forum.http.login_form import login_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import WRONG_PASSWORD, Session
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.selfhosted.client import SelfHostedClient
from forumbridge.language import Text

_CAPTCHA_FIELDS = ("confirm_id", "qa_confirm_id", "imagehash")
_LONGEST_QUOTATION = 300
_NO_LINK = Text(
    "Elle n'a ni lien de connexion ni lien de déconnexion.",
    "It has neither a log-in nor a log-out link.",
)
_NO_FORM = Text("Elle n'a pas de formulaire de connexion.", "It has no login form.")


def board_says(message: Node) -> Text:
    """The board's own words, which only a person can read in every language."""
    words = message.text[:_LONGEST_QUOTATION]
    return Text(f"Le forum dit : « {words} »", f'The board says: "{words}"')


class FormLogin(ABC):
    address: str
    button: str
    # The field that asks for a lasting login, and its value.
    remember: tuple[str, str]
    account_cookie: str
    log_in_link: re.Pattern[str]
    log_out_link: re.Pattern[str]
    # Where the posts start. What follows may be anyone's writing.
    first_post: re.Pattern[str]

    def __init__(self, settings: BoardSettings, client: SelfHostedClient) -> None:
        self._settings = settings
        self._client = client

    @abstractmethod
    def shown_name(self, header: Node, account_id: int) -> str | None:
        """The account's name as the page greets it."""

    @abstractmethod
    def message(self, root: Node) -> Node | None:
        """What the page says, if it is one that holds only a message from the board."""

    def when_acceptable(self, form: Form) -> Form:
        """The form, once the board will take it back."""
        return form

    def identify(self, page: Page) -> Account | None:
        header = self.first_post.split(page.text, maxsplit=1)[0]
        link = self.log_out_link.search(header)
        if link is None and (self.log_in_link.search(header) or not self._is_a_members(page)):
            return None
        account_id = self._client.number_in_cookie(self.account_cookie)
        if account_id is None:
            return None
        name = self.shown_name(scan(header[: link.end()]), account_id) if link else None
        return Account(account_id, name or self._settings.username)

    def log_in(self, session: Session) -> None:
        page = session.open(self.address)
        if self._is_logged_in(page):
            return
        form = self._form_on(page)
        if form is None:
            raise page.unreadable(_NO_FORM)
        filled = login_form(form, page, session, self._settings, self.button, self.remember)
        answer = session.post(self.when_acceptable(filled))
        if not self._is_logged_in(answer) and self._form_on(answer):
            error = scan(answer.text).find(class_="error")
            raise ShutOut(WRONG_PASSWORD + board_says(error) if error else WRONG_PASSWORD)

    def _is_a_members(self, page: Page) -> bool:
        """For a page that has neither link. ``Unreadable`` if it is not the program's."""
        raise page.unreadable(_NO_LINK)

    def _is_logged_in(self, page: Page) -> bool:
        try:
            return bool(self.log_out_link.search(page.text) or self.identify(page))
        except Unreadable:
            return False

    def _form_on(self, page: Page) -> Node | None:
        """``ShutOut`` for a captcha, or for a message in the form's place, such as a ban."""
        root = scan(page.text)
        form = find_form(root, "password")
        if page.shows_captcha or (form and any(control(form, name) for name in _CAPTCHA_FIELDS)):
            raise ShutOut(CAPTCHA)
        if form is None and (message := self.message(root)):
            raise ShutOut(board_says(message))
        return form
