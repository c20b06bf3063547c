"""A logged-in view of a phpBB board."""

import re
from contextlib import suppress
from urllib.parse import quote

from forumbridge.forum.board import (
    Account,
    BoardSettings,
    Form,
    Index,
    Listing,
    Post,
    PostLink,
    TopicPage,
    Traits,
)
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_FOUND, NOT_UNDERSTOOD, STALE_FORM
from forumbridge.forum.markup.forms import fill
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.listings import page_starts, read_listing, section_rows
from forumbridge.forum.phpbb.login import PhpbbLogin
from forumbridge.forum.phpbb.topics import LAYOUT, canonical, position
from forumbridge.forum.selfhosted.board import (
    NO_ACCOUNT_NAME,
    NO_PAGE_LINKS,
    SelfHostedBoard,
    refusal,
)
from forumbridge.forum.selfhosted.login import board_says
from forumbridge.forum.selfhosted.posts import ZERO_WIDTH_SPACE
from forumbridge.forum.selfhosted.sections import NO_SECTIONS, sections

# phpBB answers an offset past the end with the last page.
_PAST_THE_END = 999_999_999
_PLAIN_TEXT: dict[str, str | None] = {"disable_smilies": "1", "disable_magic_url": "1"}


class PhpbbBoard(SelfHostedBoard):
    traits = Traits(merges_posts=False, raw_html=False, max_post_bytes=60_000)
    layout = LAYOUT
    reply_button = "post"

    def __init__(self, settings: BoardSettings) -> None:
        super().__init__(settings, PhpbbLogin, hides_with_403=True)

    def index(self) -> Index:
        page, root = self._read("index.php")
        rows = section_rows(root)
        if not rows:
            raise page.unreadable(NO_SECTIONS)
        return Index(sections(list(rows)), max(rows.values()))

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        page, root = self._read(address or f"viewforum.php?f={section_id}")
        return read_listing(page, root, section_id, self._client.site.root)

    def outline(self, section_id: int) -> Listing:
        return self.listing(section_id)

    def original(self, topic_id: int, post_id: int) -> Post | None:
        """No post can imitate another here, so the topic's own page is proof."""
        try:
            page, root = self._read(f"viewtopic.php?p={post_id}")
        except Gone:
            return None
        if position(page, root)[0] != topic_id:
            return None
        posts = LAYOUT.read(page, root, self._theme)
        return next((post for post in posts if post.id == post_id), None)

    def account(self, account_id: int) -> Account | None:
        return self._profile(f"u={account_id}")

    def find_account(self, name: str) -> Account | None:
        return self._profile(f"un={quote(name, safe='')}")

    def send(self, form: Form, bbcode: str) -> Delivery:
        return self._session.submit(fill(form, {"message": bbcode, **_PLAIN_TEXT}), self._judge)

    def escape(self, text: str) -> str:
        """phpBB shows entities as typed. It escapes HTML itself, and ``send`` turns off smilies."""
        return re.sub(r"[\[@]", rf"\g<0>{ZERO_WIDTH_SPACE}", text)

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._client.site.url(f"viewtopic.php?t={topic_id}&p={post_id}#p{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._client.site.url(f"ucp.php?i=pm&mode=compose&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return self._post_link(url, ids.post_id, ids.topic_id)

    def _topic_page(self, topic_id: int, address: str | None) -> TopicPage:
        page, root = self._read_topic(topic_id, address)
        posts = LAYOUT.read(page, root, self._theme)
        shown_id, offset = position(page, root)
        if shown_id != topic_id:
            raise Gone(NOT_FOUND)
        starts = page_starts(root, "viewtopic.php")
        earlier = [start for start in starts if start < offset]
        if offset and not earlier:
            raise page.unreadable(NO_PAGE_LINKS)
        last = max(starts, default=0)
        return TopicPage(
            self._topic_address(topic_id, offset),
            posts,
            offset,
            self._topic_address(topic_id, max(earlier)) if earlier else None,
            self._topic_address(topic_id, last) if last > offset else None,
            self._reply_form_on(page, root),
        )

    def _read_topic(self, topic_id: int, address: str | None) -> tuple[Page, Node]:
        """The last page stands in for that of a post since deleted, or moved to another topic."""
        if address is None or ids.post_id(address) is None:
            return self._read(address or self._topic_address(topic_id, 0))
        with suppress(Gone):
            page, root = self._read(address)
            if position(page, root)[0] == topic_id:
                return page, root
        return self._read(self._topic_address(topic_id, _PAST_THE_END))

    def _topic_address(self, topic_id: int, start: int) -> str:
        return self._address(f"viewtopic.php?t={topic_id}&start={start}")

    def _reply_address(self, topic_id: int) -> str:
        return f"posting.php?mode=reply&t={topic_id}"

    def _profile(self, query: str) -> Account | None:
        try:
            page, root = self._read(f"memberlist.php?mode=viewprofile&{query}")
        except Gone:
            return None
        details = root.find(class_="profile-details")
        name = details.find("span") if details else None
        account_id = ids.account_id(canonical(root)) or ids.account_id(page.address)
        if name is None or account_id is None:
            raise page.unreadable(NO_ACCOUNT_NAME)
        return Account(account_id, name.text)

    def _judge(self, page: Page) -> Delivery:
        if page.location is not None:
            post_id = ids.post_id(page.location)
            return Delivery(SendResult.STORED, post_id=post_id) if post_id else NOT_UNDERSTOOD
        root = scan(page.text)
        if form := root.find("form", id="postform"):
            error = form.find("p", "error")
            return Delivery(SendResult.NOT_NOW, board_says(error)) if error else STALE_FORM
        if message := self._login.message(root):
            # Of all its messages to a reply, only the one for a queued post leads on by itself.
            leads_on = root.find("meta", **{"http-equiv": "refresh"})
            return MODERATED if leads_on else refusal(message)
        return NOT_UNDERSTOOD
