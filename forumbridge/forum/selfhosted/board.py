"""The part of ``Board`` that is alike on phpBB and MyBB."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from forumbridge.forum.board import BoardSettings, Form, Listing, Post, PostLink, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.http.forms import control, field, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NO_PERMISSION, NOT_UNDERSTOOD, stated_wait
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.selfhosted.links import IdReader
from forumbridge.forum.selfhosted.login import SelfHostedLogin, board_says
from forumbridge.forum.selfhosted.posts import ProgramPosts, as_typed
from forumbridge.forum.selfhosted.sections import SectionTree
from forumbridge.forum.web_board import WebBoard
from forumbridge.phrases import phrase

NO_PAGE_LINKS = phrase("The links to the topic's other pages were not found on it.")
NO_ACCOUNT_NAME = phrase("The member's name was not found on it.")
NO_QUOTE = phrase("The quote form on it does not give the post.")
_DOUBTS_REMEMBERED = 500
_NO_REPLY_FORM = phrase("It has no reply form.")


def refusal(message: Node) -> Delivery:
    """A locked topic and a missing permission differ only in the board's wording."""
    reason = NO_PERMISSION.reason
    return Delivery(SendResult.REFUSED, reason + board_says(message) if reason else None)


def section_to_jump_from(root: Node, name: str) -> int | None:
    """Return the section that is chosen in the page's list to jump to another."""
    lists = (each for each in root.find_all("select") if each.get("name") == name)
    options = (x for each in lists for x in each.find_all("option") if x.has("selected"))
    return next((int(x.get("value")) for x in options if x.get("value").isdecimal()), None)


def _is_doubtful(post: Post | None) -> bool:
    return bool(post and (post.inferred or post.fault or post.unsure_words))


class SelfHostedBoard(WebBoard[SelfHostedLogin]):
    posts: ProgramPosts
    reply_button: str

    def __init__(
        self, settings: BoardSettings, login: type[SelfHostedLogin], hides_with_403: bool
    ) -> None:
        super().__init__(settings, login, hides_with_403)
        self._tree = SectionTree()
        # By topic and id, the posts of which the latest pages could not be believed.
        self._doubtful: deque[tuple[int, int]] = deque(maxlen=_DOUBTS_REMEMBERED)

    @abstractmethod
    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """Read a post from a page where no other can imitate it.

        Return None if it is not in that topic.
        """

    @abstractmethod
    def _quotation(self, topic_id: int, post_id: int) -> Quoted:
        """Read the quote form. Raise ``Unreadable`` if it does not give the post."""

    @abstractmethod
    def _last_page_address(self, topic_id: int) -> str: ...

    @abstractmethod
    def _reply_address(self, topic_id: int) -> str: ...

    def original(self, topic_id: int, post_id: int) -> Post | None:
        """Read the post from its own page, or from the quote form if that page leaves a doubt."""
        shown = cache(lambda: self._shown_post(topic_id, post_id))
        if (topic_id, post_id) not in self._doubtful and not _is_doubtful(shown()):
            return shown()
        try:
            post = super().original(topic_id, post_id)
        except Unreadable:
            # A locked topic has no quote form, and a post that does not exist has no quotation.
            if self._will_do(topic_id, shown()):
                return shown()
            raise
        return as_typed(post) if post else None

    def _quoted(self, topic_id: int, post_id: int) -> Post:
        quoted = self._quotation(topic_id, post_id)
        # Where a section allows no HTML, the page shows each of the source's signs as typed.
        as_text = self._reader.markup_of(post_id).count("&lt;") >= quoted.source.count("<")
        return quoted.as_post(post_id, with_html=self.post_format.raw_html and not as_text)

    def _last_pages(self, topic_id: int) -> Iterator[Page]:
        page = self._fetch_topic(topic_id, self._last_page_address(topic_id))
        yield page
        if earlier := self._topic_page(topic_id, page).previous_address:
            yield self._fetch_topic(topic_id, earlier)

    def reply_form(self, topic_id: int, last_page: TopicPage) -> Form | Delivery:
        form = last_page.reply_form
        if form is None:
            page = self._session.get(self._reply_address(topic_id))
            form = self._reply_form_on(page)
            if form is None:
                if message := self._login.message(page.root):
                    return refusal(message)
                raise page.unreadable(_NO_REPLY_FORM)
        return self._login.when_acceptable(form)

    def _posts_on(self, topic_id: int, page: Page) -> tuple[Post, ...]:
        posts = self.posts.read(page, self._reader, self._listed.get(topic_id))
        self._doubtful += [(topic_id, post.id) for post in posts if _is_doubtful(post)]
        return posts

    def _will_do(self, topic_id: int, shown: Post | None) -> bool:
        """Believe a post shown alone in the stock layout, if the topic opens in that layout too."""
        if shown is None or shown.fault or shown.unsure_words or self._reader.has_learnt_a_theme:
            return shown is None
        opening = self.topic_page(topic_id).posts[0]
        return not (opening.fault or opening.unsure_words)

    def _noted(self, section_id: int, listing: Listing) -> Listing:
        self._listed.update((row.id, row) for row in listing.topics)
        return self._tree.placed(section_id, listing)

    def _message_to_edit(self, address: str) -> str:
        """Return what the form at that address is filled with."""
        page = self._session.get(address)
        if form := self._reply_form_on(page):
            return field(form, "message") or ""
        message = self._login.message(page.root)
        raise page.unreadable(NO_QUOTE + board_says(message) if message else NO_QUOTE)

    def _address(self, script: str) -> str:
        return self._site.root + script

    def _reply_form_on(self, page: Page) -> Form | None:
        for form in page.root.find_all("form"):
            is_for_posting = control(form, "message") and control(form, "subject")
            if is_for_posting and not self.posts.is_in_post(form):
                return read_form(form, page, self._site, self.reply_button)
        return None

    def _post_link(self, url: str, post_id: IdReader, topic_id: IdReader) -> PostLink | None:
        url = url.strip()
        address = self._site.address(url)
        if address is None or not address.startswith(self._site.root):
            return None
        post = post_id(url)
        return PostLink(post, topic_id(url)) if post else None


def with_the_boards_words(refusal: Delivery, message: Node | None) -> Delivery:
    if message is None or refusal.reason is None:
        return refusal
    return replace(refusal, reason=refusal.reason + board_says(message))


def not_sent(error: Node | None) -> Delivery:
    """The form came back. Flood control and a full inbox differ only in the board's wording."""
    if error is None:
        return NOT_UNDERSTOOD
    wait = stated_wait(error.text)
    return Delivery(SendResult.NOT_NOW, board_says(error), retry_after=wait, too_soon=True)
