"""A logged-in view of a MyBB board."""

import json
import re
from dataclasses import replace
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
    TopicRow,
    Traits,
)
from forumbridge.forum.delivery import Delivery
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.forms import control, fill, find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.mybb import listings
from forumbridge.forum.mybb.answers import judge
from forumbridge.forum.mybb.last_posts import LastPosts
from forumbridge.forum.mybb.listings import Sighting, Thread
from forumbridge.forum.mybb.login import MybbLogin
from forumbridge.forum.mybb.topics import POSTS, pages, posts_before, read_quote
from forumbridge.forum.mybb.writing import MybbWriting
from forumbridge.forum.posts.pieces import cut_page
from forumbridge.forum.selfhosted.board import (
    NO_ACCOUNT_NAME,
    NO_PAGE_LINKS,
    NO_QUOTE,
    SelfHostedBoard,
    section_to_jump_from,
)
from forumbridge.forum.selfhosted.links import links
from forumbridge.forum.selfhosted.posts import NO_POST, Quoted
from forumbridge.forum.selfhosted.sections import NO_LISTING, NO_SECTIONS, SectionRow, sections
from forumbridge.language import Text

# Spelt out, since a section or an account may have other defaults.
_NEWEST_FIRST = "sortby=lastpost&order=desc&datecut=9999"
# BBCode, HTML, "(c)", "/me", bare links and mentions; and what an older MySQL cannot store.
_ACTIVE = re.compile(r"[\[\]<>&(/@\U00010000-\U0010ffff]|(?<=www)\.|(?<=ftp)\.", re.I)

_Rows = dict[SectionRow, Sighting | None]


