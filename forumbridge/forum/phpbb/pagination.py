"""The other pages of a topic or a listing."""

from forumbridge.forum.markup.scan import Node
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.topics import POSTS, canonical
from forumbridge.forum.selfhosted.links import is_relative, parameter_names

_OF_A_PAGE = {"f", "t", "start", "sid", "st", "sk", "sd"}


def page_starts(root: Node, script: str, place_id: int | None = None) -> set[int]:
    """The offsets of the pages that the page links offer. They include both neighbours."""
    read_id = ids.topic_id if "topic" in script else ids.section_id
    first_post = next((node.start for node in root.find_all() if POSTS.id_of(node)), root.end)
    starts = set()
    for link in root.find_all("a"):
        target = link.get("href")
        if script not in target or not is_relative(link) or parameter_names(target) - _OF_A_PAGE:
            continue
        # Lower down, a link that is in no bar of page links may be a member's.
        in_place = link.start < first_post or any(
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
