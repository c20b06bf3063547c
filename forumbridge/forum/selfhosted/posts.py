"""A topic's posts on these two programs, through the reader that all engines share."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from forumbridge.forum.board import Post, Theme, TopicRow
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.posts.layouts import PostFormat
from forumbridge.forum.posts.pieces import Piece, cut_page
from forumbridge.forum.posts.reader import PostReader
from forumbridge.phrases import phrase

# Shows as nothing, and keeps a bracket from opening BBCode.
ZERO_WIDTH_SPACE = "\u200b"

NO_POST = phrase("No post was recognised on it.")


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
        """Read the page's posts. There are none only if every one is withheld."""
        cut = cut_page(page.text, self.format)
        if not cut.pieces:
            raise page.unreadable(NO_POST)
        pieces = (*cut.pieces[:-1], _without_footer(cut.pieces[-1]))
        shown = tuple(piece for piece in pieces if not self.is_withheld(parse_page(piece.markup)))
        return tuple(map(as_typed, reader.read(page, replace(cut, pieces=shown), listed)))

    def id_of(self, node: Node) -> int | None:
        """Return the post that this element opens, if it bears the stock marker."""
        marked = self.format.marker.pattern.fullmatch(node.get("id"))
        return int(marked[1]) if marked else None

    def is_in_post(self, node: Node) -> bool:
        return any(self.id_of(each) for each in node.ancestors())


def _without_footer(last: Piece) -> Piece:
    """Cut at the forms under the posts: the list of readers after them names no author."""
    root = parse_page(last.markup, with_offsets=True)
    post = root.find()
    if last.surroundings or post is None or post.name != "div" or not post.text:
        return last
    end = next((form.offset for form in root.find_all("form") if not post.holds(form)), None)
    return replace(last, markup=last.markup[:end])


def as_typed(post: Post) -> Post:
    """Drop the spaces of no width, so that a tag copied from one of the bot's replies works."""
    text, unsure = (each.replace(ZERO_WIDTH_SPACE, "") for each in (post.text, post.unsure_words))
    return replace(post, text=text, unsure_words=unsure)
