"""The one interface behind which every forum engine hides.

An *address* is a path and query on the board's own host, such as ``/t12p15-slug``. Callers store
addresses and hand them back, and never look inside.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

from forumbridge.forum import delivery
from forumbridge.language import Text


@dataclass(frozen=True)
class Theme:
    """What was learnt of a rewritten theme. An empty selector leaves it to the known themes."""

    author: str = ""
    body: str = ""
    signature: str = ""
    # False on a board that shows numeric entities as typed, or reads BBCode through them.
    entities_escape: bool = True


@dataclass(frozen=True)
class BoardSettings:
    url: str
    username: str
    password: str = field(repr=False)
    # Cookies and the engine's own notes are kept here between runs. None keeps nothing.
    session_file: Path | None = None
    request_gap_seconds: float = 1.0
    allow_plain_http: bool = False
    theme: Theme = Theme()


@dataclass(frozen=True)
class Traits:
    # A second post in a row by one account is appended to the first, unseen by the listings.
    merges_posts: bool
    # A post may hold raw HTML, and so imitate the posts after it.
    raw_html: bool
    max_post_bytes: int
    # BBCode that folds a reply's working away, with its ``{title}`` and its ``{text}``.
    folded: str = ""
    max_pictures: int = 100
    # Flood control counts an edit as a post.
    paces_edits: bool = False
    # BBCode for small type, since each engine has its own unit.
    small: str = "{}"


@dataclass(frozen=True)
class Account:
    id: int
    name: str


@dataclass(frozen=True)
class Section:
    id: int
    name: str
    # Changes when a post lands in the section or under it; None where the page does not tell.
    stamp: str | None
    parent_id: int | None = None
    # The newest post that the stamp accounts for, where the engine can tell.
    last_post_id: int | None = field(default=None, compare=False)
    # With no stamp: the words of the section's row, which may or may not change with a new post.
    hint: str = field(default="", compare=False)


@dataclass(frozen=True)
class Index:
    """The board's front page: the sections that it shows, in its order."""

    sections: tuple[Section, ...]
    newest_post_id: int
    name: str = ""


@dataclass(frozen=True)
class TopicRow:
    """A topic as a listing shows it. The board writes this, so no post can forge it."""

    id: int
    title: str
    last_post_id: int
    # The page that holds the last post.
    last_address: str
    last_author_id: int | None = None
    last_author: str | None = None
    replies: int | None = None
    pinned: bool = False
    # Its last post is recent enough for its author's next to be merged into it.
    may_grow: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class TopicLink:
    """A topic that a listing shows without saying what its last post is, or where it belongs."""

    id: int
    title: str
    # The furthest of its pages that the listing links to.
    address: str
    # Changes with the words of its row, the number of views aside.
    stamp: str
    replies: int | None = None
    pinned: bool = False
    # A global announcement: every section lists it, and it belongs to one.
    is_global: bool = False


@dataclass(frozen=True)
class Listing:
    """One page of a section. The shadows of moved topics are left out."""

    topics: tuple[TopicRow, ...]
    subsections: tuple[Section, ...]
    # The sections above this one, as the breadcrumb gives them.
    ancestor_ids: tuple[int, ...]
    next_address: str | None
    # To be settled with ``FindsLastPosts``: rows with no last-post link, and global announcements.
    links: tuple[TopicLink, ...] = ()


@dataclass(frozen=True)
class Post:
    id: int
    author: str
    author_id: int | None
    # The author's own words: no quote, code or signature.
    text: str
    has_quote: bool = False
    # Closes a quote that it never opened, so that its words escape when someone quotes it.
    breaks_quotes: bool = False
    # Why this post could not be read (too large, too deep, no author); its text is then empty.
    fault: Text | None = None
    # Its author was worked out from an unfamiliar theme. Only the board can confirm it.
    inferred: bool = field(default=False, compare=False)
    # Words that the page shows in or around the post, and that its author may or may not have
    # typed so. If they matter, ask the board for the original.
    unsure_words: str = ""
    # The board shows a notice in the place of some of its words.
    has_hidden_text: bool = False
    # For a presentation: words that stand in quotes, and the address of its first picture.
    framed: str = field(default="", compare=False)
    picture: str = field(default="", compare=False)


@dataclass(frozen=True)
class Form:
    """A form as the page gave it, to be sent back with what it holds."""

    action: str
    fields: tuple[tuple[str, str], ...]
    charset: str = "utf-8"


@dataclass(frozen=True)
class TopicPage:
    address: str
    # All that looks like a post, in page order; never empty. An imitation may repeat an id.
    posts: tuple[Post, ...]
    # How many posts the topic has before this page, where the engine can tell.
    offset: int | None
    # None on the first page.
    previous_address: str | None
    # None on the last page.
    last_address: str | None
    reply_form: Form | None = None
    # As the browser's tab would show it.
    title: str = field(default="", compare=False)


@dataclass(frozen=True)
class PostLink:
    post_id: int
    topic_id: int | None


class OfflineBoard(Protocol):
    """What can be done for a board without making a request."""

    @property
    def traits(self) -> Traits: ...

    def escape(self, text: str) -> str:
        """Return ``text`` such that it cannot become BBCode, HTML, a mention or a forum die."""

    def post_url(self, topic_id: int, post_id: int) -> str: ...

    def private_message_url(self, account_id: int) -> str: ...

    def parse_link(self, url: str) -> PostLink | None:
        """Return the post that a link copied from this board points to."""

    def close(self) -> None: ...


class Board(OfflineBoard, Protocol):
    """A logged-in view of one board.

    Every request logs in first if it must, and again if the page comes back as a guest's: no
    method returns what a guest would see. Failures are the errors of ``forum.errors``.
    """

    def me(self) -> Account:
        """Return the bot's own account. Costs no request once any page has been read."""

    def index(self) -> Index: ...

    def listing(self, section_id: int, address: str | None = None) -> Listing:
        """Return the section's first page, or the one at ``address``."""

    def outline(self, section_id: int) -> Listing:
        """Return the section's place and sub-forums, in one request. Its topics may be left out."""

    def topic_page(self, topic_id: int, address: str | None = None) -> TopicPage:
        """Return the topic's first page, or the one at ``address``."""

    def original(self, topic_id: int, post_id: int) -> Post | None:
        """Return the board's own account of a post, which no other post can forge.

        None if that topic has no such post. Raises if the board does not say.
        """

    def account(self, account_id: int) -> Account | None:
        """Return the account's present name, asked afresh."""

    def find_account(self, name: str) -> Account | None: ...

    def reply_form(self, topic_id: int, last_page: TopicPage) -> Form | delivery.Delivery:
        """Return the form to reply with, or the reason why the bot may not reply."""

    def send(self, form: Form, bbcode: str) -> delivery.Delivery:
        """Send the reply in one POST, never repeated.

        No ``BoardError`` is raised: the result says what failed.
        """


@runtime_checkable
class FindsLastPosts(Protocol):
    """A board whose listings may hold ``links``."""

    # What to put in which template, so that listings and the index link to last posts.
    last_post_remedy: Text

    def look_up(self, link: TopicLink) -> tuple[int | None, TopicRow]:
        """Return the topic's section, if its page says, and its row. It costs a few requests."""
