"""Reads phpBB's topic pages, the links between pages, and its quote form."""

import math
import re
from collections.abc import Iterator

from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.markup.words import Attributes, smiley_code
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.posts.layouts import Layout, PostFormat, mark
from forumbridge.forum.selfhosted.links import IdReader, is_relative, parameter_names
from forumbridge.forum.selfhosted.posts import ProgramPosts
from forumbridge.phrases import phrase

_NO_POSITION = phrase(
    'Nothing on it says what topic it is: no "canonical" link, and no link in its title.'
)
_QUOTE = re.compile(
    r"""\[quote=(?:(["'])(?P<quoted>(?:\\.|(?!\1)[^\\]){0,500})\1|(?P<bare>[^ \]]{1,500}))"""
    r" post_id=(?P<post>[0-9]{1,12}) time=[0-9]+(?: user_id=(?P<user>[0-9]{1,12}))?\]"
    r"(?P<source>.*)\[/quote\]",
    re.S,
)


def _is_withheld(post: Node) -> bool:
    marked = (x for x in post.find_all() if x.has_class("post") or x.has_class("post-notice"))
    return any(each.has_class("deleted") or each.has_class("unapproved") for each in marked)


def _smiley(image: Attributes) -> str:
    """Emoji are shown as such pictures too."""
    return smiley_code(image.get("alt")) if "smilies" in (image.get("class") or "") else ""


_MARKER = mark("id", "id=", "pN")
_AUTHOR = ":is(.postprofile dt, p.author) :is(.username, .username-coloured), p.author strong"
POSTS = ProgramPosts(
    PostFormat(
        marker=_MARKER,
        # No post can bring an id of its own, whereas it can bring a link.
        other_marks=(_MARKER,),
        weak_marks=(
            mark("name", "name=", "pN"),
            mark("id", "post_content", "post_contentN"),
            mark("href", "mode=quote", r"\./posting\.php\?mode=quote&(?:f=\d+&)?p=N(?:&.*)?"),
        ),
        layouts=(Layout(_AUTHOR, "div.content"),),
        account_id=ids.account_id,
        raw_html=False,
        smiley=_smiley,
    ),
    _is_withheld,
)


def canonical(root: Node) -> str:
    link = root.find("link", rel="canonical")
    return link.get("href") if link else ""


def own_address(root: Node, of: IdReader) -> str:
    """Return the page's own address, with its offset. Older styles have no canonical link."""
    return next((address for address in _own_addresses(root) if of(address)), "")


def _own_addresses(root: Node) -> Iterator[str]:
    """Give the canonical link, then those of the page's forms, tools and heading."""
    yield canonical(root)
    yield from (form.get("action") for form in root.find_all("form"))
    own = [x for x in root.find_all("a") if is_relative(x) and not POSTS.is_in_post(x)]
    yield from (x.get("href") for x in own if re.search("view=print|bookmark=1", x.get("href")))
    yield from (x.get("href") for x in own if x.parent and x.parent.name in ("h1", "h2", "h3"))


def position(page: Page) -> tuple[int, int]:
    """Return the topic and the offset that the page really shows, whatever was asked for."""
    link = own_address(page.root, ids.topic_id)
    topic_id = ids.topic_id(link)
    if topic_id is None:
        raise page.unreadable(_NO_POSITION)
    return topic_id, ids.start(link) or 0


def read_quote(message: str, post_id: int) -> Quoted | None:
    quote = _QUOTE.fullmatch(message.strip())
    if quote is None or int(quote["post"]) != post_id:
        return None
    name = quote["bare"] or re.sub(r"\\(.)", r"\1", quote["quoted"])
    # A guest's name is anyone's, so their posts go under the guests' own account.
    return Quoted(name, int(quote["user"] or ids.GUEST), quote["source"])


_OF_A_PAGE = {"f", "t", "start", "sid", "st", "sk", "sd"}


def page_starts(root: Node, script: str, place_id: int | None = None) -> set[int]:
    """Return the offsets of the pages that the page links offer. They include both neighbours."""
    read_id = ids.topic_id if "topic" in script else ids.section_id
    first_post = next((node.order for node in root.find_all() if POSTS.id_of(node)), math.inf)
    starts = set()
    for link in root.find_all("a"):
        target = link.get("href")
        if script not in target or not is_relative(link) or parameter_names(target) - _OF_A_PAGE:
            continue
        # Lower down, a link that is in no bar of page links may be a member's.
        in_place = link.order < first_post or any(
            each.has_class("pagination") for each in link.ancestors()
        )
        # A title or a trail links to the first page, even in a style with no page links.
        is_page_link = link.text.isdecimal() or link.get("rel") or link.has_class("button")
        if in_place and is_page_link and place_id in (None, read_id(target)):
            starts.add(ids.start(target) or 0)
    return starts


def has_page_bar(root: Node) -> bool:
    """Styles from before 3.1, which have neither of these, have a bar that is no longer filled."""
    is_recent = canonical(root) or root.find(id="nav-breadcrumbs")
    return bool(is_recent and root.find(class_="pagination"))
