import pytest

from forumbridge.forum.board import Account, BoardSettings
from forumbridge.forum.engines import read_saved_page
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.forumactif.accounts import ForumactifLogin
from forumbridge.forum.forumactif.links import find_links
from forumbridge.forum.forumactif.listings import read_listing
from forumbridge.forum.http.client import Client
from forumbridge.forum.http.forms import find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site

SITE = Site("https://board.example")


@pytest.fixture
def saved(saved_pages):
    return lambda name: Page((saved_pages / "forumactif" / f"{name}.html").read_bytes())


@pytest.mark.parametrize(
    ("name", "account"),
    [
        ("custom-topic-guest", None),
        ("modernbb-topic-member", Account(2, "Membre")),
        ("modernbb-index-member", Account(1, "Admin")),
        ("modernbb-section-guest", None),
        ("prosilver-login", None),
    ],
)
def test_each_page_says_who_is_logged_in(saved, name, account):
    settings = BoardSettings("https://board.example", "", "")
    assert ForumactifLogin(settings, Client(settings)).identify(saved(name)) == account


def test_the_customised_topic(saved):
    engine, posts = read_saved_page(saved("custom-topic-guest").body)
    assert engine == "forumactif"
    assert [post.id for post in posts] == list(range(1092, 1102))
    for post in posts:
        assert post.author == (
            "'Oria Vantemer" if post.id in (1093, 1096, 1098, 1100) else "(demi)låne"
        )
        assert (post.author_id, post.fault) == (None, None)
        assert post.text
        assert "[jet" not in post.text


def test_the_members_topic_and_its_quick_reply(saved, forum, bot):
    forum.faults.on().replace_body(saved("modernbb-topic-member").body)
    page = bot.topic_page(1)
    assert [(post.id, post.author, post.author_id) for post in page.posts] == [(1, "Admin", 1)]
    assert (page.offset, page.previous_address, page.last_address) == (0, None, None)
    assert [name for name, _ in page.reply_form.fields] == [
        *("message", "attach_sig", "mode", "tid", "t", "lt", "notify", "auth[]", "auth[]", "post")
    ]


def test_the_index(saved, forum, bot):
    forum.faults.on().replace_body(saved("modernbb-index-member").body)
    assert bot.index().newest_post_id == 1


def test_the_section(saved):
    page = saved("modernbb-section-guest")
    root = page.root
    (row,) = read_listing(page, root, list(find_links(root, SITE)), 1).topics
    assert (row.id, row.last_post_id, row.replies, row.last_author) == (1, 1, 0, "Admin")


def test_the_login_page(saved):
    page = saved("prosilver-login")
    form = read_form(find_form(page.root, "password"), page, SITE, "login")
    assert form.action == "/login"
    assert list(dict(form.fields)) == [
        *("username", "password", "autologin", "redirect", "query", "login")
    ]
    with pytest.raises(Unreadable, match="login page"):
        read_saved_page(page.body)
