"""The part of ``Board`` that is alike on phpBB and MyBB."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from functools import cache

from forumbridge.forum.board import (
    Account,
    BoardSettings,
    Form,
    Listing,
    Post,
    PostLink,
    TopicLink,
    TopicPage,
    TopicRow,
)
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.forms import control, field, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NO_PERMISSION, NOT_FOUND, Session
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.posts.pieces import cut_page
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.sample import Sample, sample_on
from forumbridge.forum.selfhosted.client import SelfHostedClient
from forumbridge.forum.selfhosted.links import IdReader
from forumbridge.forum.selfhosted.login import FormLogin, board_says
from forumbridge.forum.selfhosted.posts import ProgramPosts, Quoted, as_typed
from forumbridge.forum.selfhosted.section_tree import SectionTree
from forumbridge.language import Text

NO_PAGE_LINKS = Text(
    "Les liens vers les autres pages du sujet y sont introuvables.",
    "The links to the topic's other pages were not found on it.",
)
NO_ACCOUNT_NAME = Text(
    "Le nom du membre y est introuvable.", "The member's name was not found on it."
)
NO_QUOTE = Text(
    "Le formulaire de citation n'y donne pas le message.",
    "The quote form on it does not give the post.",
)
_DOUBTS_REMEMBERED = 500
_NO_REPLY_FORM = Text("Elle n'a pas de formulaire de réponse.", "It has no reply form.")


def refusal(message: Node) -> Delivery:
    """A locked topic and a missing permission differ only in the board's wording."""
    reason = NO_PERMISSION.reason
    return Delivery(SendResult.REFUSED, reason + board_says(message) if reason else None)


def section_to_jump_from(root: Node, name: str) -> int | None:
    """The section that is chosen in the page's list to jump to another."""
    lists = (each for each in root.find_all("select") if each.get("name") == name)
    options = (x for each in lists for x in each.find_all("option") if "selected" in x.attributes)
    return next((int(x.get("value")) for x in options if x.get("value").isdecimal()), None)


def _is_doubtful(post: Post | None) -> bool:
    return bool(post and (post.inferred or post.fault or post.unsure_words))


