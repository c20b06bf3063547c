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
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.forms import field, fill, find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_FOUND, NOT_UNDERSTOOD, STALE_FORM
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.paging import neighbours
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.listings import read_listing, section_rows, trail
from forumbridge.forum.phpbb.login import PhpbbLogin
from forumbridge.forum.phpbb.pagination import has_page_bar, page_starts
from forumbridge.forum.phpbb.profiles import read_profile
from forumbridge.forum.phpbb.topics import POSTS, position, read_quote
from forumbridge.forum.phpbb.writing import PLAIN_TEXT, PhpbbWriting
from forumbridge.forum.posts.pieces import cut_page
from forumbridge.forum.selfhosted.board import (
    NO_QUOTE,
    SelfHostedBoard,
    refusal,
    section_to_jump_from,
)
from forumbridge.forum.selfhosted.login import board_says
from forumbridge.forum.selfhosted.posts import ZERO_WIDTH_SPACE, Quoted
from forumbridge.forum.selfhosted.sections import NO_SECTIONS, sections
from forumbridge.language import Text

# Our own mark on an address: the page that holds the post at this offset, for want of a link to it.
_WHOLE_PAGE = "#page"


class PhpbbBoard(SelfHostedBoard, PhpbbWriting):
    traits = Traits(
        merges_posts=False, raw_html=False, max_post_bytes=60_000, folded="[size=85]{text}[/size]"
    )
    posts = POSTS
    reply_button = "post"
    last_post_remedy = Text(
        "Pour l'alléger, donnez au style des liens vers le dernier message : "
        "{forumrow.U_LAST_POST} dans forumlist_body.html, et {topicrow.U_LAST_POST} dans "
        "viewforum_body.html. Une section encore vide n'en a pas non plus.",
        "To lower it, give the style links to the last post: {forumrow.U_LAST_POST} in "
        "forumlist_body.html, and {topicrow.U_LAST_POST} in viewforum_body.html. A section that "
        "is still empty has none either.",
    )

    def __init__(self, settings: BoardSettings) -> None:
        super().__init__(settings, PhpbbLogin, hides_with_403=True)

    def index(self) -> Index:
        page, root = self._read("index.php")
        rows = section_rows(root)
        if not rows:
            raise page.unreadable(NO_SECTIONS)
        return Index(self._tree.from_index(sections(list(rows))), max(rows.values()))

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        page, root = self._read(address or f"viewforum.php?f={section_id}")
        return self._noted(section_id, read_listing(page, root, section_id, self._client.site.root))

    def outline(self, section_id: int) -> Listing:
        return self.listing(section_id)

    def account(self, account_id: int) -> Account | None:
        return self._profile(f"u={account_id}")

    def find_account(self, name: str) -> Account | None:
        return self._profile(f"un={quote(name, safe='')}")

    def send(self, form: Form, bbcode: str) -> Delivery:
        return self._session.submit(fill(form, {"message": bbcode, **PLAIN_TEXT}), self._judge)

    def escape(self, text: str) -> str:
        """phpBB shows entities as typed. It escapes HTML itself, and ``send`` turns off smilies."""
        return re.sub(r"[\[@]", rf"\g<0>{ZERO_WIDTH_SPACE}", text)

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._client.site.url(f"viewtopic.php?t={topic_id}&p={post_id}#p{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._client.site.url(f"ucp.php?i=pm&mode=compose&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return self._post_link(url, ids.post_id, ids.topic_id)

    def _topic_page(self, topic_id: int, page: Page, root: Node) -> TopicPage:
        posts = self._posts_on(topic_id, page)
        shown_id, offset = position(page, root)
        if shown_id != topic_id:
            raise Gone(NOT_FOUND)
        form, starts = self._reply_form_on(page, root), page_starts(root, "viewtopic.php", topic_id)
        previous, last = neighbours(starts, offset)
        earlier = None if previous is None else self._topic_address(topic_id, previous)
        if offset and earlier is None:
            earlier = self._topic_address(topic_id, offset - 1) + _WHOLE_PAGE
        is_unsure = not (starts or (has_page_bar(root) and not offset))
        if is_unsure and self._goes_on(topic_id, page, offset, posts, form):
            last = ids.PAST_THE_END
        return TopicPage(
            self._topic_address(topic_id, offset),
            posts,
            offset,
            earlier,
            None if last is None else self._topic_address(topic_id, last),
            form,
        )

    def _goes_on(
        self, topic_id: int, page: Page, offset: int, posts: tuple[Post, ...], form: Form | None
    ) -> bool:
        """Whether later pages exist, in a style that links to none."""
        if ids.start(page.address) == ids.PAST_THE_END:
            return False
        if last_id := field(form, "topic_cur_post_id") if form else None:
            return all(str(post.id) != last_id for post in posts)
        return position(*self._read(self._last_page_address(topic_id)))[1] > offset

    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """No post can imitate another here, so the topic's own page will do."""
        try:
            page, root = self._read(f"viewtopic.php?p={post_id}")
        except Gone:
            return None
        if position(page, root)[0] != topic_id:
            return None
        return next((post for post in self._posts_on(topic_id, page) if post.id == post_id), None)

    def _quoted(self, topic_id: int, post_id: int) -> Quoted:
        message = self._message_to_edit(f"posting.php?mode=quote&p={post_id}")
        if quoted := read_quote(message, post_id):
            return quoted
        raise Unreadable(NO_QUOTE)

    def _section_of(self, root: Node) -> int | None:
        return next(reversed(trail(root)), None) or section_to_jump_from(root, "f")

    def _read_topic(self, topic_id: int, address: str | None) -> tuple[Page, Node]:
        """The last page stands in for that of a post since deleted, or moved to another topic."""
        if address and address.endswith(_WHOLE_PAGE):
            page = self._session.get(address.removesuffix(_WHOLE_PAGE))
            first = cut_page(page.text, POSTS.format).pieces[:1]
            address = f"viewtopic.php?p={first[0].post_id}" if first else page.address
        if address is None or ids.post_id(address) is None:
            return self._read(address or self._topic_address(topic_id, 0))
        with suppress(Gone):
            page, root = self._read(address)
            if position(page, root)[0] == topic_id:
                return page, root
        return self._read(self._last_page_address(topic_id))

    def _topic_address(self, topic_id: int, start: int) -> str:
        return self._address(f"viewtopic.php?t={topic_id}&start={start}")

    def _last_page_address(self, topic_id: int) -> str:
        return self._topic_address(topic_id, ids.PAST_THE_END)

    def _reply_address(self, topic_id: int) -> str:
        return f"posting.php?mode=reply&t={topic_id}"

    def _profile(self, query: str) -> Account | None:
        try:
            page, root = self._read(f"memberlist.php?mode=viewprofile&{query}")
        except Gone:
            return None
        return read_profile(page, root, self.me().id)

    def _judge(self, page: Page) -> Delivery:
        if page.location is not None:
            post_id = ids.post_id(page.location)
            return Delivery(SendResult.STORED, post_id=post_id) if post_id else NOT_UNDERSTOOD
        root = scan(page.text)
        if form := find_form(root, "message"):
            error = form.find(class_="error")
            return Delivery(SendResult.NOT_NOW, board_says(error)) if error else STALE_FORM
        if message := self._login.message(root):
            # Of all its messages to a reply, only the one for a queued post leads on by itself.
            leads_on = root.find("meta", **{"http-equiv": "refresh"})
            return MODERATED if leads_on else refusal(message)
        return NOT_UNDERSTOOD
