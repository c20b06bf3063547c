"""Reads phpBB's topic pages."""

import re

from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.markup.words import Attributes, smiley_code
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.selfhosted.links import NUMBER
from forumbridge.forum.selfhosted.posts import PostLayout
from forumbridge.language import Text

_NO_CANONICAL = Text(
    "Son lien « canonical », qui dit de quel sujet il s'agit, est introuvable.",
    'Its "canonical" link, which says what topic it is, was not found.',
)


def _is_withheld(post: Node) -> bool:
    notices = post.find_all(class_="post-notice")
    return post.has_class("deleted") or any(each.has_class("unapproved") for each in notices)


def _smiley(image: Attributes) -> str:
    """Emoji are shown as such pictures too."""
    return smiley_code(image.get("alt")) if "smilies" in (image.get("class") or "") else ""


LAYOUT = PostLayout(
    marker=re.compile(rf"p{NUMBER}"),
    author=":is(.postprofile dt, p.author) :is(.username, .username-coloured)",
    body="div.content",
    account_id=ids.account_id,
    is_withheld=_is_withheld,
    smiley=_smiley,
)


def canonical(root: Node) -> str:
    link = root.find("link", rel="canonical")
    return link.get("href") if link else ""


def position(page: Page, root: Node) -> tuple[int, int]:
    """The topic and the offset that the page really shows, whatever was asked for."""
    link = canonical(root)
    topic_id = ids.topic_id(link)
    if topic_id is None:
        raise page.unreadable(_NO_CANONICAL)
    return topic_id, ids.start(link) or 0
