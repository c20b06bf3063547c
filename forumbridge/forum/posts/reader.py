"""Reads a board's topic pages in whatever theme it has, and learns that theme from its answers.

There are three ways to read a page, and each is believed less than the one before:

1. By the selectors of a known theme, or those in the configuration.
2. By selectors learnt from the board's own account of earlier posts.
3. By inference from the page's structure.
"""

import json
from collections import ChainMap
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Protocol

from forumbridge.forum import bounds
from forumbridge.forum.board import Post, Theme, TopicRow
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.words import PICTURE, all_text
from forumbridge.forum.posts import layouts
from forumbridge.forum.posts.inference import infer_posts
from forumbridge.forum.posts.layouts import Layout, PostFormat, with_theme
from forumbridge.forum.posts.learning import theme_from_answer
from forumbridge.forum.posts.pieces import CutPage, Piece, markup_by_post
from forumbridge.forum.posts.reading import Reading, read_by_layouts, stretches

_NOTE = "theme"
# The theme is no known one, and nothing better has been learnt.
_NO_SELECTORS = ["", "", ""]
_PAGES_REMEMBERED = 4
_NAMES_REMEMBERED = 200


class Notes(Protocol):
    def note(self, key: str) -> str | None: ...

    def keep_note(self, key: str, value: str) -> None: ...


@dataclass
class _Learnt:
    # Of the author, the text and the signature. Empty while the theme is a known one.
    selectors: list[str] = field(default_factory=list)
    # Members under whose name the page has shown a post that the board says is theirs. A post can
    # bring a known theme's markup into an unknown theme, but never for someone else's post.
    authors: list[str] = field(default_factory=list)
    # Members of whom the page has shown a post word for word as the board has it.
    texts: list[str] = field(default_factory=list)
    # Each as "id name", where the board has given both. A member's own post can bring their true
    # name with a link to someone else's profile.
    accounts: list[str] = field(default_factory=list)

    @property
    def theme(self) -> Theme:
        author, body, signature = [*self.selectors, "", "", ""][:3]
        return Theme(author, body, signature)


