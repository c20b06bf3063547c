"""The practice board's state, and every change that can be made to it.

These methods act as the administrator would: flood control, locks and length limits belong to the
posting form.
"""

import secrets
import threading
import time
from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from forumbridge.practice import savefile
from forumbridge.practice.records import (
    Account,
    Contents,
    FieldType,
    MemberField,
    Post,
    PrivateMessage,
    Section,
    Topic,
)


class PracticeBoard:
    """Safe to call from any thread. Hold ``lock`` to go through the dictionaries."""

    def __init__(self, path: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self._path = path
        self._contents = savefile.load(path) if path and path.exists() else Contents()
        self._open_changes = 0
        self.clock = clock
        self.lock = threading.RLock()
        self.settings = self._contents.settings
        self.categories = self._contents.categories
        self.accounts = self._contents.accounts
        self.sections = self._contents.sections
        self.topics = self._contents.topics
        self.posts = self._contents.posts
        self.fields = self._contents.fields
        self.messages = self._contents.messages

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Changes made inside are seen together and saved once."""
        with self.lock:
            self._open_changes += 1
            try:
                yield
            finally:
                self._open_changes -= 1
            if self._path and not self._open_changes:
                savefile.save(self._contents, self._path)

    # Accounts

    def add_account(
        self,
        name: str,
        password: str | None = None,
        *,
        moderator: bool = False,
        rank: str = "",
        signature: str = "",
    ) -> Account:
        with self.changing():
            number = len(self.accounts) + 1
            self.accounts[number] = Account(
                number, name, password, moderator=moderator, rank=rank, signature=signature
            )
            return self.accounts[number]

    def account_named(self, name: str) -> Account | None:
        with self.lock:
            wanted = name.casefold()
            return next((a for a in self.accounts.values() if a.name.casefold() == wanted), None)

    def rename_account(self, account_id: int, name: str) -> None:
        with self.changing():
            self.accounts[account_id].name = name

    def change_password(self, account_id: int, password: str) -> None:
        """Also logs the account out everywhere, and forgets its failed logins."""
        with self.changing():
            self.accounts[account_id].password = password
            self.accounts[account_id].failed_logins = 0
            logins = self._contents.logins
            self._contents.logins = {key: who for key, who in logins.items() if who != account_id}

    def moderate_account(self, account_id: int, moderated: bool = True) -> None:
        with self.changing():
            self.accounts[account_id].moderated = moderated

    def count_failed_login(self, account_id: int) -> None:
        with self.changing():
            self.accounts[account_id].failed_logins += 1
            self.accounts[account_id].last_failed_at = self.clock()

    def log_in(self, account_id: int) -> str:
        """The value of the new login's cookie."""
        with self.changing():
            cookie = secrets.token_hex(16)
            self._contents.logins[cookie] = account_id
            self.accounts[account_id].failed_logins = 0
            return cookie

    def logged_in(self, cookie: str) -> Account | None:
        with self.lock:
            return self.accounts.get(self._contents.logins.get(cookie, 0))

    def log_out(self, cookie: str) -> None:
        with self.changing():
            self._contents.logins.pop(cookie, None)

    def expire_logins(self) -> None:
        with self.changing():
            self._contents.logins.clear()

    # Profiles, character sheets and private messages

    def add_field(self, name: str, type_: FieldType, *, on_sheet: bool = False) -> MemberField:
        with self.changing():
            number = len(self.fields) + 1
            self.fields[number] = MemberField(number, name, int(type_), on_sheet)
            return self.fields[number]

    def set_field(self, account_id: int, field_id: int, *values: str) -> None:
        """A bar takes its value, then its maximum."""
        with self.changing():
            self.accounts[account_id].values[str(field_id)] = list(values)

    def field_value(self, account_id: int, field_id: int) -> str:
        """A bar's reads ``26/30``."""
        with self.lock:
            return "/".join(filter(None, self.accounts[account_id].value_of(self.fields[field_id])))

    def add_message(self, author_id: int, recipient_id: int, subject: str, source: str) -> None:
        with self.changing():
            self.messages.append(PrivateMessage(author_id, recipient_id, subject, source))
            self.accounts[author_id].last_posted_at = self.clock()

    # Sections and topics

    def add_section(
        self,
        name: str,
        parent_id: int | None = None,
        *,
        category: str = "Forum",
        description: str = "",
    ) -> Section:
        """A sub-forum is in its parent's category."""
        with self.changing():
            category_id = (
                self.sections[parent_id].category_id if parent_id else self._category_id(category)
            )
            number = len(self.sections) + 1
            self.sections[number] = Section(number, name, category_id, parent_id, description)
            return self.sections[number]

    def make_read_only(self, section_id: int, read_only: bool = True) -> None:
        with self.changing():
            self.sections[section_id].read_only = read_only

    def _category_id(self, name: str) -> int:
        known = {title: number for number, title in self.categories.items()}
        number = known.get(name, len(known) + 1)
        self.categories[number] = name
        return number

    def add_topic(
        self,
        section_id: int,
        author_id: int,
        title: str,
        source: str,
        *,
        disabled: Iterable[str] = (),
    ) -> Topic:
        """A topic with ``source`` as its first post."""
        with self.changing():
            self._contents.last_topic_id += 1
            topic = Topic(self._contents.last_topic_id, self.sections[section_id].id, title)
            self.topics[topic.id] = topic
            self.add_post(topic.id, author_id, source, disabled=disabled)
            return topic

    def lock_topic(self, topic_id: int, locked: bool = True) -> None:
        with self.changing():
            self.topics[topic_id].locked = locked

    def pin_topic(self, topic_id: int, pinned: bool = True) -> None:
        with self.changing():
            self.topics[topic_id].pinned = pinned

    def move_topic(self, topic_id: int, section_id: int) -> None:
        with self.changing():
            self.topics[topic_id].section_id = self.sections[section_id].id

    def delete_topic(self, topic_id: int) -> None:
        with self.changing():
            del self.topics[topic_id]
            for post in [post for post in self.posts.values() if post.topic_id == topic_id]:
                del self.posts[post.id]

    # Posts

    def add_post(
        self,
        topic_id: int,
        author_id: int,
        source: str,
        *,
        html: str | None = None,
        disabled: Iterable[str] = (),
    ) -> Post:
        """A moderated account's post waits for ``approve_post``."""
        with self.changing():
            topic, author = self.topics[topic_id], self.accounts[author_id]
            # A real board's ids have gaps, left by deleted posts and hidden sections.
            self._contents.last_post_id += 3 if self._contents.last_post_id % 5 == 3 else 1
            post = Post(
                self._contents.last_post_id,
                topic_id,
                author_id,
                source,
                self.clock(),
                html,
                pending=author.moderated,
                disabled=list(disabled),
            )
            self.posts[post.id] = post
            author.last_posted_at = post.posted_at
            if not post.pending:
                topic.post_ids.append(post.id)
            return post

    def edit_post(self, post_id: int, source: str, *, html: str | None = None) -> None:
        with self.changing():
            post = self.posts[post_id]
            post.source, post.html, post.edited = source, html, True

    def approve_post(self, post_id: int) -> None:
        with self.changing():
            post = self.posts[post_id]
            if post.pending:
                post.pending = False
                insort(self.topics[post.topic_id].post_ids, post_id)

    def delete_post(self, post_id: int) -> None:
        """A topic goes with its only post."""
        with self.changing():
            post = self.posts.pop(post_id)
            topic = self.topics[post.topic_id]
            if not post.pending:
                topic.post_ids.remove(post_id)
            if not topic.post_ids:
                self.delete_topic(topic.id)

    def posts_in(self, topic_id: int) -> list[Post]:
        """The posts that the topic shows, oldest first."""
        with self.lock:
            return [self.posts[number] for number in self.topics[topic_id].post_ids]

    def pending_posts(self) -> list[Post]:
        with self.lock:
            return [post for post in self.posts.values() if post.pending]
