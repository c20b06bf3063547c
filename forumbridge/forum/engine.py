"""What a forum program must provide to be one of ``engines.ENGINES``."""

from collections.abc import Callable
from dataclasses import dataclass

from forumbridge.forum.board import Board, BoardSettings, Post, Theme


@dataclass(frozen=True)
class Engine:
    # As written in the configuration.
    name: str
    # Makes no request.
    open: Callable[[BoardSettings], Board]
    # Whether a page, any page, comes from this program.
    recognises: Callable[[bytes], bool]
    # The posts of a topic page; never none. Raises ``Unreadable``.
    read_posts: Callable[[bytes, Theme], tuple[Post, ...]]