class PostReader:
    def __init__(self, post_format: PostFormat, theme: Theme, notes: Notes | None = None) -> None:
        """A saved page has no ``notes``: there is no board to ask, or to learn from."""
        self._format, self._theme, self._notes = post_format, theme, notes
        self._learnt = _load(notes.note(_NOTE) if notes else None)
        self._recent: list[CutPage] = []
        # So that a post is parsed again only if it has changed.
        self._readings = ChainMap[tuple[tuple[Piece, ...], tuple[Layout, ...]], list[Reading]]()

    def read(self, page: Page, cut: CutPage, listed: TopicRow | None = None) -> tuple[Post, ...]:
        """Read the posts.

        ``listed`` is the topic's row in a listing, which says who wrote its last post.
        """
        if len(cut.pieces) > bounds.MAX_POSTS_A_PAGE:
            raise page.unreadable(layouts.TOO_MANY_POSTS)
        self._recent = [cut, *self._recent][:_PAGES_REMEMBERED]
        if not self._learnt.selectors and (known := self._by_known_theme(cut)):
            last = known[-1].post
            if listed and (last.id, last.author) == (listed.last_post_id, listed.last_author):
                self._confirm([], last.author, listed.last_author_id, with_text=False)
            return tuple(self._as_known(reading, cut.marked) for reading in known)
        if learnt := self._by_selectors(cut, self._learnt.theme):
            is_exact = not any(piece.surroundings for piece in cut.pieces)
            return tuple(self._as_learnt(reading, is_exact) for reading in learnt)
        return tuple(map(_as_unsure, infer_posts(cut.pieces, self._format)))

    @property
    def has_learnt_a_theme(self) -> bool:
        return bool(self._learnt.selectors)

    def markup_of(self, post_id: int) -> str:
        """Return a post's markup as a recent page showed it, which is empty if none did."""
        return next(filter(None, (markup_by_post(cut).get(post_id) for cut in self._recent)), "")

    def learn_from(self, original: Post) -> None:
        """Compare the board's own account of a post with the page that showed it."""
        cut = next((x for x in self._recent if original.id in markup_by_post(x)), None)
        if cut is None or original.fault or not original.text:
            return
        known = self._by_known_theme(cut)
        shown = _only(known, original.id)
        if _shows(shown, original):
            self._confirm([], original.author, original.author_id, with_text=True)
        elif known and not _misses_brackets(shown, original):
            if shown and shown.author == original.author and not self._learnt.selectors:
                self._confirm([], original.author, original.author_id, with_text=False)
        elif _shows(_only(self._by_selectors(cut, self._learnt.theme), original.id), original):
            self._confirm(
                self._learnt.selectors, original.author, original.author_id, with_text=True
            )
        else:
            others = [name for name in self._learnt.texts if name != original.author]
            self._keep(_Learnt(self._learnt.selectors or _NO_SELECTORS, [], others))
            self._learn_selectors(cut, original)

    def _by_known_theme(self, cut: CutPage) -> list[Reading]:
        if not (cut.marked or self._theme.body):
            return []
        return self._by_layouts(cut, with_theme(self._format.layouts, self._theme))

    def _by_selectors(self, cut: CutPage, theme: Theme) -> list[Reading]:
        if not theme.body:
            return []
        return self._by_layouts(cut, with_theme(self._format.layouts, theme))

    def _by_layouts(self, cut: CutPage, layouts: tuple[Layout, ...]) -> list[Reading]:
        keys = [(stretch, layouts) for stretch in stretches(cut.pieces)]
        known = {
            key: self._readings.get(key) or read_by_layouts(*key, self._format) for key in keys
        }
        self._readings.maps = [known, *self._readings.maps][:_PAGES_REMEMBERED]
        readings = [reading for key in keys for reading in known[key]]
        return readings if _fit(readings) else []

    def _as_known(self, reading: Reading, marked: bool) -> Post:
        post, learnt = reading.post, self._learnt
        if self._notes is None:
            return post
        if post.fault or not marked:
            return replace(_as_unsure(reading), inferred=not marked)
        is_sure = bool(self._theme.author) or not self._format.raw_html
        if not is_sure and post.author in learnt.authors:
            is_sure = True
            if f"{post.author_id} {post.author}" not in learnt.accounts:
                post = replace(post, author_id=None)
        # A known theme's class may be on another element here, so that the text is elsewhere.
        beside = "" if learnt.texts else reading.beside
        return replace(post, inferred=not is_sure, unsure_words=post.unsure_words + beside)

    def _as_learnt(self, reading: Reading, is_exact: bool) -> Post:
        post = reading.post
        is_plain = is_exact and not (post.fault or reading.has_blocks or reading.beside)
        if is_plain and post.author in self._learnt.texts:
            return replace(post, inferred=True)
        return _as_unsure(reading)

    def _learn_selectors(self, cut: CutPage, original: Post) -> None:

        with suppress(Unreadable):
            theme = theme_from_answer(markup_by_post(cut), original)
            if _shows(_only(self._by_selectors(cut, theme), original.id), original):
                selectors = [theme.author, theme.body, theme.signature]
                self._confirm(selectors, original.author, original.author_id, with_text=True)

    def _confirm(
        self, selectors: list[str], author: str, author_id: int | None, *, with_text: bool
    ) -> None:
        """What was confirmed under other selectors no longer counts."""

        def adding(names: list[str], name: str) -> list[str]:
            return names if name in names else [*names, name][-_NAMES_REMEMBERED:]

        before = self._learnt if self._learnt.selectors == selectors else _Learnt()
        texts = adding(before.texts, author) if with_text else before.texts
        accounts = (
            adding(before.accounts, f"{author_id} {author}") if author_id else before.accounts
        )
        self._keep(_Learnt(selectors, adding(before.authors, author), texts, accounts))

    def _keep(self, learnt: _Learnt) -> None:
        if self._notes and learnt != self._learnt:
            self._notes.keep_note(_NOTE, json.dumps(asdict(learnt)))
        self._learnt = learnt


def _fit(readings: list[Reading]) -> bool:
    """Selectors that find nothing but empty texts have found some other part of the theme."""
    posts = (each.post for each in readings if each.post.fault not in layouts.THEME_FAULTS)
    return any(post.text or post.has_quote or post.fault for post in posts)


def _as_unsure(reading: Reading) -> Post:
    return replace(reading.post, inferred=True, unsure_words=all_text(reading.markup))


def _only(readings: list[Reading], post_id: int) -> Post | None:
    claims = [reading.post for reading in readings if reading.post.id == post_id]
    return claims[0] if len(claims) == 1 else None


def _misses_brackets(shown: Post | None, original: Post) -> bool:
    """Tell whether the text was sought in the wrong element, and not garbled by the post's HTML."""
    if shown is None or shown.fault or original.breaks_quotes:
        return False
    return "[" in original.text and not {"[", PICTURE} & set(shown.text)


def _shows(shown: Post | None, original: Post) -> bool:
    """Tell whether both have the same author and words, but for those that became pictures."""
    if shown is None:
        return False
    typed = iter("".join(original.text.split()))
    letters = "".join(shown.text.replace(PICTURE, "").split())
    return (
        shown.author == original.author
        and shown.text.count("[") == original.text.count("[")
        and 2 * len(shown.text) > len(original.text)
        and all(letter in typed for letter in letters)
    )


def _load(note: str | None) -> _Learnt:
    """A damaged note costs a few requests, and no more."""
    try:
        return _Learnt(**{key: [*map(str, each)] for key, each in json.loads(note or "{}").items()})
    except (ValueError, TypeError, AttributeError):
        return _Learnt()
