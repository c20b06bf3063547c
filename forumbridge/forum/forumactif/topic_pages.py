"""A topic's pages as the poller needs them: in order, with nothing repeated."""

from collections.abc import Callable
from contextlib import suppress

from forumbridge.forum.board import Post, TopicLink, TopicPage, TopicRow
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.forumactif import posting, topic
from forumbridge.forum.forumactif.links import Kind, offset_in
from forumbridge.forum.forumactif.pagination import other_pages
from forumbridge.forum.http.forms import field
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND, Session
from forumbridge.forum.paging import neighbours
from forumbridge.forum.posts.faults import AUTHOR_IN_DOUBT
from forumbridge.forum.posts.pieces import ADVERT, CutPage
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.sample import Sample, sample_on
from forumbridge.language import Text

_NO_WAY_BACK = Text(
    "Aucun lien ne mène à la page précédente du sujet. Rétablissez {PAGINATION} dans le template "
    "viewtopic_body.",
    "No link leads to the topic's previous page. Put {PAGINATION} back in the viewtopic_body "
    "template.",
)
# Questions to the quote form for one page. A post that imitates hundreds must not cost hundreds.
_MAX_QUESTIONS = 5


class TopicPages:
    def __init__(
        self, session: Session, reader: PostReader, fetch: Callable[[int, str | None], Page]
    ) -> None:
        """``fetch`` gives a topic's page at an address, or else its first."""
        # Each topic's row as a listing last showed it.
        self.listed: dict[int, TopicRow] = {}
        self._session, self._reader, self._fetch = session, reader, fetch
        self._site = session.client.site
        self._opening_posts: dict[int, int] = {}

    def read(self, topic_id: int, address: str | None) -> TopicPage:
        return self._read(topic_id, *self._open(topic_id, address))

    def original(self, topic_id: int, post_id: int) -> Post | None:
        try:
            page = self._session.get(f"post?p={post_id}&mode=quote")
        except Gone:
            return None
        if post := posting.quoted_post(page, self._site, topic_id, post_id):
            self._reader.learn_from(post)
        return post

    def look_up(self, link: TopicLink) -> tuple[int | None, TopicRow]:
        fetched, pieces = self._open(link.id, link.address)
        page = self._read(link.id, fetched, pieces)
        if page.last_address:
            page = self.read(link.id, page.last_address)
        last_id = self._last_post_id(link, page)
        row = TopicRow(
            link.id, link.title, last_id, page.address, replies=link.replies, pinned=link.pinned
        )
        self.listed[link.id] = row
        return topic.section_of(pieces, self._site), row

    def sample(self, topic_id: int, words: str) -> Sample | None:
        page, pieces = self._open(topic_id, None)
        if not pieces.pieces:
            raise page.unreadable(topic.NO_MARKER)
        pages = other_pages(pieces, self._site, topic_id, 0)
        # Someone may have answered at once, and so opened a new page.
        for offset in sorted(pages.keys() | {0}, reverse=True)[:2]:
            shown = self._open(topic_id, pages[offset])[0] if offset else page
            if sample := sample_on(shown, topic.cut(shown.text), words):
                return sample
        return None

    def _open(self, topic_id: int, address: str | None) -> tuple[Page, CutPage]:
        page = self._fetch(topic_id, address)
        pieces = topic.cut(page.text)
        # A notice has the theme's widgets around it, whose links may look like posts.
        if not (pieces.marked and pieces.pieces) and _is_notice(page, pieces, topic_id):
            raise Gone(NOT_FOUND)
        return page, pieces

    def _read(self, topic_id: int, page: Page, pieces: CutPage) -> TopicPage:
        offset = offset_in(page.address, Kind.TOPIC, topic_id) or 0
        posts = topic.posts_on(page, pieces, self._reader, self.listed.get(topic_id))
        pages = other_pages(pieces, self._site, topic_id, offset)
        if offset == 0:
            self._opening_posts[topic_id] = posts[0].id
        elif self._repeats_first_post(topic_id, posts, offset, pages):
            posts = posts[1:]
        # A post can fake this on its own page, but cannot change what opens the first page.
        if topic.runs_backwards(posts) and self._opening_post(topic_id) >= posts[0].id:
            raise page.unreadable(topic.NEWEST_FIRST)
        previous, last = neighbours(pages, offset)
        if offset and previous is None:
            raise page.unreadable(_NO_WAY_BACK)
        return TopicPage(
            page.address,
            self._settle_authors(topic_id, posts),
            offset,
            None if previous is None else pages[previous],
            None if last is None else pages[last],
            posting.quick_reply_form(page, pieces, self._site, topic_id),
        )

    def _repeats_first_post(
        self, topic_id: int, posts: tuple[Post, ...], offset: int, pages: dict[int, str]
    ) -> bool:
        """A topic can show its first post atop every page, with no mark that all themes keep."""
        if len(posts) == 1 or topic.stands_as_listed(posts, offset, self.listed.get(topic_id)):
            return False
        if offset + len(posts) == min((other for other in pages if other > offset), default=None):
            return False
        return posts[0].id == self._opening_post(topic_id)

    def _opening_post(self, topic_id: int) -> int:
        if topic_id not in self._opening_posts:
            ids = (piece.post_id for piece in self._open(topic_id, None)[1].pieces)
            self._opening_posts[topic_id] = next((each for each in ids if each != ADVERT), 0)
        return self._opening_posts[topic_id]

    def forget_openings(self) -> None:
        """A moderator may have split or merged a topic since."""
        self._opening_posts.clear()

    def _last_post_id(self, link: TopicLink, page: TopicPage) -> int:
        """An imitation could give any id, so the board must bear the last one out."""
        ids = [post.id for post in page.posts]
        in_form = field(page.reply_form, "lt") if page.reply_form else None
        if found := next((each for each in ids if str(each) == in_form), None):
            return found
        if link.replies is not None and (page.offset or 0) + len(ids) == link.replies + 1:
            return ids[-1]
        # A locked topic has no quote form. Its page's first post, at least, is no imitation.
        with suppress(Unreadable):
            for post_id in sorted(ids[1:], reverse=True)[:_MAX_QUESTIONS]:
                if self.original(link.id, post_id):
                    return post_id
        return ids[0]

    def _settle_authors(self, topic_id: int, posts: tuple[Post, ...]) -> tuple[Post, ...]:
        doubtful = [post for post in posts if post.fault == AUTHOR_IN_DOUBT and not post.inferred]
        settled: dict[Post, Post] = {}
        for post in doubtful[-_MAX_QUESTIONS:]:
            with suppress(Unreadable):
                settled[post] = self.original(topic_id, post.id) or post
        return tuple(settled.get(post, post) for post in posts)


def _is_notice(page: Page, pieces: CutPage, topic_id: int) -> bool:
    names_own_posts = any(f"p={x.post_id}&" in x.markup for x in pieces.pieces)
    return not names_own_posts and len(pieces.pieces) < 2 and topic.is_gone(page, topic_id)
