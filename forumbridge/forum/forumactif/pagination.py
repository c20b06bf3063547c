"""The links between a topic's pages, told from those that its posts may hold."""

import re

from forumbridge.forum.forumactif.links import Kind, Link, find_links
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.posts.pieces import ADVERT, CutPage

_ANCHOR = re.compile(r"<a\s[^<>]*>")
# Sets apart the list of pages that the board writes, even in a theme that gives it no class.
_PAGINATION_SCRIPT = "do_pagination_start"
_SMALLEST_PAGE = 5


def other_pages(page: CutPage, site: Site, topic_id: int, offset: int) -> dict[int, str]:
    """The address at each offset. Where the theme lists pages above the posts, only that counts."""
    head = scan(page.head)
    above = _page_links(head, site, topic_id)
    lists = [node for node in head.find_all() if "pagin" in node.source and _is_page_list(node)]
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
    links = _page_links(scan("".join(_ANCHOR.findall(tail))), site, topic_id)
    back = [link for link in links if link.offset < offset]
    if not any(link.offset > offset for link in links):
        return back
    elements = list(scan(tail).find_all())
    post = next((node for node in elements if "post--" in node.source), elements[0])
    outside = _page_links(scan(tail[post.end :]), site, topic_id)
    onward = [link for link in outside if link.offset > offset]
    size = min((link.offset - offset for link in onward), default=0)
    count = len({piece.post_id for piece in page.pieces} - {ADVERT})
    return back + onward if _SMALLEST_PAGE <= size <= count else back


def _is_page_list(node: Node) -> bool:
    return node.has_class("pagination") or node.has_class("paging")


def _page_links(root: Node, site: Site, topic_id: int) -> list[Link]:
    links = find_links(root, site)
    return [x for x in links if x.kind is Kind.TOPIC and x.id == topic_id and x.post_id is None]
