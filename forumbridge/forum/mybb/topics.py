"""Reads MyBB's topic pages, and its quote form."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.markup.words import Attributes
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.posts.layouts import Layout, PostFormat, mark
from forumbridge.forum.selfhosted.links import IdReader, count_in, first_id, is_relative, links
from forumbridge.forum.selfhosted.posts import ProgramPosts

# A smiley does not say what was typed. These stock ones can eat part of a tag: "[jet:Pilotage".
# For any other in a tag, the board is asked for the source.
_TYPED = {
    "biggrin": ":D",
    "tongue": ":P",
    "confused": ":s",
    "sad": ":(",
    "smile": ":)",
    "wink": ";)",
}
_QUOTE = re.compile(
    r"""\[quote=(["'])(?P<name>[^\n]{0,500}?)\1 pid='(?P<post>[0-9]{1,12})' dateline='[0-9]+'\]"""
    r"(?P<source>.*)\[/quote\]",
    re.S,
)
_WITHHELD = ("unapproved_post", "deleted_post", "deleted_post_hidden")


def _smiley(image: Attributes) -> str:
    name = PurePosixPath(str(image.get("src", ""))).stem
    return _TYPED.get(name, "") if "smilie" in (image.get("class") or "") else ""


def _is_withheld(markup: Node) -> bool:
    """Judge by the post's own element: with raw HTML, its text could hold these classes too."""
    post = markup.find()
    return post is not None and any(post.has_class(name) for name in _WITHHELD)


_AUTHOR = ".author_information :is(.largetext, a[href*='uid='], a[href*='user-'])"
POSTS = ProgramPosts(
    PostFormat(
        marker=mark("id", "post_", "post_N"),
        # The anchor that links to a post lead to, and the element that quick editing fills.
        other_marks=(mark("id", "pid", "pidN"), mark("id", "pid_", "pid_N")),
        weak_marks=(
            mark("name", "pid", "pidN"),
            mark("href", "replyto=", r"newreply\.php\?tid=\d+&replyto=N"),
        ),
        layouts=(Layout(_AUTHOR, ".post_body, [id^=pid_]"),),
        account_id=ids.account_id,
        raw_html=True,
        smiley=_smiley,
    ),
    _is_withheld,
)


@dataclass(frozen=True)
class Pages:
    current: int
    last: int


def pages(root: Node, of: IdReader, asked: int | None = None) -> Pages:
    """Read the page bar.

    ``of`` reads links to a topic or a section, since a topic's trail has its section's pages too.
    ``asked`` is the number in the page's address, and None for the last page.
    """
    for bar in root.find_all(class_="pagination"):
        current = count_in(bar.find(class_="pagination_current"))
        if current and first_id(bar, of) and not POSTS.is_in_post(bar):
            return Pages(current, max([current, *(n for n, _ in links(bar, ids.page_number))]))
    # In a rewritten bar, the present page is the one that has no link.
    found = (link for _, link in links(root, of) if is_relative(link))
    numbered = (link for link in found if link.text.isdecimal() and not POSTS.is_in_post(link))
    others = {ids.page_number(link.get("href")) or 1 for link in numbered}
    current = (asked or max(others) + 1) if 1 in others else 1
    return Pages(current, max(others | {current}))


def posts_before(root: Node) -> int | None:
    """Count from the first post's link to itself, which shows its number in the topic."""
    post = next((node for node in root.find_all() if POSTS.id_of(node)), None)
    own = (link for found, link in links(post, ids.post_id) if post and found == POSTS.id_of(post))
    number = count_in(next((link for link in own if link.text.startswith("#")), None))
    return number - 1 if number else None


def read_quote(message: str, post_id: int) -> Quoted | None:
    quote = _QUOTE.fullmatch(message.strip())
    if quote is None or int(quote["post"]) != post_id:
        return None
    return Quoted(quote["name"], None, quote["source"])
