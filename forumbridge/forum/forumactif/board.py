"""A Forumactif board: which pages to ask for, and in what order."""

from contextlib import suppress
from urllib.parse import quote_plus

from forumbridge.forum.board import (
    Account,
    BoardSettings,
    Delivery,
    Form,
    Index,
    Listing,
    Post,
    PostLink,
    TopicPage,
    Traits,
)
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.forumactif import escaping, posting, topic
from forumbridge.forum.forumactif.index import read_index
from forumbridge.forum.forumactif.links import Kind, Link, find_links, offset_in, read_post_link
from forumbridge.forum.forumactif.listing import read_listing
from forumbridge.forum.forumactif.login import ForumactifLogin
from forumbridge.forum.forumactif.pagination import other_pages
from forumbridge.forum.forumactif.pieces import CutPage, cut, markup_by_post
from forumbridge.forum.forumactif.posts import AUTHOR_IN_DOUBT
from forumbridge.forum.forumactif.profiles import listed_member, read_profile
from forumbridge.forum.forumactif.rows import NO_POSTS
from forumbridge.forum.http.client import Client
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND, Session
from forumbridge.forum.markup.forms import fill
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.posts.learning import Sample
from forumbridge.language import Text

_NO_WAY_BACK = Text(
    "Aucun lien ne mène à la page précédente du sujet. Rétablissez {PAGINATION} dans le template "
    "viewtopic_body.",
    "No link leads to the topic's previous page. Put {PAGINATION} back in the viewtopic_body "
    "template.",
)
# A note kept with the login.
_INDEX_ADDRESS = "index"
# Questions to the quote form for one page. A post that imitates hundreds must not cost hundreds.
_MAX_QUESTIONS = 5


