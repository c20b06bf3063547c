"""Release 1.0's reader of phpBB's and MyBB's posts, over the one that all engines share."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.markup.words import Attributes
from forumbridge.forum.mybb import topics as mybb
from forumbridge.forum.phpbb import topics as phpbb
from forumbridge.forum.posts.layouts import Layout, Mark, PostFormat, with_theme
from forumbridge.forum.posts.pieces import Piece
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.reading import read_by_layouts
from forumbridge.forum.selfhosted.links import IdReader
from forumbridge.forum.selfhosted.posts import ProgramPosts, as_typed
from forumbridge.language import Text

NO_LAST_POST = Text(
    "Un sujet y figure sans lien vers son dernier message.",
    "A topic is listed on it with no link to its last post.",
)


@dataclass(frozen=True)
class PostLayout:
    marker: re.Pattern[str]
    author: str
    body: str
    account_id: IdReader
    # Given a post's outer element.
    is_withheld: Callable[[Node], bool]
    smiley: Callable[[Attributes], str]

    def read_saved(self, page: bytes, theme: Theme) -> tuple[Post, ...]:
        return self._posts().read_saved(page, theme)

    def find(self, root: Node) -> dict[Node, int]:
        id_of = self._posts().id_of
        return {node: post_id for node in root.find_all() if (post_id := id_of(node))}

    def is_in_post(self, node: Node) -> bool:
        return self._posts().is_in_post(node)

    def read(self, page: Page, root: Node, theme: Theme) -> tuple[Post, ...]:
        posts = self._posts()
        return posts.read(page, PostReader(posts.format, theme))

    def read_one(self, post_id: int, markup: str, theme: Theme) -> Post:
        post_format = self._posts().format
        layouts = with_theme(post_format.layouts, theme)
        return as_typed(read_by_layouts([Piece(post_id, markup)], layouts, post_format)[0].post)

    def _posts(self) -> ProgramPosts:
        marker, layout = Mark("id", "id=", self.marker), Layout(self.author, self.body, "", True)
        post_format = PostFormat(
            marker, (marker,), (), (layout,), self.account_id, False, self.smiley
        )
        return ProgramPosts(post_format, lambda root: self.is_withheld(root.find() or root))


def _layout(posts: ProgramPosts) -> PostLayout:
    def is_withheld(post: Node) -> bool:
        root = Node("", "", None, post.start)
        root.children.append(post)
        return posts.is_withheld(root)

    own = posts.format
    stock = own.layouts[0]
    return PostLayout(
        own.marker.pattern, stock.author, stock.body, own.account_id, is_withheld, own.smiley
    )


MYBB_LAYOUT = _layout(mybb.POSTS)
PHPBB_LAYOUT = _layout(phpbb.POSTS)
