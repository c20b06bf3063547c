"""A logged-in view of a phpBB board."""

import re
from contextlib import suppress
from urllib.parse import quote

from forumbridge.forum.abilities import MAY_NOT_EDIT, MAY_NOT_WRITE, EditForm
from forumbridge.forum.board import (
    Account,
    BoardSettings,
    Form,
    Index,
    Listing,
    Post,
    PostLink,
    TopicLink,
    TopicPage,
    Traits,
)
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.forms import field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_FOUND, NOT_UNDERSTOOD, STALE_FORM
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.paging import neighbours
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.accounts import PhpbbLogin, read_profile
from forumbridge.forum.phpbb.listings import read_listing, section_rows, trail
from forumbridge.forum.phpbb.topics import POSTS, has_page_bar, page_starts, position, read_quote
from forumbridge.forum.posts.pieces import cut_page
from forumbridge.forum.selfhosted.board import (
    NO_QUOTE,
    SelfHostedBoard,
    not_sent,
    refusal,
    section_to_jump_from,
    with_the_boards_words,
)
from forumbridge.forum.selfhosted.posts import ZERO_WIDTH_SPACE
from forumbridge.forum.selfhosted.sections import NO_SECTIONS, sections
from forumbridge.phrases import phrase

# Our own mark on an address: the page that holds the post at this offset, for want of a link to it.
_WHOLE_PAGE = "#page"
_PLAIN_TEXT: dict[str, str | None] = {"disable_smilies": "1", "disable_magic_url": "1"}