class MybbBoard(SelfHostedBoard, MybbWriting):
    # HTML is off by default, but any section may allow it, and its pages do not tell.
    traits = Traits(
        merges_posts=True, raw_html=True, max_post_bytes=65_535, folded="[size=small]{text}[/size]"
    )
    posts = POSTS
    reply_button = "submit"
    last_post_remedy = Text(
        "Pour l'alléger, rétablissez les liens vers le dernier message : {$lastpost} dans le "
        "template forumbit_depth2_forum, et {$thread['lastpostlink']} dans forumdisplay_thread. "
        "Une section encore vide n'en a pas non plus.",
        "To lower it, put back the links to the last post: {$lastpost} in the "
        "forumbit_depth2_forum template, and {$thread['lastpostlink']} in forumdisplay_thread. A "
        "section that is still empty has none either.",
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
        return Index(self._tree.from_index(sections(self._stamped(rows))), newest)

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
        """A listing without its topics, each of which would cost a request."""
        return self._noted(section_id, self._read_listing(section_id, None)[0])

    def account(self, account_id: int) -> Account | None:
        page, root = self._read(f"member.php?action=profile&uid={account_id}")
        if name := root.find("span", "largetext"):
            return Account(account_id, name.text)
        if self._login.message(root):
            return None
        # However a theme draws a profile, the form to write to the member is filled with the name.
        form = find_form(self._read(f"private.php?action=send&uid={account_id}")[1], "to")
        to = control(form, "to") if form else None
        if typed := (to.get("value") or to.text).strip(", ") if to else "":
            return Account(account_id, typed)
        raise page.unreadable(NO_ACCOUNT_NAME)

    def find_account(self, name: str) -> Account | None:
        """Asks what completes names in forms. It ignores fewer than two letters."""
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
        return self._session.submit(filled, lambda page: judge(page, form, self._login))

    def escape(self, text: str) -> str:
        return _ACTIVE.sub(lambda active: f"&#{ord(active[0])};", text)

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._client.site.url(f"showthread.php?tid={topic_id}&pid={post_id}#pid{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._client.site.url(f"private.php?action=send&uid={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return self._post_link(url, ids.post_id, ids.topic_id)

    def _index_rows(self) -> _Rows:
        page, root = self._read("index.php")
        if rows := listings.section_rows(root):
            return rows
        raise page.unreadable(NO_SECTIONS)

    def _read_listing(
        self, section_id: int, address: str | None
    ) -> tuple[Listing, _Rows, list[Thread]]:
        address = address or self._listing_address(section_id, 1)
        page, root = self._read(address)
        trail = _trail(root)
        rows = listings.section_rows(root, {section_id, *trail})
        threads = listings.threads(page, root)
        unlinked = listings.threads_to_look_up(root, self._last_page_address)
        # A section's rules stand in a table like that of a message.
        lists_something = (
            threads or any(row.stamp for row in rows) or listings.shows_topic_list(root)
        )
        if not lists_something and self._login.message(root):
            raise Gone(NOT_FOUND)
        if not (threads or unlinked) and (
            listings.counts_replies(root) or not (rows or listings.shows_topic_list(root))
        ):
            raise page.unreadable(NO_LISTING)
        shown = pages(root, ids.section_id, ids.page_number(address))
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
        """With the id in it, a row not yet asked about changes again once it has been."""
        return [
            replace(row, stamp=f"{row.stamp}:{self._last_posts.known(sighting)}")
            if sighting
            else row
            for row, sighting in rows.items()
        ]

    def _last_shown_post(self, topic_id: int) -> int:
        """From the page, as the "last post" link may lead to what a deleted post left behind."""
        try:
            posts = self.topic_page(topic_id, self._last_page_address(topic_id)).posts
        except (Gone, Unreadable):
            return self._ask_last_post(topic_id)
        return self._last_among(topic_id, posts)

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
        page, root = self._read(address)
        if post_id := ids.post_id(page.address):
            return post_id
        if self._login.message(root):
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

    def _topic_page(self, topic_id: int, page: Page, root: Node) -> TopicPage:
        posts = self._posts_on(topic_id, page)
        shown, offset = pages(root, ids.topic_id, ids.page_number(page.address)), posts_before(root)
        if offset and shown.current == 1:
            raise page.unreadable(NO_PAGE_LINKS)
        return TopicPage(
            self._topic_address(topic_id, shown.current),
            posts,
            offset,
            self._topic_address(topic_id, shown.current - 1) if shown.current > 1 else None,
            self._last_page_address(topic_id) if shown.current < shown.last else None,
            self._reply_form_on(page, root),
        )

    def _read_topic(self, topic_id: int, address: str | None) -> tuple[Page, Node]:
        address = address or self._topic_address(topic_id, 1)
        page, root = self._read(address)
        if self._is_a_message(page, root):
            raise Gone(NOT_FOUND)
        number = ids.page_number(address)
        if number and number > pages(root, ids.topic_id, number).last:
            # Deletions have shortened the topic, and MyBB answers with its first page.
            return self._read_topic(topic_id, self._last_page_address(topic_id))
        return page, root

    def _is_a_message(self, page: Page, root: Node) -> bool:
        return bool(self._login.message(root)) and not cut_page(page.text, POSTS.format).pieces

    def _shown_post(self, topic_id: int, post_id: int) -> Post | None:
        """The threaded view shows one post alone. Any after it is that post's imitation."""
        page, root = self._read(f"showthread.php?tid={topic_id}&pid={post_id}&mode=threaded")
        if self._is_a_message(page, root):
            return None
        first = cut_page(page.text, POSTS.format).pieces[:1]
        if not first or first[0].post_id != post_id:
            raise page.unreadable(NO_POST)
        return next((x for x in POSTS.read(page, self._reader)[:1] if x.id == post_id), None)

    def _quoted(self, topic_id: int, post_id: int) -> Quoted:
        message = self._message_to_edit(f"newreply.php?tid={topic_id}&replyto={post_id}")
        quoted = read_quote(message, post_id)
        if quoted is None:
            raise Unreadable(NO_QUOTE)
        account = self.find_account(quoted.author)
        is_same = account and account.name == quoted.author
        return replace(quoted, author_id=account.id) if account and is_same else quoted

    def _section_of(self, root: Node) -> int | None:
        return next(reversed(_trail(root)), None) or section_to_jump_from(root, "fid")

    def _last_page_address(self, topic_id: int) -> str:
        return self._topic_address(topic_id, "last")

    def _listing_address(self, section_id: int, number: int) -> str:
        return self._address(f"forumdisplay.php?fid={section_id}&page={number}&{_NEWEST_FIRST}")

    def _topic_address(self, topic_id: int, number: int | str) -> str:
        return self._address(f"showthread.php?tid={topic_id}&page={number}&mode=linear")

    def _reply_address(self, topic_id: int) -> str:
        return f"newreply.php?tid={topic_id}"


def _trail(root: Node) -> list[int]:
    return [found for found, _ in links(root.find(class_="navigation"), ids.section_id)]
