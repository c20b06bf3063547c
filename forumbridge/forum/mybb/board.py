"""A logged-in view of a MyBB board."""

import json
import re
from dataclasses import replace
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
    TopicRow,
    Traits,
)
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.forms import control, field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_FOUND, NOT_UNDERSTOOD, STALE_FORM
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.mybb import listings
from forumbridge.forum.mybb.last_posts import LastPosts
from forumbridge.forum.mybb.listings import Sighting, Thread
from forumbridge.forum.mybb.login import MybbLogin, post_key
from forumbridge.forum.mybb.topics import POSTS, pages, posts_before, read_quote
from forumbridge.forum.posts.pieces import cut_page
from forumbridge.forum.selfhosted.board import (
    NO_ACCOUNT_NAME,
    NO_PAGE_LINKS,
    NO_QUOTE,
    SelfHostedBoard,
    not_sent,
    refusal,
    section_to_jump_from,
    with_the_boards_words,
)
from forumbridge.forum.selfhosted.links import links
from forumbridge.forum.selfhosted.login import SelfHostedLogin
from forumbridge.forum.selfhosted.posts import NO_POST
from forumbridge.forum.selfhosted.sections import NO_LISTING, NO_SECTIONS, SectionRow, sections
from forumbridge.phrases import phrase

# Spelt out, since a section or an account may have other defaults.
_NEWEST_FIRST = "sortby=lastpost&order=desc&datecut=9999"
# BBCode, HTML, "(c)", "/me", bare links and mentions; and what an older MySQL cannot store.
_ACTIVE = re.compile(r"[\[\]<>&(/@\U00010000-\U0010ffff]|(?<=www)\.|(?<=ftp)\.", re.I)

_Rows = dict[SectionRow, Sighting | None]


