"""The part of ``Board`` that is alike on phpBB and MyBB."""

from abc import ABC, abstractmethod
from dataclasses import replace

from forumbridge.forum.board import Account, BoardSettings, Form, PostLink, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NO_PERMISSION, NOT_FOUND, Session
from forumbridge.forum.markup.forms import control, read_form
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.selfhosted.client import SelfHostedClient
from forumbridge.forum.selfhosted.links import IdReader
from forumbridge.forum.selfhosted.login import FormLogin, board_says
from forumbridge.forum.selfhosted.posts import PostLayout
from forumbridge.language import Text

NO_PAGE_LINKS = Text(
    "Les liens vers les autres pages du sujet y sont introuvables.",
    "The links to the topic's other pages were not found on it.",
)
NO_ACCOUNT_NAME = Text(
    "Le nom du membre y est introuvable.", "The member's name was not found on it."
)
_NO_REPLY_FORM = Text("Elle n'a pas de formulaire de réponse.", "It has no reply form.")


def refusal(message: Node) -> Delivery:
    """A locked topic and a missing permission differ only in the board's wording."""
    reason = NO_PERMISSION.reason
    return Delivery(SendResult.REFUSED, reason + board_says(message) if reason else None)


class SelfHostedBoard(ABC):
    layout: PostLayout
    reply_button: str

    def __init__(
        self, settings: BoardSettings, login: type[FormLogin], hides_with_403: bool
    ) -> None:
        self._theme = settings.theme
        self._client = SelfHostedClient(settings)
        self._login = login(settings, self._client)
        self._session = Session(self._client, self._login, hides_with_403)

    @abstractmethod
    def _topic_page(self, topic_id: int, address: str | None) -> TopicPage:
        """As ``topic_page``, but with no posts if all those of the page are withheld."""

    @abstractmethod
    def _reply_address(self, topic_id: int) -> str: ...

    def me(self) -> Account:
        return self._session.me()

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        asked = page = self._topic_page(topic_id, address)
        seen = {page.address}
        while not page.posts:
            if page.previous_address is None or page.previous_address in seen:
                raise Gone(NOT_FOUND)
            seen.add(page.previous_address)
            page = self._topic_page(topic_id, page.previous_address)
        return replace(
            asked, posts=page.posts, offset=page.offset, previous_address=page.previous_address
        )

    def reply_form(self, topic_id: int, last_page: TopicPage) -> Form | Delivery:
        form = last_page.reply_form
        if form is None:
            page, root = self._read(self._reply_address(topic_id))
            form = self._reply_form_on(page, root)
            if form is None:
                if message := self._login.message(root):
                    return refusal(message)
                raise page.unreadable(_NO_REPLY_FORM)
        return self._login.when_acceptable(form)

    def close(self) -> None:
        self._client.close()

    def _read(self, address: str) -> tuple[Page, Node]:
        page = self._session.get(address)
        return page, scan(page.text)

    def _address(self, script: str) -> str:
        return self._client.site.root + script

    def _reply_form_on(self, page: Page, root: Node) -> Form | None:
        for form in root.find_all("form"):
            is_for_posting = control(form, "message") and control(form, "subject")
            if is_for_posting and not self.layout.is_in_post(form):
                return read_form(form, page, self._client.site, self.reply_button)
        return None

    def _post_link(self, url: str, post_id: IdReader, topic_id: IdReader) -> PostLink | None:
        url = url.strip()
        address = self._client.site.address(url)
        if address is None or not address.startswith(self._client.site.root):
            return None
        post = post_id(url)
        return PostLink(post, topic_id(url)) if post else None
