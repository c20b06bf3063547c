"""Reads the pieces of a topic page into posts, each piece on its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from bs4 import Tag

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.forumactif.links import member_id
from forumbridge.forum.forumactif.pieces import ADVERT, Piece, count_class
from forumbridge.forum.forumactif.themes import themes_to_try
from forumbridge.forum.soup import PastBounds, parse, select, select_first
from forumbridge.forum.words import classes, closes_unopened_quote, read_words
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

_QUOTE_END = re.compile(r"</blockquote\s*>", re.I)
# Put after each quote's end tag, to see in the parsed tree whether that tag did end the quote.
_QUOTE_END_MARK = "quote-ended"
_CLASS = re.compile(r"\.([\w-]+)")


@dataclass(frozen=True)
class _Parts:
    theme: Theme
    author: Tag | None = None
    body: Tag | None = None
    author_first: bool = False
    root: Tag | None = None


def read_posts(pieces: Sequence[Piece], learnt: Theme) -> tuple[Post, ...]:
    """One post for each real post and each imitation, in page order."""
    themes = themes_to_try(learnt)
    posts: list[Post] = []
    start = 0
    while start < len(pieces):
        end = start + 1
        if pieces[start].post_id != ADVERT:
            post, end = _read_from(pieces, start, themes)
            posts.append(post)
        start = end
    return tuple(posts)


def _read_from(pieces: Sequence[Piece], start: int, themes: Sequence[Theme]) -> tuple[Post, int]:
    """The post that begins at ``start``, and the index of the first piece that is not its own."""
    post_id, markup, end = pieces[start].post_id, pieces[start].markup, start + 1
    try:
        parts = _locate(markup, themes)
        # A theme may spread a post over several rows, but gives it one author and one body.
        while end < len(pieces) and pieces[end].post_id == post_id:
            more = _locate_quietly(pieces[end].markup, [parts.theme] if parts.root else themes)
            if (more.author and parts.author) or (more.body and parts.body):
                break
            markup, end = markup + pieces[end].markup, end + 1
            if more.author or more.body:
                parts = _locate(markup, themes)
    except PastBounds as error:
        return Post(post_id, "", None, "", fault=error.text), _past_last_row(pieces, end, themes)
    post = _read(post_id, parts, markup)
    advert = pieces[end].markup if end < len(pieces) and pieces[end].post_id == ADVERT else ""
    if parts.author and parts.body and _author_in_doubt(parts, post, markup, advert):
        post = replace(post, author="", author_id=None, text="", fault=AUTHOR_IN_DOUBT)
    return post, end


def _past_last_row(pieces: Sequence[Piece], end: int, themes: Sequence[Theme]) -> int:
    if end < len(pieces) and pieces[end].post_id == pieces[end - 1].post_id:
        more = _locate_quietly(pieces[end].markup, themes)
        return end if more.author or more.body else end + 1
    return end


def _locate_quietly(markup: str, themes: Sequence[Theme]) -> _Parts:
    """A later row that is past the bounds counts as a post of its own."""
    try:
        return _locate(markup, themes)
    except PastBounds:
        return _Parts(themes[0], Tag(name="unread"), Tag(name="unread"))


def _locate(markup: str, themes: Sequence[Theme]) -> _Parts:
    """The theme whose parts come first: what comes later may be the post's own HTML."""
    likely = [t for t in themes if _may_match(t.author, markup) or _may_match(t.body, markup)]
    if not likely:
        return _Parts(themes[0])
    root = parse(_QUOTE_END.sub(rf"\g<0><wbr {_QUOTE_END_MARK}>", markup))
    order = {id(node): place for place, node in enumerate(root.descendants)}
    best, best_rank = _Parts(themes[0]), [0]
    for theme in likely:
        author, body = (
            select_first(root, selector) if _may_match(selector, markup) else None
            for selector in (theme.author, theme.body)
        )
        places = [order[id(part)] for part in (author, body) if part]
        rank = [-len(places), *sorted(places)]
        if rank < best_rank:
            author_first = places == sorted(places)
            best, best_rank = _Parts(theme, author, body, author_first, root), rank
    return best


def _may_match(selector: str, markup: str) -> bool:
    """Spares a parse or a search where a class that the selector needs is plainly absent."""
    return any(all(name in markup for name in names) for names in _classes_needed(selector))


@cache
def _classes_needed(selector: str) -> list[list[str]]:
    bare = re.sub(r"\[[^\]]*\]|\([^)]*\)", "", selector)
    return [_CLASS.findall(alternative) for alternative in bare.split(",")]


def _read(post_id: int, parts: _Parts, markup: str) -> Post:
    name = " ".join(parts.author.get_text().split()) if parts.author else ""
    if not (parts.author and name):
        return Post(post_id, "", None, "", fault=NO_AUTHOR if parts.body else NO_AUTHOR_OR_BODY)
    author_id = _author_id(parts.author, parts.author_first)
    if not (parts.body and parts.root):
        return Post(post_id, name, author_id, "", fault=NO_BODY)
    signatures = select(parts.root, parts.theme.signature) if parts.theme.signature else []
    words = read_words(parts.body, signatures)
    stray = closes_unopened_quote(markup)
    if words.has_quote and (stray or not _quotes_end_well(parts.body)):
        return Post(post_id, name, author_id, "", True, True, BROKEN_QUOTE)
    return Post(post_id, name, author_id, words.text, words.has_quote, words.breaks_quotes or stray)


def _quotes_end_well(body: Tag) -> bool:
    """Quoted HTML can swallow or cut off the words that follow the quote."""
    after = (quote.next_sibling for quote in body.find_all("blockquote"))
    return all(isinstance(mark, Tag) and mark.has_attr(_QUOTE_END_MARK) for mark in after)


def _author_id(author: Tag, author_first: bool) -> int | None:
    """Only from the name's own link: a profile field or a body may link to anyone."""
    for link in (author, *author.find_all("a"), *author.find_parents("a")):
        found = member_id(str(link.get("href", "")))
        if found and "mentiontag" not in classes(link):
            return found
    avatar = author.find_previous_sibling(class_="postprofile-avatar") if author_first else None
    given = str(avatar.get("data-id", "")) if avatar else ""
    return member_id(f"/u{given}") or None


def _author_in_doubt(parts: _Parts, post: Post, markup: str, advert: str) -> bool:
    """Where the name follows the body, the body can bring a name and hide the real one.

    It can also open a false advert for the real one to fall into. A true advert has no profile.
    """
    if parts.author_first:
        return False
    needed = _classes_needed(parts.theme.author)[-1]
    if not needed or count_class(markup, needed[-1]) != 1:
        return True
    return bool(advert) and (post.author_id is None or bool(re.search(r"/u[0-9]", advert)))
