"""What every built-in engine does alike. An engine adds its addresses, selectors and answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from forumbridge.forum.board import (
    Account,
    BoardSettings,
    Listing,
    Post,
    TopicLink,
    TopicPage,
    TopicRow,
)
from forumbridge.forum.errors import Gone
from forumbridge.forum.http.client import Client
from forumbridge.forum.http.login import FormLogin
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND, Session
from forumbridge.forum.posts.layouts import PostFormat
from forumbridge.forum.posts.pieces import cut_page, markup_by_post
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.trial_message import Sample
from forumbridge.language import Text

AnyLogin = TypeVar("AnyLogin", bound=FormLogin)


class WebBoard(ABC, Generic[AnyLogin]):
    post_format: PostFormat
    last_post_remedy: Text

    def __init__(
        self, settings: BoardSettings, login: type[AnyLogin], hides_with_403: bool = False
    ) -> None:
        self._client = Client(settings)
        self._site = self._client.site
        self._login = login(settings, self._client)
        self._session = Session(self._client, self._login, hides_with_403)
        self._reader = PostReader(self.post_format, settings.theme, self._client)
        # Each topic's row as a listing last showed it.
        self._listed: dict[int, TopicRow] = {}

    @abstractmethod
    def listing(self, section_id: int, address: str | None = None) -> Listing: ...

    @abstractmethod
    def _fetch_topic(self, topic_id: int, address: str | None) -> Page:
        """Get the topic's page at that address, or its first."""

    @abstractmethod
    def _last_pages(self, topic_id: int) -> Iterator[Page]:
        """Get the topic's last page and then the one before, even if their theme is unknown."""

    @abstractmethod
    def _topic_page(self, topic_id: int, page: Page) -> TopicPage:
        """Read a topic's page. It has no posts if the board withholds all of them."""

    @abstractmethod
    def _section_of(self, page: Page) -> int | None:
        """Return the section of a topic's page, if the page says."""

    @abstractmethod
    def _last_post_id(self, link: TopicLink, last_page: TopicPage) -> int:
        """Return the id of the topic's last post, which must not be an imitation's."""

    @abstractmethod
    def _quoted(self, topic_id: int, post_id: int) -> Post | None:
        """Read a post from the quote form. Raise ``Unreadable`` if the form does not give it."""

    def me(self) -> Account:
        return self._session.me()

    def outline(self, section_id: int) -> Listing:
        return self.listing(section_id)

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        return self._with_posts(topic_id, self._fetch_topic(topic_id, address))

    def original(self, topic_id: int, post_id: int) -> Post | None:
        if post := self._quoted(topic_id, post_id):
            self._reader.learn_from(post)
        return post

    def look_up(self, link: TopicLink) -> tuple[int | None, TopicRow]:
        fetched = self._fetch_topic(link.id, link.address)
        page = self._with_posts(link.id, fetched)
        if page.last_address:
            page = self.topic_page(link.id, page.last_address)
        last_id = self._last_post_id(link, page)
        self._listed[link.id] = TopicRow(
            link.id, link.title, last_id, page.address, replies=link.replies, pinned=link.pinned
        )
        return self._section_of(fetched), self._listed[link.id]

    def sample(self, topic_id: int, words: str) -> Sample | None:
        # Someone may have answered at once, and so opened a new page.
        for page in self._last_pages(topic_id):
            posts = markup_by_post(cut_page(page.text, self.post_format))
            if own_id := next((key for key, markup in posts.items() if words in markup), None):
                return Sample(page, posts, own_id)
        return None

    def close(self) -> None:
        self._client.close()

    def _with_posts(self, topic_id: int, fetched: Page) -> TopicPage:
        """Read the page. If all its posts are withheld, take those of the nearest one before."""
        asked = page = self._topic_page(topic_id, fetched)
        seen = {page.address}
        while not page.posts:
            if page.previous_address is None or page.previous_address in seen:
                raise Gone(NOT_FOUND)
            seen.add(page.previous_address)
            page = self._topic_page(topic_id, self._fetch_topic(topic_id, page.previous_address))
        return replace(
            asked,
            posts=page.posts,
            offset=page.offset,
            previous_address=page.previous_address,
            title=fetched.title,
        )

    def _get_if_there(self, address: str) -> Page | None:
        try:
            return self._session.get(address)
        except Gone:
            return None