class ForumactifBoard:
    traits = Traits(merges_posts=False, raw_html=True, max_post_bytes=60_000)

    def __init__(self, settings: BoardSettings) -> None:
        self._theme = settings.theme
        self._client = Client(settings)
        self._site = self._client.site
        self._session = Session(self._client, ForumactifLogin(settings))
        # With its slug, the address of a first page costs no redirect.
        self._first_pages: dict[tuple[Kind, int], str] = {}
        self._with_posts: set[int] = set()

    def me(self) -> Account:
        return self._session.me()

    def index(self) -> Index:
        """A board whose home is a portal or a page of its own keeps its index at /forum."""
        known = self._client.note(_INDEX_ADDRESS) or ""
        other = "" if known else "forum"
        try:
            index = self._index_at(known)
        except Unreadable:
            if found := self._index_elsewhere(other):
                return found
            raise
        if _has_stamps(index) or self._client.note(_INDEX_ADDRESS) is not None:
            return index
        self._client.keep_note(_INDEX_ADDRESS, known)
        return self._index_elsewhere(other) or index

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        page = self._open(Kind.SECTION, section_id, address)
        root = scan(page.text)
        return read_listing(
            page, root, self._links(root), section_id, section_id in self._with_posts
        )

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        page, cut_page = self._open_topic(topic_id, address)
        offset = offset_in(page.address, Kind.TOPIC, topic_id) or 0
        posts = self._in_order(page, cut_page, topic_id, offset)
        pages = other_pages(cut_page, self._site, topic_id, offset)
        before = [other for other in pages if other < offset]
        if offset and not before:
            raise page.unreadable(_NO_WAY_BACK)
        last = max(pages, default=0)
        return TopicPage(
            page.address,
            self._settle_authors(topic_id, posts),
            offset,
            pages[max(before)] if before else None,
            pages[last] if last > offset else None,
            posting.quick_reply_form(page, cut_page, self._site, topic_id),
        )

    def outline(self, section_id: int) -> Listing:
        return self.listing(section_id)

    def original(self, topic_id: int, post_id: int) -> Post | None:
        try:
            page = self._session.get(f"post?p={post_id}&mode=quote")
        except Gone:
            return None
        return posting.quoted_post(page, self._site, topic_id, post_id)

    def account(self, account_id: int) -> Account | None:
        return self._profile(f"u{account_id}", account_id)

    def find_account(self, name: str) -> Account | None:
        """By the member list; failing that, as it may be closed, by the profile of that name."""
        name = " ".join(name.split())
        if not name:
            return None
        listed = None
        with suppress(Gone):
            listed = listed_member(
                self._session.get(f"memberlist?username={quote_plus(name)}"), name
            )
        if listed:
            found = self.account(listed)
        else:
            found = self._profile(f"profile?mode=viewprofile&u={quote_plus(name)}")
        return found if found and found.name.casefold() == name.casefold() else None

    def reply_form(self, topic_id: int, last_page: TopicPage) -> Form | Delivery:
        if last_page.reply_form:
            return last_page.reply_form
        page = self._session.get(f"post?t={topic_id}&mode=reply")
        return posting.full_reply_form(page, self._site, topic_id)

    def send(self, form: Form, bbcode: str) -> Delivery:
        filled = fill(form, {"message": bbcode})
        return self._session.submit(
            filled, lambda page: posting.judge_answer(page, self._site, form)
        )

    def sample(self, topic_id: int, words: str) -> Sample | None:
        page, cut_page = self._open_topic(topic_id, None)
        if not cut_page.pieces:
            raise page.unreadable(topic.NO_MARKER)
        pages = other_pages(cut_page, self._site, topic_id, 0)
        # Someone may have answered at once, and so opened a new page.
        for offset in sorted(pages.keys() | {0}, reverse=True)[:2]:
            shown = self._open_topic(topic_id, pages[offset])[0] if offset else page
            posts = markup_by_post(cut(shown.text))
            if own_id := next((key for key, markup in posts.items() if words in markup), None):
                return Sample(shown, posts, own_id)
        return None

    def escape(self, text: str) -> str:
        if self._theme.entities_escape:
            return escaping.with_entities(text)
        return escaping.with_look_alikes(text)

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._site.url(f"viewtopic?t={topic_id}&p={post_id}#{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._site.url(f"privmsg?mode=post&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return read_post_link(url, self._site)

    def close(self) -> None:
        self._client.close()

    def _index_at(self, address: str) -> Index:
        page = self._session.get(address)
        index = read_index(page, self._links(scan(page.text)))
        own_rows = (section for section in index.sections if section.parent_id is None)
        self._with_posts = {each.id for each in own_rows if each.stamp not in (None, NO_POSTS)}
        return index

    def _index_elsewhere(self, address: str) -> Index | None:
        with suppress(Gone, Unreadable):
            index = self._index_at(address)
            if _has_stamps(index):
                self._client.keep_note(_INDEX_ADDRESS, address)
                return index
        return None

    def _links(self, root: Node) -> list[Link]:
        links = list(find_links(root, self._site))
        self._first_pages.update({(x.kind, x.id): x.address for x in links if not x.offset})
        return links

    def _open(self, kind: Kind, place_id: int, address: str | None) -> Page:
        first_page = self._first_pages.get((kind, place_id), f"{kind.value}{place_id}-")
        page = self._session.get(address or first_page)
        offset = offset_in(page.address, kind, place_id)
        if offset is None:
            # Sent somewhere else: it was merged into another, or removed.
            raise Gone(NOT_FOUND)
        if offset == 0:
            self._first_pages[kind, place_id] = page.address
        return page

    def _open_topic(self, topic_id: int, address: str | None) -> tuple[Page, CutPage]:
        page = self._open(Kind.TOPIC, topic_id, address)
        cut_page = cut(page.text)
        if not cut_page.pieces and topic.is_gone(page, topic_id):
            raise Gone(NOT_FOUND)
        return page, cut_page

    def _in_order(
        self, page: Page, cut_page: CutPage, topic_id: int, offset: int
    ) -> tuple[Post, ...]:
        """A post can fake either oddity on its own page, but not what opens the first page."""
        posts = topic.posts_of(page, cut_page, self._theme)
        repeats = offset and len(posts) > 1 and topic.may_repeat_first_post(cut_page)
        if not (repeats or topic.runs_backwards(posts)):
            return posts
        opening = self._open_topic(topic_id, None)[1] if offset else cut_page
        opening_id = opening.pieces[0].post_id if opening.pieces else 0
        if repeats and posts[0].id == opening_id:
            return posts[1:]
        if topic.runs_backwards(posts) and opening_id >= posts[0].id:
            raise page.unreadable(topic.NEWEST_FIRST)
        return posts

    def _settle_authors(self, topic_id: int, posts: tuple[Post, ...]) -> tuple[Post, ...]:
        doubtful = [post for post in posts if post.fault == AUTHOR_IN_DOUBT][-_MAX_QUESTIONS:]
        settled: dict[Post, Post] = {}
        for post in doubtful:
            with suppress(Unreadable):
                settled[post] = self.original(topic_id, post.id) or post
        return tuple(settled.get(post, post) for post in posts)

    def _profile(self, address: str, account_id: int | None = None) -> Account | None:
        try:
            return read_profile(self._session.get(address), account_id)
        except Gone:
            return None


def _has_stamps(index: Index) -> bool:
    return any(section.stamp for section in index.sections)