class SelfHostedBoard(ABC):
    posts: ProgramPosts
    reply_button: str
    last_post_remedy: Text

    def __init__(
        self, settings: BoardSettings, login: type[FormLogin], hides_with_403: bool
    ) -> None:
        self._client = SelfHostedClient(settings)
        self._login = login(settings, self._client)
        self._session = Session(self._client, self._login, hides_with_403)
        self._reader = PostReader(self.posts.format, settings.theme, self._client)
        self._tree = SectionTree()
        # Each topic's row as a listing last showed it.
        self._listed: dict[int, TopicRow] = {}
        # By topic and id, the posts of which the latest pages could not be believed.
        self._doubtful: deque[tuple[int, int]] = deque(maxlen=_DOUBTS_REMEMBERED)

    @abstractmethod
    def _read_topic(self, topic_id: int, address: str | None) -> tuple[Page, Node]:
        """The page at that address, or the first; the last for one that is no more."""

    @abstractmethod
    def _topic_page(self, topic_id: int, page: Page, root: Node) -> TopicPage:
        """As ``topic_page``, but with no posts if all those of the page are withheld."""

    @abstractmethod
    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """From a page on which no other post can imitate it. None if it is not in that topic."""

    @abstractmethod
    def _quoted(self, topic_id: int, post_id: int) -> Quoted:
        """From the quote form. ``Unreadable`` if it does not give the post."""

    @abstractmethod
    def _last_page_address(self, topic_id: int) -> str: ...

    @abstractmethod
    def _reply_address(self, topic_id: int) -> str: ...

    @abstractmethod
    def _section_of(self, root: Node) -> int | None:
        """Of a topic's page, if it says."""

    def me(self) -> Account:
        return self._session.me()

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        asked = page = self._topic_page(topic_id, *self._read_topic(topic_id, address))
        seen = {page.address}
        while not page.posts:
            if page.previous_address is None or page.previous_address in seen:
                raise Gone(NOT_FOUND)
            seen.add(page.previous_address)
            page = self._topic_page(topic_id, *self._read_topic(topic_id, page.previous_address))
        return replace(
            asked, posts=page.posts, offset=page.offset, previous_address=page.previous_address
        )

    def original(self, topic_id: int, post_id: int) -> Post | None:
        """By the quote form if the page leaves a doubt."""
        shown = cache(lambda: self._shown_post(topic_id, post_id))
        if (topic_id, post_id) not in self._doubtful and not _is_doubtful(shown()):
            return shown()
        try:
            quoted = self._quoted(topic_id, post_id)
        except Unreadable:
            # A locked topic has no quote form, and a post that does not exist has no quotation.
            if self._will_do(topic_id, shown()):
                return shown()
            raise
        # Where a section allows no HTML, the page shows each of the source's signs as typed.
        as_text = self._reader.markup_of(post_id).count("&lt;") >= quoted.source.count("<")
        post = quoted.as_post(post_id, with_html=self.posts.format.raw_html and not as_text)
        self._reader.learn_from(post)
        return as_typed(post)

    def look_up(self, link: TopicLink) -> tuple[int | None, TopicRow]:
        page, root = self._read_topic(link.id, link.address)
        shown = self._topic_page(link.id, page, root)
        posts = shown.posts or self.topic_page(link.id, link.address).posts
        last_id = self._last_among(link.id, posts)
        row = TopicRow(
            link.id, link.title, last_id, shown.address, replies=link.replies, pinned=link.pinned
        )
        return self._section_of(root), row

    def sample(self, topic_id: int, words: str) -> Sample | None:
        page, root = self._read_topic(topic_id, self._last_page_address(topic_id))
        sample = sample_on(page, cut_page(page.text, self.posts.format), words)
        # Someone may have answered at once, and so opened a new page.
        if not sample and (earlier := self._topic_page(topic_id, page, root).previous_address):
            page = self._read_topic(topic_id, earlier)[0]
            sample = sample_on(page, cut_page(page.text, self.posts.format), words)
        return sample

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

    def _posts_on(self, topic_id: int, page: Page) -> tuple[Post, ...]:
        posts = self.posts.read(page, self._reader, self._listed.get(topic_id))
        self._doubtful += [(topic_id, post.id) for post in posts if _is_doubtful(post)]
        return posts

    def _will_do(self, topic_id: int, shown: Post | None) -> bool:
        """A post shown alone is believed in the stock layout, if the topic opens in it too."""
        if shown is None or shown.fault or shown.unsure_words or self._reader.has_learnt_a_theme:
            return shown is None
        opening = self.topic_page(topic_id).posts[0]
        return not (opening.fault or opening.unsure_words)

    def _last_among(self, topic_id: int, posts: tuple[Post, ...]) -> int:
        return posts[-1].id

    def _noted(self, section_id: int, listing: Listing) -> Listing:
        self._listed.update((row.id, row) for row in listing.topics)
        return self._tree.placed(section_id, listing)

    def _message_to_edit(self, address: str) -> str:
        """What the form at that address is filled with."""
        page, root = self._read(address)
        if form := self._reply_form_on(page, root):
            return field(form, "message") or ""
        message = self._login.message(root)
        raise page.unreadable(NO_QUOTE + board_says(message) if message else NO_QUOTE)

    def _address(self, script: str) -> str:
        return self._client.site.root + script

    def _reply_form_on(self, page: Page, root: Node) -> Form | None:
        for form in root.find_all("form"):
            is_for_posting = control(form, "message") and control(form, "subject")
            if is_for_posting and not self.posts.is_in_post(form):
                return read_form(form, page, self._client.site, self.reply_button)
        return None

    def _post_link(self, url: str, post_id: IdReader, topic_id: IdReader) -> PostLink | None:
        url = url.strip()
        address = self._client.site.address(url)
        if address is None or not address.startswith(self._client.site.root):
            return None
        post = post_id(url)
        return PostLink(post, topic_id(url)) if post else None
