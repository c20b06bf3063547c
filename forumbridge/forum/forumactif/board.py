"""A Forumactif board: which pages to ask for, and in what order."""

from contextlib import suppress
from functools import cached_property, partial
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
    TopicRow,
    Traits,
)
from forumbridge.forum.delivery import Delivery
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.forumactif import editing, escaping, notices, posting
from forumbridge.forum.forumactif.index import NO_LAST_POST, read_index
from forumbridge.forum.forumactif.links import Kind, Link, find_links, offset_in, read_post_link
from forumbridge.forum.forumactif.listing import read_listing
from forumbridge.forum.forumactif.login import ForumactifLogin
from forumbridge.forum.forumactif.member_fields import (
    ADDRESSES,
    form_to_save,
    judge_save,
    read_fields,
)
from forumbridge.forum.forumactif.profiles import addressee, listed_member, read_profile, title_of
from forumbridge.forum.forumactif.themes import POST_FORMAT
from forumbridge.forum.forumactif.topic_pages import TopicPages
from forumbridge.forum.http.client import Client
from forumbridge.forum.http.forms import fill
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_FOUND, Session
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.member_fields import FieldPage, MemberField, Place
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.sample import Sample

# A note kept with the login.
_INDEX_ADDRESS = "index"


class ForumactifBoard:
    traits = Traits(
        merges_posts=False,
        raw_html=True,
        max_post_bytes=60_000,
        folded="[spoiler={title}]{text}[/spoiler]",
    )
    last_post_remedy = NO_LAST_POST

    def __init__(self, settings: BoardSettings) -> None:
        self._theme = settings.theme
        self._client = Client(settings)
        self._site = self._client.site
        self._session = Session(self._client, ForumactifLogin(settings))
        # With its slug, the address of a first page costs no redirect.
        self._first_pages: dict[tuple[Kind, int], str] = {}
        self._with_posts: set[int] = set()
        self._links_last_posts = False
        self._index_root: Node | None = None

    @cached_property
    def _topics(self) -> TopicPages:

        reader = PostReader(POST_FORMAT, self._theme, self._client)
        return TopicPages(self._session, reader, partial(self._open, Kind.TOPIC))

    def me(self) -> Account:
        return self._session.me()

    def index(self) -> Index:
        """A board whose home is a portal or a page of its own keeps its index at /forum."""
        if "_topics" in vars(self):
            self._topics.forget_openings()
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
        root = scan(page.text)
        has_posts, links = section_id in self._with_posts, self._links(root)
        listing = read_listing(page, root, links, section_id, has_posts, self._links_last_posts)
        self._topics.listed.update((row.id, row) for row in listing.topics)
        return listing

    def look_up(self, link: TopicLink) -> tuple[int | None, TopicRow]:
        return self._topics.look_up(link)

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        return self._topics.read(topic_id, address)

    def outline(self, section_id: int) -> Listing:
        return self.listing(section_id)

    def original(self, topic_id: int, post_id: int) -> Post | None:
        return self._topics.original(topic_id, post_id)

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
        return posting.full_reply_form(page, self._site, topic_id, self._usual_phrases)

    def send(self, form: Form, bbcode: str) -> Delivery:
        filled = fill(form, {"message": bbcode})
        return self._session.submit(
            filled, lambda page: posting.judge_answer(page, self._site, form, self._usual_phrases)
        )

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        try:
            page = self._session.get(f"post?p={post_id}&mode=editpost")
        except Gone:
            return MAY_NOT_EDIT
        return editing.edit_form(page, self._site, post_id)

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        filled = fill(form.form, {"message": bbcode})
        return self._session.submit(
            filled, lambda page: editing.judge_edit(page, self._site, filled, self._usual_phrases())
        )

    def message_form(self, account_id: int) -> Form | Delivery:
        try:
            page = self._session.get(f"privmsg?mode=post&u={account_id}")
        except Gone:
            return MAY_NOT_WRITE
        return editing.message_form(page, self._site)

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        filled = fill(form, {"subject": subject, "message": bbcode})
        return self._session.submit(
            filled, lambda page: editing.judge_message(page, self._site, self._usual_phrases())
        )

    def member_fields(self, place: Place, account_id: int) -> FieldPage:
        try:
            page = self._session.get(ADDRESSES[place].format(account_id))
        except Gone:
            return FieldPage(place, account_id, {})
        return read_fields(page, self._site, place, account_id)

    def save_field(self, page: FieldPage, field: MemberField) -> Delivery:
        return self._session.submit(form_to_save(page, field), judge_save)

    def sample(self, topic_id: int, words: str) -> Sample | None:
        return self._topics.sample(topic_id, words)

    def escape(self, text: str) -> str:
        if self._theme.entities_escape:
            return escaping.with_entities(text)
        return escaping.with_look_alikes(text)

    def post_url(self, topic_id: int, post_id: int) -> str:
        return self._site.url(f"viewtopic?p={post_id}#{post_id}")

    def private_message_url(self, account_id: int) -> str:
        return self._site.url(f"privmsg?mode=post&u={account_id}")

    def parse_link(self, url: str) -> PostLink | None:
        return read_post_link(url, self._site)

    def close(self) -> None:
        self._client.close()

    def _index_at(self, address: str) -> Index:
        page = self._session.get(address)
        self._index_root = scan(page.text)
        index = read_index(page, self._links(self._index_root))
        self._links_last_posts = any(section.last_post_id for section in index.sections)
        own_rows = (section for section in index.sections if section.parent_id is None)
        # A row with a hint has no last post of its own, and may show a neighbour's.
        self._with_posts = {each.id for each in own_rows if each.last_post_id and not each.hint}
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
        try:
            page = self._session.get(address)
        except Gone:
            return None
        root, index = scan(page.text), self._index_root
        has_fixed_title = index is not None and title_of(root) == title_of(index)
        if account_id and has_fixed_title and not notices.says_gone(root):
            form = self._session.get(f"privmsg?mode=post&u={account_id}")
            return Account(account_id, addressee(form))
        return read_profile(page, account_id)


def _worth(index: Index) -> tuple[bool, bool]:
    return any(section.stamp for section in index.sections), bool(index.sections)
