"""Reads the pieces of a topic page into posts, each piece on its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bs4 import Tag

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.forumactif.links import member_id
from forumbridge.forum.forumactif.pieces import ADVERT, Piece, count_class
from forumbridge.forum.forumactif.themes import Layout, layouts_to_try
from forumbridge.forum.markup.soup import PastBounds, select
from forumbridge.forum.markup.words import classes, closes_unopened_quote, read_words
from forumbridge.forum.posts.parts import Parts, classes_needed, find_parts
from forumbridge.language import Text

NO_AUTHOR = Text("L'auteur du message est introuvable.", "The post's author cannot be found.")
NO_BODY = Text("Le corps du message est introuvable.", "The post's body cannot be found.")
NO_AUTHOR_OR_BODY = Text(
    "Ni l'auteur ni le corps du message ne sont reconnus.",
    "Neither the post's author nor its body is recognised.",
)
# On every post of a page, these mean that the theme is not understood.
THEME_FAULTS = (NO_AUTHOR, NO_BODY, NO_AUTHOR_OR_BODY)
AUTHOR_IN_DOUBT = Text(
    "Le HTML du message imite peut-être le nom de son auteur.",
    "The post's HTML may be imitating its author's name.",
)
BROKEN_QUOTE = Text(
    "Une citation contient du HTML mal fermé : on ne sait pas où elle s'arrête.",
    "A quote holds badly closed HTML, so there is no telling where it ends.",
)

_REMEMBERED_POSTS = 100
_REMEMBERED_CHARACTERS = 40_000


@dataclass
class _Draft:
    """A post, as far as its rows have been met."""

    post_id: int
    markup: str
    parts: Parts | None = None
    fault: Text | None = None
    next_advert: str = ""

    def absorb(self, row: "_Draft") -> bool:
        """A theme may spread a post over several rows, but gives it one author and one body.

        Rows are never parsed together, as the first might be an imitation left open.
        """
        mine, its = self.parts, row.parts
        if row.fault or (its and (row.post_id != self.post_id or self.fault)):
            return False
        if mine and its:
            if (mine.author and its.author) or (mine.body and its.body):
                return False
            self.parts = mine.joined(its)
        elif its:
            # An empty row may be where the post before has hidden its real author.
            if _count_authors(self.markup, its.layout):
                return False
            self.parts = its
        self.markup += row.markup
        return True


def read_posts(pieces: Sequence[Piece], learnt: Theme) -> tuple[Post, ...]:
    """One post for each real post and each imitation, in page order."""
    layouts = layouts_to_try(learnt)
    posts: list[Post] = []
    for run in _runs(pieces):
        small = sum(len(piece.markup) for piece in run) <= _REMEMBERED_CHARACTERS
        posts += (_read_run_once if small else _read_run)(tuple(run), layouts)
    return tuple(posts)


def _runs(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Each opens with an id not met before, so that it can be read without the others."""
    runs: list[list[Piece]] = []
    seen = {ADVERT}
    for piece in pieces:
        if piece.post_id not in seen:
            seen.add(piece.post_id)
            runs.append([])
        if runs:
            runs[-1].append(piece)
    return runs


def _read_run(run: tuple[Piece, ...], layouts: tuple[Layout, ...]) -> tuple[Post, ...]:
    posts: list[Post] = []
    draft = _draft(run[0].post_id, run[0].markup, layouts)
    for piece in run[1:]:
        if piece.post_id == ADVERT:
            draft.next_advert += piece.markup
            continue
        row = _draft(piece.post_id, piece.markup, layouts)
        if not draft.absorb(row):
            posts.append(_read(draft))
            draft = row
    return (*posts, _read(draft))


# A live topic's page is fetched at every new post, with all the others unchanged.
_read_run_once = lru_cache(maxsize=_REMEMBERED_POSTS)(_read_run)


def _draft(post_id: int, markup: str, layouts: Sequence[Layout]) -> _Draft:
    try:
        return _Draft(post_id, markup, find_parts(markup, layouts))
    except PastBounds as error:
        return _Draft(post_id, markup, fault=error.text)


def _read(draft: _Draft) -> Post:
    post_id, parts = draft.post_id, draft.parts
    if parts is None:
        return Post(post_id, "", None, "", fault=draft.fault or NO_AUTHOR_OR_BODY)
    name = " ".join(parts.author.get_text().split()) if parts.author else ""
    if not (parts.author and name):
        return Post(post_id, "", None, "", fault=NO_AUTHOR)
    author_id = _author_id(parts.author, parts.author_follows)
    if parts.body is None:
        return Post(post_id, name, author_id, "", fault=NO_BODY)
    if parts.author_follows and _may_be_imitated(draft, parts.layout, author_id):
        return Post(post_id, "", None, "", fault=AUTHOR_IN_DOUBT)
    signatures = select(parts.root, parts.layout.signature) if parts.layout.signature else []
    words = read_words(parts.body, signatures)
    stray = closes_unopened_quote(draft.markup)
    if words.has_quote and (stray or not parts.quotes_end_well):
        return Post(post_id, name, author_id, "", True, True, BROKEN_QUOTE)
    return Post(post_id, name, author_id, words.text, words.has_quote, words.breaks_quotes or stray)


def _author_id(author: Tag, follows_body: bool) -> int | None:
    """Only from the name's own link: a profile field or a body may link to anyone."""
    # Past the body, a link that the post left open would wrap the name.
    around = [] if follows_body else author.find_parents("a")
    for link in (author, *author.find_all("a"), *around):
        found = member_id(str(link.get("href", "")))
        if found and "mentiontag" not in classes(link):
            return found
    avatar = None if follows_body else author.find_previous_sibling(class_="postprofile-avatar")
    return member_id(f"/u{avatar.get('data-id')}") or None if avatar else None


def _may_be_imitated(draft: _Draft, layout: Layout, author_id: int | None) -> bool:
    """Where the name follows the body, the body can bring a name and hide the real one.

    It can also open a false advert for the real one to fall into. A true advert has no profile.
    """
    if _count_authors(draft.markup, layout) != 1:
        return True
    advert = draft.next_advert
    return bool(advert) and (author_id is None or bool(re.search(r"/u[0-9]", advert)))


def _count_authors(markup: str, layout: Layout) -> int:
    needed = classes_needed(layout.author)[-1]
    return count_class(markup, needed[-1]) if needed else 0
