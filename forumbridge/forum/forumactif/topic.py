"""A topic page: its posts, or why it has none."""

import re
from itertools import pairwise

from forumbridge.forum import bounds
from forumbridge.forum.board import Post, Theme
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.pieces import CutPage, cut
from forumbridge.forum.forumactif.posts import THEME_FAULTS, read_posts
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.forms import find_form
from forumbridge.forum.markup.scan import scan
from forumbridge.language import Text

NEWEST_FIRST = Text(
    "Le sujet s'affiche du message le plus récent au plus ancien. Dans le profil du bot ou dans "
    "le panneau d'administration, choisissez l'ordre du plus ancien au plus récent.",
    "The topic is shown newest post first. In the bot's profile or in the administration panel, "
    "choose the order oldest first.",
)
_LEARN = Text(
    "Si le thème a changé, lancez le test d'envoi (« forumbridge check --post SUJET ») pour que "
    "le bot l'apprenne.",
    'If the theme has changed, run the posting test ("forumbridge check --post TOPIC") so that '
    "the bot learns it.",
)
NO_MARKER = Text(
    "On n'y trouve aucun message : aucun élément ne porte la classe post--N. Ce n'est pas la page "
    "d'un sujet, ou le template viewtopic_body a perdu post--{postrow.displayed.U_POST_ID}.",
    "No post is found on it: no element has the class post--N. It is not a topic's page, or the "
    "viewtopic_body template has lost post--{postrow.displayed.U_POST_ID}.",
)
_LOGIN_PAGE = Text(
    "C'est une page de connexion, et non celle d'un sujet.", "It is a login page, not a topic's."
)
_TOO_MANY = Text("Elle contient trop de messages.", "It holds too many posts.")
_FIRST_POST_RULE = re.compile(r"""<hr[^<>]{0,80}first-post-br""")


def read_saved_posts(body: bytes, theme: Theme) -> tuple[Post, ...]:
    page = Page(body)
    return posts_of(page, cut(page.text), theme)


def posts_of(page: Page, cut_page: CutPage, theme: Theme) -> tuple[Post, ...]:
    if len(cut_page.pieces) > bounds.MAX_POSTS_A_PAGE:
        raise page.unreadable(_TOO_MANY)
    posts = read_posts(cut_page.pieces, theme)
    if not posts:
        asks_password = find_form(scan(page.text), "password")
        raise page.unreadable(_LOGIN_PAGE if asks_password else NO_MARKER)
    if all(post.fault in THEME_FAULTS for post in posts):
        raise page.unreadable((posts[0].fault or NO_MARKER) + _LEARN)
    return posts


def is_gone(page: Page, topic_id: int) -> bool:
    """For a page with no post on it: a notice, as against a topic in a theme gone wrong."""
    offers_reply = re.search(rf"[?&;]t={topic_id}&(?:amp;)?mode=reply", page.text)
    return not offers_reply and notices.says_gone(scan(page.text))


def may_repeat_first_post(cut_page: CutPage) -> bool:
    """A topic can be set to show its first post at the top of every page."""
    return any(_FIRST_POST_RULE.search(piece.markup) for piece in cut_page.pieces[:2])


def runs_backwards(posts: tuple[Post, ...]) -> bool:
    return len(posts) > 1 and all(one.id > two.id for one, two in pairwise(posts))