class PhpbbBoard(SelfHostedBoard):
    traits = Traits(
        merges_posts=False, raw_html=False, max_post_bytes=60_000, small="[size=85]{}[/size]"
    )
    posts = POSTS
    post_format = POSTS.format
    reply_button = "post"
    last_post_remedy = phrase(
        "To lower it, give the style links to the last post: {forumrow.U_LAST_POST} in "
        "forumlist_body.html, and {topicrow.U_LAST_POST} in viewforum_body.html. A section that is "
        "still empty has none either."
    )

    def __init__(self, settings: BoardSettings) -> None:
        super().__init__(settings, PhpbbLogin, hides_with_403=True)

    def index(self) -> Index:
        page = self._session.get("index.php")
        rows = section_rows(page.root)
        if not rows:
            raise page.unreadable(NO_SECTIONS)
        return Index(
            self._tree.from_index(sections(list(rows))), max(rows.values()), page.site_name
        )

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        page = self._session.get(address or f"viewforum.php?f={section_id}")
        return self._noted(section_id, read_listing(page, section_id, self._site.root))

    def account(self, account_id: int) -> Account | None:
        return self._profile(f"u={account_id}")

    def find_account(self, name: str) -> Account | None:
        return self._profile(f"un={quote(name, safe='')}")

    def send(self, form: Form, bbcode: str) -> Delivery:
        return self._session.submit(fill(form, {"message": bbcode, **_PLAIN_TEXT}), self._judge)

    def escape(self, text: str) -> str:
        """phpBB shows entities as typed. It escapes HTML itself, and ``send`` turns off smilies."""
        return re.sub(r"[\[@]", rf"\g<0>{ZERO_WIDTH_SPACE}", text)

    def topic_url(self, topic_id: int) -> str:
        return self._site.url(f"viewtopic.php?t={topic_id}")

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._site.url(f"viewtopic.php?t={topic_id}&p={post_id}#p{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._site.url(f"ucp.php?i=pm&mode=compose&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return self._post_link(url, ids.post_id, ids.topic_id)

    def _topic_page(self, topic_id: int, page: Page) -> TopicPage:
        posts = self._posts_on(topic_id, page)
        shown_id, offset = position(page)
        if shown_id != topic_id:
            raise Gone(NOT_FOUND)
        form, starts = self._reply_form_on(page), page_starts(page.root, "viewtopic.php", topic_id)
        previous, last = neighbours(starts, offset)
        earlier = None if previous is None else self._topic_address(topic_id, previous)
        if offset and earlier is None:
            earlier = self._topic_address(topic_id, offset - 1) + _WHOLE_PAGE
        is_unsure = not (starts or (has_page_bar(page.root) and not offset))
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
        """Tell whether later pages exist, in a style that links to none."""
        if ids.start(page.address) == ids.PAST_THE_END:
            return False
        if last_id := field(form, "topic_cur_post_id") if form else None:
            return all(str(post.id) != last_id for post in posts)
        return position(self._session.get(self._last_page_address(topic_id)))[1] > offset

    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """No post can imitate another here, so the topic's own page will do."""
        page = self._get_if_there(f"viewtopic.php?p={post_id}")
        if page is None:
            return None
        if position(page)[0] != topic_id:
            return None
        return next((post for post in self._posts_on(topic_id, page) if post.id == post_id), None)

    def _quotation(self, topic_id: int, post_id: int) -> Quoted:
        message = self._message_to_edit(f"posting.php?mode=quote&p={post_id}")
        if quoted := read_quote(message, post_id):
            return quoted
        raise Unreadable(NO_QUOTE)

    def _section_of(self, page: Page) -> int | None:
        return next(reversed(trail(page.root)), None) or section_to_jump_from(page.root, "f")

    def _last_post_id(self, link: TopicLink, last_page: TopicPage) -> int:
        return last_page.posts[-1].id

    def _fetch_topic(self, topic_id: int, address: str | None) -> Page:
        """The last page stands in for that of a post since deleted, or moved to another topic."""
        if address and address.endswith(_WHOLE_PAGE):
            page = self._session.get(address.removesuffix(_WHOLE_PAGE))
            first = cut_page(page.text, POSTS.format).pieces[:1]
            address = f"viewtopic.php?p={first[0].post_id}" if first else page.address
        if address is None or ids.post_id(address) is None:
            return self._session.get(address or self._topic_address(topic_id, 0))
        with suppress(Gone):
            page = self._session.get(address)
            if position(page)[0] == topic_id:
                return page
        return self._session.get(self._last_page_address(topic_id))

    def _topic_address(self, topic_id: int, start: int) -> str:
        return self._address(f"viewtopic.php?t={topic_id}&start={start}")

    def _last_page_address(self, topic_id: int) -> str:
        return self._topic_address(topic_id, ids.PAST_THE_END)

    def _reply_address(self, topic_id: int) -> str:
        return f"posting.php?mode=reply&t={topic_id}"

    def _profile(self, query: str) -> Account | None:
        page = self._get_if_there(f"memberlist.php?mode=viewprofile&{query}")
        if page is None:
            return None
        return read_profile(page, self.me().id)

    def _judge(self, page: Page) -> Delivery:
        if page.location is not None:
            post_id = ids.post_id(page.location)
            return Delivery(SendResult.STORED, post_id=post_id) if post_id else NOT_UNDERSTOOD
        if form := find_form(page.root, "message"):
            error = form.find(class_="error")
            return not_sent(error) if error else STALE_FORM
        if message := self._login.message(page.root):
            # Of all its messages to a reply, only the one for a queued post leads on by itself.
            leads_on = page.root.find("meta", **{"http-equiv": "refresh"})
            return MODERATED if leads_on else refusal(message)
        return NOT_UNDERSTOOD

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        address = f"posting.php?mode=edit&p={post_id}"
        form = self._form_at(address, "edit_post_message_checksum", MAY_NOT_EDIT)
        return EditForm(form, field(form, "message") or "") if isinstance(form, Form) else form

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        values = {"message": bbcode, "delete": None, "delete_permanent": None, **_PLAIN_TEXT}
        filled = self._login.when_acceptable(fill(form.form, values))
        return self._session.submit(filled, self._judge_edit)

    def message_form(self, account_id: int) -> Form | Delivery:
        """The recipient is left out of the form if they take no messages, or do not exist."""
        address = f"ucp.php?i=pm&mode=compose&u={account_id}"
        form = self._form_at(address, f"address_list[u][{account_id}]", MAY_NOT_WRITE)
        return self._login.when_acceptable(form) if isinstance(form, Form) else form

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        filled = fill(form, {"subject": subject, "message": bbcode, **_PLAIN_TEXT})
        return self._session.submit(filled, self._judge_message)

    def _form_at(self, address: str, with_field: str, refusal: Delivery) -> Form | Delivery:
        page = self._get_if_there(address)
        if page is None:
            return refusal
        if node := find_form(page.root, with_field):
            return read_form(node, page, self._site, "post")
        return with_the_boards_words(refusal, self._login.message(page.root) or _error(page.root))

    def _judge_edit(self, page: Page) -> Delivery:
        if page.location is not None:
            return Delivery(SendResult.STORED) if ids.post_id(page.location) else NOT_UNDERSTOOD
        return self._judge_page(page.root, MODERATED, MAY_NOT_EDIT)

    def _judge_message(self, page: Page) -> Delivery:
        return self._judge_page(page.root, Delivery(SendResult.STORED), MAY_NOT_WRITE)

    def _judge_page(self, root: Node, if_it_leads_on: Delivery, refusal: Delivery) -> Delivery:
        if message := self._login.message(root):
            leads_on = root.find("meta", **{"http-equiv": "refresh"})
            return if_it_leads_on if leads_on else with_the_boards_words(refusal, message)
        return not_sent(_error(root))


def _error(root: Node) -> Node | None:
    form = find_form(root, "message")
    return form.find(class_="error") if form else None
