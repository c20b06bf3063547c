"""A topic page: its posts, or why it has none."""

import re
from itertools import pairwise

from forumbridge.forum.board import Post, Theme, TopicRow
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import Kind, find_links
from forumbridge.forum.forumactif.themes import POST_FORMAT
from forumbridge.forum.http.forms import find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.scan import scan
from forumbridge.forum.posts.pieces import CutPage, cut_page
from forumbridge.forum.posts.reader import PostReader
from forumbridge.language import Text

NEWEST_FIRST = Text(
    "Le sujet s'affiche du message le plus récent au plus ancien. Dans le profil du bot ou dans "
    "le panneau d'administration, choisissez l'ordre du plus ancien au plus récent.",
    "The topic is shown newest post first. In the bot's profile or in the administration panel, "
    "choose the order oldest first.",
)
NO_MARKER = Text(
    "On n'y trouve le numéro d'aucun message : ni classe post--N, ni ancre, ni lien pour citer. "
    "Ce n'est pas la page d'un sujet, ou le template viewtopic_body a perdu "
    "post--{postrow.displayed.U_POST_ID}.",
    "No post's number is found on it: no class post--N, no anchor and no quote link. It is not a "
    "topic's page, or the viewtopic_body template has lost post--{postrow.displayed.U_POST_ID}.",
)
_LOGIN_PAGE = Text(
    "C'est une page de connexion, et non celle d'un sujet.", "It is a login page, not a topic's."
)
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
    raise page.unreadable(_LOGIN_PAGE if find_form(scan(page.text), "password") else NO_MARKER)


def offers_reply(page: Page, topic_id: int) -> bool:
    return bool(re.search(rf"[?&;]t={topic_id}&(?:amp;)?mode=reply", page.text))


def is_gone(page: Page, topic_id: int) -> bool:
    """For a page with no post on it: a notice, as against a topic in a theme gone wrong."""
    return not offers_reply(page, topic_id) and notices.says_gone(scan(page.text))


def section_of(pieces: CutPage, site: Site) -> int | None:
    """From what stands above the posts: the button for a new topic, or else the breadcrumb."""
    if button := _NEW_TOPIC_LINK.search(pieces.head):
        return int(button[1])
    links = find_links(scan(pieces.head), site)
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