class MybbBoard(SelfHostedBoard):
    # HTML is off by default, but any section may allow it, and its pages do not tell.
    traits = Traits(
        merges_posts=True,
        raw_html=True,
        max_post_bytes=65_535,
        small="[size=9]{}[/size]",
        max_pictures=10,
    )
    posts = POSTS
    _name = ""
    post_format = POSTS.format
    reply_button = "submit"
    last_post_remedy = phrase(
        "To lower it, put back the links to the last post: {$lastpost} in the "
        "forumbit_depth2_forum template, and {$thread['lastpostlink']} in forumdisplay_thread. A "
        "section that is still empty has none either."
    )

    def __init__(self, settings: BoardSettings) -> None:
        super().__init__(settings, MybbLogin, hides_with_403=False)
        self._last_posts = LastPosts(self._client)

    def index(self) -> Index:
        self._last_posts.start_poll()
        before = self._last_posts.newest
        rows = self._index_rows()
        self._last_posts.learn(rows.values(), self._ask_last_post)
        newest = self._last_posts.newest
        learnt = {self._last_posts.known(each) for each in rows.values() if each}
        if newest - before > sum(post_id > before for post_id in learnt):
            # An id in the gap may be a post made elsewhere while we asked. The stamps must show it.
            rows = self._index_rows()
        return Index(self._tree.from_index(sections(self._stamped(rows))), newest, self._name)

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        outline, rows, threads = self._read_listing(section_id, address)
        self._last_posts.learn(rows.values(), self._ask_last_post)
        self._last_posts.learn((thread.last_post for thread in threads), self._last_shown_post)
        topics = (self._topic_row(thread) for thread in threads)
        listing = replace(
            outline,
            topics=tuple(topic for topic in topics if topic.last_post_id),
            subsections=sections(self._stamped(rows), section_id),
        )
        return self._noted(section_id, listing)

    def outline(self, section_id: int) -> Listing:
        """Return a listing without its topics, each of which would cost a request."""
        return self._noted(section_id, self._read_listing(section_id, None)[0])

    def account(self, account_id: int) -> Account | None:
        page = self._session.get(f"member.php?action=profile&uid={account_id}")
        if name := page.root.find("span", "largetext"):
            return Account(account_id, name.text)
        if self._login.message(page.root):
            return None
        # However a theme draws a profile, the form to write to the member is filled with the name.
        form = find_form(self._session.get(f"private.php?action=send&uid={account_id}").root, "to")
        to = control(form, "to") if form else None
        if typed := (to.get("value") or to.text).strip(", ") if to else "":
            return Account(account_id, typed)
        raise page.unreadable(NO_ACCOUNT_NAME)

    def find_account(self, name: str) -> Account | None:
        """Ask the service that completes names in forms. It ignores fewer than two letters."""
        if len(name.strip()) < 2:
            return None
        self.me()
        page = self._session.open(f"xmlhttp.php?action=get_users&query={quote(name, safe='')}")
        try:
            found = [Account(int(each["uid"]), str(each["text"])) for each in json.loads(page.text)]
        except (ValueError, TypeError, LookupError, RecursionError):
            raise page.unreadable(NO_ACCOUNT_NAME) from None
        return next((each for each in found if each.name.casefold() == name.casefold()), None)

    def send(self, form: Form, bbcode: str) -> Delivery:
        filled = fill(form, {"message": bbcode, "postoptions[disablesmilies]": "1"})
        return self._session.submit(filled, lambda page: _judge_reply(page, form, self._login))

    def escape(self, text: str) -> str:
        return _ACTIVE.sub(lambda active: f"&#{ord(active[0])};", text)

    def topic_url(self, topic_id: int) -> str:
        return self._site.url(f"showthread.php?tid={topic_id}")

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._site.url(f"showthread.php?tid={topic_id}&pid={post_id}#pid{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._site.url(f"private.php?action=send&uid={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return self._post_link(url, ids.post_id, ids.topic_id)

    def _index_rows(self) -> _Rows:
        page = self._session.get("index.php")
        if rows := listings.section_rows(page.root):
            self._name = page.title
            return rows
        raise page.unreadable(NO_SECTIONS)

    def _read_listing(
        self, section_id: int, address: str | None
    ) -> tuple[Listing, _Rows, list[Thread]]:
        address = address or self._listing_address(section_id, 1)
        page = self._session.get(address)
        trail = _trail(page.root)
        rows = listings.section_rows(page.root, {section_id, *trail})
        threads = listings.threads(page.root)
        unlinked = listings.threads_to_look_up(page.root, self._last_page_address)
        # A section's rules stand in a table like that of a message.
        lists_something = (
            threads or any(row.stamp for row in rows) or listings.shows_topic_list(page.root)
        )
        if not lists_something and self._login.message(page.root):
            raise Gone(NOT_FOUND)
        if not (threads or unlinked) and (
            listings.counts_replies(page.root) or not (rows or listings.shows_topic_list(page.root))
        ):
            raise page.unreadable(NO_LISTING)
        shown = pages(page.root, ids.section_id, ids.page_number(address))
        # A page past the end gives the first again, and must not start the walk anew.
        goes_on = (ids.page_number(address) or 1) == shown.current < shown.last
        outline = Listing(
            (),
            sections(list(rows), section_id),
            tuple(dict.fromkeys(found for found in trail if found != section_id)),
            self._listing_address(section_id, shown.current + 1) if goes_on else None,
            unlinked,
        )
        return outline, rows, threads

    def _stamped(self, rows: _Rows) -> list[SectionRow]:
        """Add the post's id to each stamp, so that a row changes again once its id is known."""
        return [
            replace(row, stamp=f"{row.stamp}:{self._last_posts.known(sighting)}")
            if sighting
            else row
            for row, sighting in rows.items()
        ]

    def _last_shown_post(self, topic_id: int) -> int:
        """Read it from the page, since the "last post" link may lead to a deleted post."""
        try:
            posts = self.topic_page(topic_id, self._last_page_address(topic_id)).posts
        except (Gone, Unreadable):
            return self._ask_last_post(topic_id)
        return self._last_among(topic_id, posts)

    def _last_post_id(self, link: TopicLink, last_page: TopicPage) -> int:
        return self._last_among(link.id, last_page.posts)

    def _last_among(self, topic_id: int, posts: tuple[Post, ...]) -> int:
        """An imitation could give any id, so only the board may raise the highest."""
        highest = self._last_posts.newest
        if any(post.id > highest for post in posts):
            highest = self._ask_last_post(topic_id)
        return max((post.id for post in posts if post.id <= highest), default=highest)

    def _ask_last_post(self, topic_id: int) -> int:
        address = f"showthread.php?tid={topic_id}&action=lastpost"
        if post_id := ids.post_id(self._client.peek(address).location or ""):
            return post_id
        # The login has just expired, or the topic is gone.
        page = self._session.get(address)
        if post_id := ids.post_id(page.address):
            return post_id
        if self._login.message(page.root):
            return 0
        raise page.unreadable(NO_POST)

    def _topic_row(self, thread: Thread) -> TopicRow:
        topic_id, post_id = thread.last_post.topic_id, self._last_posts.known(thread.last_post)
        return TopicRow(
            topic_id,
            thread.title,
            post_id,
            self._last_page_address(topic_id),
            thread.last_author_id,
            thread.last_author,
            thread.replies,
            thread.pinned,
            may_grow=thread.last_post.is_recent,
        )

    def _topic_page(self, topic_id: int, page: Page) -> TopicPage:
        posts = self._posts_on(topic_id, page)
        shown, offset = (
            pages(page.root, ids.topic_id, ids.page_number(page.address)),
            posts_before(page.root),
        )
        if offset and shown.current == 1:
            raise page.unreadable(NO_PAGE_LINKS)
        return TopicPage(
            self._topic_address(topic_id, shown.current),
            posts,
            offset,
            self._topic_address(topic_id, shown.current - 1) if shown.current > 1 else None,
            self._last_page_address(topic_id) if shown.current < shown.last else None,
            self._reply_form_on(page),
        )

    def _fetch_topic(self, topic_id: int, address: str | None) -> Page:
        address = address or self._topic_address(topic_id, 1)
        page = self._session.get(address)
        if self._is_a_message(page):
            raise Gone(NOT_FOUND)
        number = ids.page_number(address)
        if number and number > pages(page.root, ids.topic_id, number).last:
            # Deletions have shortened the topic, and MyBB answers with its first page.
            return self._fetch_topic(topic_id, self._last_page_address(topic_id))
        return page

    def _is_a_message(self, page: Page) -> bool:
        return bool(self._login.message(page.root)) and not cut_page(page.text, POSTS.format).pieces

    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """The threaded view shows one post alone. Any after it is that post's imitation."""
        page = self._session.get(f"showthread.php?tid={topic_id}&pid={post_id}&mode=threaded")
        if self._is_a_message(page):
            return None
        first = cut_page(page.text, POSTS.format).pieces[:1]
        if not first or first[0].post_id != post_id:
            raise page.unreadable(NO_POST)
        return next((x for x in POSTS.read(page, self._reader)[:1] if x.id == post_id), None)

    def _quotation(self, topic_id: int, post_id: int) -> Quoted:
        message = self._message_to_edit(f"newreply.php?tid={topic_id}&replyto={post_id}")
        quoted = read_quote(message, post_id)
        if quoted is None:
            raise Unreadable(NO_QUOTE)
        account = self.find_account(quoted.author)
        is_same = account and account.name == quoted.author
        return replace(quoted, author_id=account.id) if account and is_same else quoted

    def _section_of(self, page: Page) -> int | None:
        return next(reversed(_trail(page.root)), None) or section_to_jump_from(page.root, "fid")

    def _last_page_address(self, topic_id: int) -> str:
        return self._topic_address(topic_id, "last")

    def _listing_address(self, section_id: int, number: int) -> str:
        return self._address(f"forumdisplay.php?fid={section_id}&page={number}&{_NEWEST_FIRST}")

    def _topic_address(self, topic_id: int, number: int | str) -> str:
        return self._address(f"showthread.php?tid={topic_id}&page={number}&mode=linear")

    def _reply_address(self, topic_id: int) -> str:
        return f"newreply.php?tid={topic_id}"

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        found = self._form_at(f"editpost.php?pid={post_id}", "do_editpost", MAY_NOT_EDIT)
        return found if isinstance(found, Delivery) else EditForm(found[0], _source(found[1]))

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        filled = fill(form.form, {"message": bbcode, "postoptions[disablesmilies]": "1"})
        return self._session.submit(filled, lambda page: self._judge_edit(page, filled))

    def message_form(self, account_id: int) -> Form | Delivery:
        found = self._form_at(f"private.php?action=send&uid={account_id}", "do_send", MAY_NOT_WRITE)
        if isinstance(found, Delivery):
            return found
        name = (field(found[0], "to") or "").strip(", \r\n")
        return fill(found[0], {"to": name}) if name else MAY_NOT_WRITE

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        values = {"subject": subject, "message": bbcode, "options[disablesmilies]": "1"}
        filled = fill(form, {**values, "options[savecopy]": "1", "options[readreceipt]": None})
        return self._session.submit(filled, lambda page: self._judge_message(page, filled))

    def _form_at(
        self, address: str, action: str, refusal: Delivery
    ) -> tuple[Form, Page] | Delivery:
        page = self._get_if_there(address)
        if page is None:
            return refusal
        node = next((x for x in page.root.find_all("form") if x.find("input", value=action)), None)
        if node is None:
            return with_the_boards_words(refusal, self._login.message(page.root))
        return read_form(node, page, self._site, "submit"), page

    def _judge_edit(self, page: Page, sent: Form) -> Delivery:
        delivery = _judge_reply(page, sent, self._login)
        if delivery.result is SendResult.REFUSED:
            return with_the_boards_words(MAY_NOT_EDIT, self._login.message(page.root))
        return delivery

    def _judge_message(self, page: Page, sent: Form) -> Delivery:
        if onward := page.location or _refresh_target(page.root):
            return Delivery(SendResult.STORED) if "private.php" in onward else NOT_UNDERSTOOD
        if find_form(page.root, "message"):
            return not_sent(page.root.find("div", "error"))
        if message := self._login.message(page.root):
            is_stale = post_key(page) not in (None, "", field(sent, "my_post_key"))
            return STALE_FORM if is_stale else with_the_boards_words(MAY_NOT_WRITE, message)
        return NOT_UNDERSTOOD


def _trail(root: Node) -> list[int]:
    return [found for found, _ in links(root.find(class_="navigation"), ids.section_id)]


def _source(page: Page) -> str:
    """Return the post in an edit form with its numeric entities, which MyBB leaves as they are.

    A browser would turn them into signs, and so make live BBCode of a reply's escaped text.
    """
    form = find_form(parse_page(page.text.replace("&#", "&amp;#")), "message")
    box = control(form, "message") if form else None
    return box.raw_text if box else ""


def _judge_reply(page: Page, sent: Form, login: SelfHostedLogin) -> Delivery:
    root = page.root
    onward = page.location or _refresh_target(root)
    if post_id := ids.post_id(onward):
        # For a merged reply, this is the id of the post that it was added to.
        return Delivery(SendResult.STORED, post_id=post_id)
    if onward:
        # A queued post always gets a page of its own, even where others get a bare redirect.
        return MODERATED if ids.topic_id(onward) and not page.location else NOT_UNDERSTOOD
    if find_form(root, "message") and (error := root.find("div", "error")):
        return not_sent(error)
    if message := login.message(root):
        key = post_key(page)
        return STALE_FORM if key and key != field(sent, "my_post_key") else refusal(message)
    return NOT_UNDERSTOOD


def _refresh_target(root: Node) -> str:
    refresh = root.find("meta", **{"http-equiv": "refresh"})
    return refresh.get("content").partition("=")[2] if refresh else ""
