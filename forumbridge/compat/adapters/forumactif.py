"""Release 1.0's functions for a Forumactif topic page, over the reader that all engines share."""

from collections.abc import Sequence

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.forumactif.themes import POST_FORMAT
from forumbridge.forum.forumactif.topic import posts_on
from forumbridge.forum.http.page import Page
from forumbridge.forum.posts.layouts import Layout, with_theme
from forumbridge.forum.posts.pieces import CutPage, Piece, before_first
from forumbridge.forum.posts.reader import PostReader
from forumbridge.forum.posts.reading import read_by_layouts


def head_of(text: str) -> str:
    return before_first(text, POST_FORMAT.marker)


def layouts_to_try(learnt: Theme) -> tuple[Layout, ...]:
    return with_theme(POST_FORMAT.layouts, learnt)


def read_posts(pieces: Sequence[Piece], learnt: Theme) -> tuple[Post, ...]:
    return tuple(x.post for x in read_by_layouts(pieces, layouts_to_try(learnt), POST_FORMAT))


def posts_of(page: Page, cut_page: CutPage, theme: Theme) -> tuple[Post, ...]:
    return posts_on(page, cut_page, PostReader(POST_FORMAT, theme))


def may_repeat_first_post(cut_page: CutPage) -> bool:
    return any("first-post-br" in piece.markup for piece in cut_page.pieces[:2])
