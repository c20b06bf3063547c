"""A topic's posts on these two programs, through the reader that all engines share."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from forumbridge.forum.board import Post, Theme, TopicRow
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.bbcode import read_source
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.markup.tree import PastBounds
from forumbridge.forum.posts.layouts import PostFormat
from forumbridge.forum.posts.pieces import Piece, cut_page
from forumbridge.forum.posts.reader import PostReader
from forumbridge.language import Text

# Shows as nothing, and keeps a bracket from opening BBCode.
ZERO_WIDTH_SPACE = "\u200b"

NO_POST = Text("Aucun message n'y a été reconnu.", "No post was recognised on it.")


@dataclass(frozen=True)
class ProgramPosts:
    format: PostFormat
    # Given a post's markup. Deleted, or waiting for approval: shown to some accounts, yet no part
    # of the topic.
    is_withheld: Callable[[Node], bool]

    def read_saved(self, page: bytes, theme: Theme) -> tuple[Post, ...]:
        saved = Page(page)
        if posts := self.read(saved, PostReader(self.format, theme)):
            return posts
        raise saved.unreadable(NO_POST)

    def read(
        self, page: Page, reader: PostReader, listed: TopicRow | None = None
    ) -> tuple[Post, ...]:
        """Empty only if every post of the page is withheld."""
        cut = cut_page(page.text, self.format)
        if not cut.pieces:
            raise page.unreadable(NO_POST)
        pieces = (*cut.pieces[:-1], _without_footer(cut.pieces[-1]))
        shown = tuple(piece for piece in pieces if not self.is_withheld(scan(piece.markup)))
        return tuple(map(as_typed, reader.read(page, replace(cut, pieces=shown), listed)))

    def id_of(self, node: Node) -> int | None:
        """The post that this element opens, if it bears the stock marker."""
        marked = "id" in node.source and self.format.marker.pattern.fullmatch(node.get("id"))
        return int(marked[1]) if marked else None

    def is_in_post(self, node: Node) -> bool:
        return any(self.id_of(each) for each in node.ancestors())


@dataclass(frozen=True)
class Quoted:
    """A post as the quote form gives it."""

    author: str
    author_id: int | None
    source: str

    def as_post(self, post_id: int, *, with_html: bool) -> Post:
        source = self.source
        if not with_html:
            source = re.sub(r"<|&(?!#[0-9]+;)", lambda sign: html.escape(sign[0]), source)
        post = Post(post_id, " ".join(self.author.split()), self.author_id, "")
        try:
            words = read_source(source)
        except PastBounds as error:
            return replace(post, fault=error.text)
        return replace(
            post, text=words.text, has_quote=words.has_quote, breaks_quotes=words.breaks_quotes
        )


def _without_footer(last: Piece) -> Piece:
    """The forms under the posts are followed by a list of readers, who are not its author."""
    post = scan(last.markup).find()
    if last.surroundings or post is None or post.name != "div" or not post.text:
        return last
    end = last.markup.find("<form", post.end)
    return replace(last, markup=last.markup[:end]) if end > 0 else last


def as_typed(post: Post) -> Post:
    """So that a tag copied from one of the bot's replies works."""
    text, unsure = (each.replace(ZERO_WIDTH_SPACE, "") for each in (post.text, post.unsure_words))
    return replace(post, text=text, unsure_words=unsure)
