"""Reads MyBB's topic pages."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from forumbridge.forum.markup.scan import Node
from forumbridge.forum.markup.words import Attributes
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.selfhosted.links import NUMBER, IdReader, count_in, first_id, links
from forumbridge.forum.selfhosted.posts import PostLayout

# A smiley does not say what was typed. These stock ones can eat part of a tag: "[jet:Pilotage".
_TYPED = {
    "biggrin": ":D",
    "tongue": ":P",
    "confused": ":s",
    "sad": ":(",
    "smile": ":)",
    "wink": ";)",
}
_WITHHELD = ("unapproved_post", "deleted_post", "deleted_post_hidden")


def _smiley(image: Attributes) -> str:
    name = PurePosixPath(str(image.get("src", ""))).stem
    return _TYPED.get(name, "") if "smilie" in (image.get("class") or "") else ""


LAYOUT = PostLayout(
    marker=re.compile(rf"post_{NUMBER}"),
    author=".author_information :is(.largetext, a[href*='uid='], a[href*='user-'])",
    body=".post_body, [id^=pid_]",
    account_id=ids.account_id,
    is_withheld=lambda post: any(post.has_class(name) for name in _WITHHELD),
    smiley=_smiley,
)


@dataclass(frozen=True)
class Pages:
    current: int
    last: int


def pages(root: Node, of: IdReader) -> Pages:
    """``of`` reads links to a topic or a section: a topic's trail has its section's pages too."""
    for bar in root.find_all(class_="pagination"):
        current = count_in(bar.find(class_="pagination_current"))
        if current and first_id(bar, of) and not LAYOUT.is_in_post(bar):
            return Pages(current, max([current, *(n for n, _ in links(bar, ids.page_number))]))
    return Pages(1, 1)


def posts_before(root: Node) -> int | None:
    """From the first post's link to itself, which shows its number in the topic: "#11"."""
    for post, post_id in list(LAYOUT.find(root).items())[:1]:
        own_links = (link for found, link in links(post, ids.post_id) if found == post_id)
        link = next(own_links, None)
        if link and link.text.startswith("#") and (number := count_in(link)):
            return number - 1
    return None
