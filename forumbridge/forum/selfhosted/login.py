"""Logs in, and tells a member's page from a guest's by its links, or failing those its cookies."""

import re
from abc import abstractmethod

from forumbridge.forum.board import Account
from forumbridge.forum.errors import ShutOut
from forumbridge.forum.http.client import CAPTCHA
from forumbridge.forum.http.forms import control
from forumbridge.forum.http.login import FormLogin
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import WRONG_PASSWORD, Session
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.language import Text
from forumbridge.phrases import phrase

_CAPTCHA_FIELDS = ("confirm_id", "qa_confirm_id", "imagehash")
_LONGEST_QUOTATION = 300
_NO_LINK = phrase("It has neither a log-in nor a log-out link.")


def board_says(message: Node) -> Text:
    """Return the board's own words, which only a person can read in every language."""
    words = message.text[:_LONGEST_QUOTATION]
    return phrase('The board says: "{words}"', words=words)


class SelfHostedLogin(FormLogin):
    account_cookie: str
    log_in_link: re.Pattern[str]
    log_out_link: re.Pattern[str]
    # Where the posts start. What follows may be anyone's writing.
    first_post: re.Pattern[str]

    @abstractmethod
    def shown_name(self, header: Node, account_id: int) -> str | None:
        """Return the account's name as the page greets it."""

    @abstractmethod
    def message(self, root: Node) -> Node | None:
        """Return what the page says, if it is one that holds only a message from the board."""

    def identify(self, page: Page) -> Account | None:
        header = self.first_post.split(page.text, maxsplit=1)[0]
        link = self.log_out_link.search(header)
        if link is None and (self.log_in_link.search(header) or not self._is_a_members(page)):
            return None
        account_id = self._client.number_in_cookie(self.account_cookie)
        if account_id is None:
            return None
        name = self.shown_name(parse_page(header[: link.end()]), account_id) if link else None
        return Account(account_id, name or self._settings.username)

    def _raise_if_refused(self, answer: Page, session: Session) -> None:
        if self._form_on(answer):
            error = answer.root.find(class_="error")
            raise ShutOut(WRONG_PASSWORD + board_says(error) if error else WRONG_PASSWORD)

    def _is_a_members(self, page: Page) -> bool:
        """Judge a page that has neither link. Raise ``Unreadable`` if it is not the program's."""
        raise page.unreadable(_NO_LINK)

    def _is_logged_in(self, page: Page) -> bool:
        return bool(self.log_out_link.search(page.text)) or super()._is_logged_in(page)

    def _form_on(self, page: Page) -> Node | None:
        """Find the form.

        Raise ``ShutOut`` for a captcha, or a message in its place, such as a ban.
        """
        form = super()._form_on(page)
        if form and any(control(form, name) for name in _CAPTCHA_FIELDS):
            raise ShutOut(CAPTCHA)
        if form is None and (message := self.message(page.root)):
            raise ShutOut(board_says(message))
        return form
