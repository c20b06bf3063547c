"""Forumactif, also known as Forumotion, Foroactivo, Forumieren and Forumeiros."""

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.engine import Engine
from forumbridge.forum.forumactif.board import ForumactifBoard
from forumbridge.forum.forumactif.login import recognises


def _read_saved_posts(body: bytes, theme: Theme) -> tuple[Post, ...]:
    # Imported when needed, as the board imports its reader.
    from forumbridge.forum.forumactif.topic import read_saved_posts

    return read_saved_posts(body, theme)


ENGINE = Engine("forumactif", ForumactifBoard, recognises, _read_saved_posts)
