"""What the practice board holds."""

from dataclasses import dataclass, field


@dataclass
class Settings:
    """What a real board's administrator can change."""

    name: str = "Forumbridge"
    posts_per_page: int = 15
    topics_per_page: int = 50
    quick_reply: bool = True
    # HTML in a post is passed through as typed, balanced or not.
    raw_html: bool = False
    # The least time between two posts of a member. Moderators are exempt.
    flood_seconds: float = 0
    # Of pages and forms: "utf-8" or "windows-1252".
    charset: str = "utf-8"
    # In characters.
    max_post_length: int = 65_000
    # Jinja source that replaces templates/post.html. It gets `post`, a `post_view.PostView`.
    post_template: str | None = None
    # Offered beside the reply box.
    example_tags: list[str] = field(default_factory=list)
    # Each later page of a topic opens with its first post again, then a bare <hr />.
    repeat_first_post: bool = False
    # Some themes leave out the link to a section's or a topic's last post.
    index_links_last_post: bool = True
    listing_links_last_post: bool = True
    # The quote form opens with [quote="Name"], or else [quote]. No saved page shows which.
    quote_names_author: bool = True


@dataclass
class Account:
    id: int
    name: str
    # An account with no password is open to anyone, in one click.
    password: str | None = field(default=None, repr=False)
    moderator: bool = False
    # Its posts stay hidden until they are approved.
    moderated: bool = False
    rank: str = ""
    signature: str = ""
    last_posted_at: float | None = None
    # Wrong passwords in a row, and when the last one came.
    failed_logins: int = 0
    last_failed_at: float = 0


@dataclass
class Section:
    id: int
    name: str
    category_id: int
    parent_id: int | None = None
    description: str = ""
    # Only moderators may post here.
    read_only: bool = False


@dataclass
class Topic:
    id: int
    section_id: int
    title: str
    pinned: bool = False
    locked: bool = False
    # The posts that are shown, in rising order.
    post_ids: list[int] = field(default_factory=list)

    @property
    def last_post_id(self) -> int:
        return self.post_ids[-1]


@dataclass
class Post:
    id: int
    topic_id: int
    author_id: int
    # BBCode, as typed.
    source: str
    posted_at: float
    # Shown in place of the rendered source.
    html: str | None = None
    edited: bool = False
    pending: bool = False
    # The boxes ticked on the full form: "disable_html", "disable_bbcode", "disable_smilies".
    disabled: list[str] = field(default_factory=list)


@dataclass
class Contents:
    """All that survives a restart."""

    settings: Settings = field(default_factory=Settings)
    categories: dict[int, str] = field(default_factory=dict)
    accounts: dict[int, Account] = field(default_factory=dict)
    sections: dict[int, Section] = field(default_factory=dict)
    topics: dict[int, Topic] = field(default_factory=dict)
    posts: dict[int, Post] = field(default_factory=dict)
    # The account behind each login cookie.
    logins: dict[str, int] = field(default_factory=dict)
    # Ids are never used twice, even after a deletion.
    last_topic_id: int = 0
    last_post_id: int = 0
