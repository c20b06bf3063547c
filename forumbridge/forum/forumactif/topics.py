"""A topic's page: its posts in each known theme, and the links to its other pages."""

import re
from itertools import pairwise

from forumbridge.forum.board import Post, Theme, TopicRow
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import Kind, Link, find_links, member_id
from forumbridge.forum.http.forms import find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.posts.layouts import Layout, PostFormat, mark
from forumbridge.forum.posts.pieces import ADVERT, CutPage, cut_page
from forumbridge.forum.posts.reader import PostReader
from forumbridge.phrases import phrase

KNOWN_THEMES = {
    "phpBB2": Layout("span.name strong", "td > .postbody > div"),
    "phpBB3": Layout(
        "p.author a[href*='/u'], .postprofile dt > strong", ".content > div", "", True
    ),
    "PunBB": Layout("h4.username", ".entry-content > div:not([class]) > div"),
    "Invision": Layout(".postprofile-details > dt", ".post-entry > div:not([class])"),
    "ModernBB": Layout(".postprofile-name", ".content > div"),
    "AwesomeBB": Layout(".post-author-name", ".post-content", ".post-signature", True),
    "Blank Theme": Layout(".post_pseudo", ".post_message > div"),
}


POST_FORMAT = PostFormat(
    marker=mark("class", "post--", "post--N"),
    other_marks=(
        # The host writes its own links with no host name, unlike those that members paste.
        mark("href", "mode=quote", r"/post\?p=N&mode=quote"),
        mark("id", "id=", "pN"),
        mark("name", "name=", "N"),
    ),
    weak_marks=(mark("id", "id=", "N"), mark("href", "#", r"/t[0-9]+(?:p[0-9]+)?-[^#]*#N")),
    layouts=tuple(KNOWN_THEMES.values()),
    account_id=member_id,
    raw_html=True,
)

NEWEST_FIRST = phrase(
    "The topic is shown newest post first. In the bot's profile or in the administration panel, "
    "choose the order oldest first."
)
NO_MARKER = phrase(
    "No post's number is found on it: no class post--N, no anchor and no quote link. It is not a "
    "topic's page, or the viewtopic_body template has lost post--{postrow.displayed.U_POST_ID}."
)
_LOGIN_PAGE = phrase("It is a login page, not a topic's.")
_NEW_TOPIC_LINK = re.compile(r"/post\?f=([0-9]{1,12})&(?:amp;)?mode=newtopic")


def cut(text: str) -> CutPage:
    return cut_page(text, POST_FORMAT)


def read_saved_posts(body: bytes, theme: Theme) -> tuple[Post, ...]:
    page = Page(body)
    return posts_on(page, cut(page.text), PostReader(POST_FORMAT, theme))


def posts_on(
    page: Page, pieces: CutPage, reader: PostReader, listed: TopicRow | None = None
) -> tuple[Post, ...]:
    if posts := reader.read(page, pieces, listed):
        return posts
    raise page.unreadable(_LOGIN_PAGE if find_form(page.root, "password") else NO_MARKER)


def is_a_notice(page: Page, topic_id: int) -> bool:
    """Tell a notice that the topic is gone from a topic in a theme gone wrong."""
    shown = cut(page.text)
    # A notice has the theme's widgets around it, whose links may look like one post.
    names_own_posts = any(f"p={x.post_id}&" in x.markup for x in shown.pieces)
    if (shown.marked and shown.pieces) or names_own_posts or len(shown.pieces) > 1:
        return False
    offers_reply = re.search(rf"[?&;]t={topic_id}&(?:amp;)?mode=reply", page.text)
    return not offers_reply and notices.says_gone(page.root)


def section_of(pieces: CutPage, site: Site) -> int | None:
    """Read the section from the button for a new topic, or else from the breadcrumb."""
    if button := _NEW_TOPIC_LINK.search(pieces.head):
        return int(button[1])
    links = find_links(parse_page(pieces.head), site)
    crumbs = [x.id for x in links if x.kind is Kind.SECTION and x.node.has_class("nav")]
    return crumbs[-1] if crumbs else None


def stands_as_listed(posts: tuple[Post, ...], offset: int, listed: TopicRow | None) -> bool:
    """The listing's last post is where its count of replies puts it, so none before is extra."""
    if listed is None or listed.replies is None:
        return False
    place = listed.replies - offset
    return 0 <= place < len(posts) and posts[place].id == listed.last_post_id


def runs_backwards(posts: tuple[Post, ...]) -> bool:
    return len(posts) > 1 and all(one.id > two.id for one, two in pairwise(posts))


_ANCHOR = re.compile(r"<a\s[^<>]*>")
# Sets apart the list of pages that the board writes, even in a theme that gives it no class.
_PAGINATION_SCRIPT = "do_pagination_start"
_SMALLEST_PAGE = 5


def other_pages(page: CutPage, site: Site, topic_id: int, offset: int) -> dict[int, str]:
    """Return the address at each offset.

    Where the theme lists pages above the posts, only that counts.
    """
    head = parse_page(page.head)
    above = _page_links(head, site, topic_id)
    lists = [node for node in head.find_all() if _is_page_list(node)]
    on_top = (
        _PAGINATION_SCRIPT in page.head
        # A link to the first page or to this one may be no more than the topic's title.
        or any(link.offset not in (0, offset) for link in above)
        or any(node in lists for link in above for node in link.node.ancestors())
        or (offset == 0 and any(not node.text for node in lists))
    )
    below = [] if on_top else _links_below(page, site, topic_id, offset)
    return {link.offset: link.address for link in (*below, *above)}


def _links_below(page: CutPage, site: Site, topic_id: int, offset: int) -> list[Link]:
    """The last post could hide these links, or add its own.

    Going back, every link counts, hidden or not: a false one only makes pages overlap. Going on,
    a link must lie outside the post, and this page must be full.
    """
    tail = page.pieces[-1].markup
    links = _page_links(parse_page("".join(_ANCHOR.findall(tail))), site, topic_id)
    back = [link for link in links if link.offset < offset]
    if not any(link.offset > offset for link in links):
        return back
    root = parse_page(tail)
    elements = [*root.find_all(), root]
    post = next((node for node in elements if "post--" in node.get("class")), elements[0])
    later = (x for x in _page_links(root, site, topic_id) if x.node.order > post.order)
    outside = [link for link in later if not post.holds(link.node)]
    onward = [link for link in outside if link.offset > offset]
    size = min((link.offset - offset for link in onward), default=0)
    count = len({piece.post_id for piece in page.pieces} - {ADVERT})
    return back + onward if _SMALLEST_PAGE <= size <= count else back


def _is_page_list(node: Node) -> bool:
    return node.has_class("pagination") or node.has_class("paging")


def _page_links(root: Node, site: Site, topic_id: int) -> list[Link]:
    links = find_links(root, site)
    return [x for x in links if x.kind is Kind.TOPIC and x.id == topic_id and x.post_id is None]
