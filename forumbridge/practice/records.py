"""What the practice board holds."""

from dataclasses import dataclass, field
from enum import IntEnum


@dataclass
class Settings:
    """What a real board's administrator can change."""

    name: str = "Forumbridge"
    posts_per_page: int = 15
    topics_per_page: int = 50
    quick_reply: bool = True
    # HTML in a post is passed through as typed, balanced or not.
    raw_html: bool = False
    # The least time between two posts, edits or private messages. Moderators are exempt.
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
    # How long a member may edit a post: None is for ever, and 0 never. Moderators are exempt.
    edit_seconds: float | None = None
    members_send_messages: bool = True
    # A member may always edit their own.
    moderators_edit_profiles: bool = True
    moderators_edit_sheets: bool = True
    # Members who may edit anyone's fields, as if their group had that one right.
    field_editor_ids: list[int] = field(default_factory=list)
    # A board that misbehaves: any save on the same page also empties the field with this id.
    saving_blanks_field: int | None = None
    # The JavaScript that an administrator has added to every page.
    script: str = ""


class FieldType(IntEnum):
    """Forumactif's numbers for them."""

    BAR = 9
    INTEGER = 10
    TEXT = 13


@dataclass
class MemberField:
    id: int
    name: str
    type: int
    # On the character sheet, and not on the profile.
    on_sheet: bool = False

    @property
    def blank(self) -> list[str]:
        """A value for each of its inputs."""
        return ["", ""] if self.type == FieldType.BAR else [""]

    @property
    def input_name(self) -> str:
        name = f"field_{self.id}" if self.on_sheet else f"profile_field_{self.type}_{self.id}"
        return f"{name}[]" if self.type == FieldType.BAR else name

    @property
    def max_length(self) -> int:
        return 15_000 if self.type == FieldType.TEXT else 9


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
    # By the field's id, as text: JSON has no other keys.
    values: dict[str, list[str]] = field(default_factory=dict)

    def value_of(self, member_field: MemberField) -> list[str]:
        return self.values.get(str(member_field.id), member_field.blank)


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
class PrivateMessage:
    author_id: int
    recipient_id: int
    subject: str
    source: str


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
    fields: dict[int, MemberField] = field(default_factory=dict)
    messages: list[PrivateMessage] = field(default_factory=list)
