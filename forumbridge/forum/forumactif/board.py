"""A Forumactif board: which pages to ask for, and in what order."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote_plus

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
from forumbridge.forum.delivery import Delivery
from forumbridge.forum.errors import Gone, TooLarge, Unreadable
from forumbridge.forum.forumactif import notices, topics, writing
from forumbridge.forum.forumactif.accounts import (
    ForumactifLogin,
    addressee,
    listed_member,
    read_profile,
    title_of,
)
from forumbridge.forum.forumactif.links import Kind, Link, find_links, offset_in, read_post_link
from forumbridge.forum.forumactif.listings import NO_LAST_POST, read_index, read_listing
from forumbridge.forum.forumactif.member_fields import (
    ADDRESSES,
    form_to_save,
    judge_save,
    read_fields,
)
from forumbridge.forum.forumactif.topics import POST_FORMAT, other_pages
from forumbridge.forum.http.forms import field, fill
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.member_fields import FieldPage, MemberField, Place
from forumbridge.forum.paging import neighbours
from forumbridge.forum.posts.layouts import AUTHOR_IN_DOUBT
from forumbridge.forum.posts.pieces import ADVERT
from forumbridge.forum.web_board import WebBoard
from forumbridge.phrases import phrase

# A note kept with the login.
_INDEX_ADDRESS = "index"
_NO_WAY_BACK = phrase(
    "No link leads to the topic's previous page. Put {PAGINATION} back in the viewtopic_body "
    "template."
)
# Questions to the quote form for one page. A post that imitates hundreds must not cost hundreds.
_MAX_QUESTIONS = 5


class ForumactifBoard(WebBoard[ForumactifLogin]):
    traits = Traits(
        merges_posts=False,
        raw_html=True,
        max_post_bytes=60_000,
        folded="[spoiler={title}]{text}[/spoiler]",
        paces_edits=True,
        small="[size=11]{}[/size]",
    )
    post_format = POST_FORMAT
    last_post_remedy = NO_LAST_POST

    def __init__(self, settings: BoardSettings) -> None:
        super().__init__(settings, ForumactifLogin)
        self._theme = settings.theme
        self._opening_posts: dict[int, int] = {}
        # With its slug, the address of a first page costs no redirect.
        self._first_pages: dict[tuple[Kind, int], str] = {}
        self._sections_with_posts: set[int] = set()
        self._links_last_posts = False
        self._index_root: Node | None = None

    def index(self) -> Index:
        """A board whose home is a portal or a page of its own keeps its index at /forum."""
        # A moderator may have split or merged a topic since the last poll.
        self._opening_posts.clear()
        known = self._client.note(_INDEX_ADDRESS) or ""
        other = "" if known else "forum"
        try:
            index = self._index_at(known)
        except Unreadable:
            if found := self._index_elsewhere(other, better_than=(False, False)):
                return found
            raise
        if all(_worth(index)) or self._client.note(_INDEX_ADDRESS) is not None:
            return index
        self._client.keep_note(_INDEX_ADDRESS, known)
        return self._index_elsewhere(other, better_than=_worth(index)) or index

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        page = self._open(Kind.SECTION, section_id, address)
        root = page.root
        has_posts, links = section_id in self._sections_with_posts, self._links(root)
        listing = read_listing(page, root, links, section_id, has_posts, self._links_last_posts)
        self._listed.update((row.id, row) for row in listing.topics)
        return listing

    def account(self, account_id: int) -> Account | None:
        return self._profile(f"u{account_id}", account_id)

    def find_account(self, name: str) -> Account | None:
        """Try the member list and then, since that may be closed, the profile by name."""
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
        return writing.full_reply_form(page, self._site, topic_id, self._usual_phrases)

    def send(self, form: Form, bbcode: str) -> Delivery:
        filled = fill(form, {"message": bbcode})
        return self._session.submit(
            filled, lambda page: writing.judge_answer(page, self._site, form, self._usual_phrases)
        )

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        page = self._get_if_there(f"post?p={post_id}&mode=editpost")
        if page is None:
            return MAY_NOT_EDIT
        return writing.edit_form(page, self._site, post_id)

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        filled = fill(form.form, {"message": bbcode})
        return self._session.submit(
            filled, lambda page: writing.judge_edit(page, self._site, filled, self._usual_phrases())
        )

    def message_form(self, account_id: int) -> Form | Delivery:
        page = self._get_if_there(f"privmsg?mode=post&u={account_id}")
        if page is None:
            return MAY_NOT_WRITE
        return writing.message_form(page, self._site)

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        filled = fill(form, {"subject": subject, "message": bbcode})
        return self._session.submit(
            filled, lambda page: writing.judge_message(page, self._site, self._usual_phrases())
        )

    def member_fields(self, place: Place, account_id: int) -> FieldPage:
        page = self._get_if_there(ADDRESSES[place].format(account_id))
        if page is None:
            return FieldPage(place, account_id, {})
        return read_fields(page, self._site, place, account_id)

    def save_field(self, page: FieldPage, field: MemberField) -> Delivery:
        return self._session.submit(form_to_save(page, field), judge_save)

    def escape(self, text: str) -> str:
        if self._theme.entities_escape:
            return writing.with_entities(text)
        return writing.with_look_alikes(text)

    def topic_url(self, topic_id: int) -> str:
        return self._site.url(f"t{topic_id}-")

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._site.url(f"viewtopic?p={post_id}#{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._site.url(f"privmsg?mode=post&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return read_post_link(url, self._site)

    def _index_at(self, address: str) -> Index:
        page = self._session.get(address)
        self._index_root = page.root
        index = read_index(page, self._links(self._index_root))
        self._links_last_posts = any(section.last_post_id for section in index.sections)
        own_rows = (section for section in index.sections if section.parent_id is None)
        # A row with a hint has no last post of its own, and may show a neighbour's.
        self._sections_with_posts = {
            each.id for each in own_rows if each.last_post_id and not each.hint
        }
        return index

    def _index_elsewhere(self, address: str, better_than: tuple[bool, bool]) -> Index | None:
        with suppress(Gone, Unreadable):
            index = self._index_at(address)
            if _worth(index) > better_than:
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

    def _usual_phrases(self) -> set[str]:
        return notices.phrases(self._index_root) if self._index_root else set()

    def _profile(self, address: str, account_id: int | None = None) -> Account | None:
        page = self._get_if_there(address)
        if page is None:
            return None
        root, index = page.root, self._index_root
        has_fixed_title = index is not None and title_of(root) == title_of(index)
        if account_id and has_fixed_title and not notices.says_gone(root):
            form = self._session.get(f"privmsg?mode=post&u={account_id}")
            return Account(account_id, addressee(form))
        return read_profile(page, account_id)

    def _fetch_topic(self, topic_id: int, address: str | None) -> Page:
        page = self._open(Kind.TOPIC, topic_id, address)
        if topics.is_a_notice(page, topic_id):
            raise Gone(NOT_FOUND)
        return page

    def _last_pages(self, topic_id: int) -> Iterator[Page]:
        first = self._fetch_topic(topic_id, None)
        if not topics.cut(first.text).pieces:
            raise first.unreadable(topics.NO_MARKER)
        pages = other_pages(topics.cut(first.text), self._site, topic_id, 0)
        for offset in sorted(pages.keys() | {0}, reverse=True)[:2]:
            yield self._fetch_topic(topic_id, pages[offset]) if offset else first

    def _section_of(self, page: Page) -> int | None:
        return topics.section_of(topics.cut(page.text), self._site)

    def _quoted(self, topic_id: int, post_id: int) -> Post | None:
        page = self._get_if_there(f"post?p={post_id}&mode=quote")
        return writing.quoted_post(page, self._site, topic_id, post_id) if page else None

    def _topic_page(self, topic_id: int, page: Page) -> TopicPage:
        pieces = topics.cut(page.text)
        offset = offset_in(page.address, Kind.TOPIC, topic_id) or 0
        posts = topics.posts_on(page, pieces, self._reader, self._listed.get(topic_id))
        pages = other_pages(pieces, self._site, topic_id, offset)
        if offset == 0:
            self._opening_posts[topic_id] = posts[0].id
        elif self._repeats_first_post(topic_id, posts, offset, pages):
            posts = posts[1:]
        # A post can fake this on its own page, but cannot change what opens the first page.
        if topics.runs_backwards(posts) and self._opening_post(topic_id) >= posts[0].id:
            raise page.unreadable(topics.NEWEST_FIRST)
        previous, last = neighbours(pages, offset)
        if offset and previous is None:
            raise page.unreadable(_NO_WAY_BACK)
        return TopicPage(
            page.address,
            self._settle_authors(topic_id, posts),
            offset,
            None if previous is None else pages[previous],
            None if last is None else pages[last],
            writing.quick_reply_form(page, pieces, self._site, topic_id),
        )

    def _repeats_first_post(
        self, topic_id: int, posts: tuple[Post, ...], offset: int, pages: dict[int, str]
    ) -> bool:
        """A topic can show its first post atop every page, with no mark that all themes keep."""
        if len(posts) == 1 or topics.stands_as_listed(posts, offset, self._listed.get(topic_id)):
            return False
        if offset + len(posts) == min((other for other in pages if other > offset), default=None):
            return False
        with suppress(TooLarge):
            return posts[0].id == self._opening_post(topic_id)
        return False

    def _opening_post(self, topic_id: int) -> int:
        if topic_id not in self._opening_posts:
            ids = (
                piece.post_id for piece in topics.cut(self._fetch_topic(topic_id, None).text).pieces
            )
            self._opening_posts[topic_id] = next((each for each in ids if each != ADVERT), 0)
        return self._opening_posts[topic_id]

    def _last_post_id(self, link: TopicLink, last_page: TopicPage) -> int:
        """An imitation could give any id, so the board must bear the last one out."""
        ids = [post.id for post in last_page.posts]
        in_form = field(last_page.reply_form, "lt") if last_page.reply_form else None
        if found := next((each for each in ids if str(each) == in_form), None):
            return found
        if link.replies is not None and (last_page.offset or 0) + len(ids) == link.replies + 1:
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


def _worth(index: Index) -> tuple[bool, bool]:
    return any(section.stamp for section in index.sections), bool(index.sections)
