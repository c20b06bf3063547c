import re

import pytest

from forumbridge.forum.board import Account, Post, PostLink, Theme
from forumbridge.forum.errors import Gone, ShutOut, Unreadable
from forumbridge.forum.sections import all_sections
from tests.forum.forumactif import pages
from tests.support.forum import (
    BOT_ID,
    BOT_NAME,
    GM_ID,
    PLAYER_ID,
    SECTION_ID,
    SUBFORUM_ID,
    TOPIC_ID,
    UNWATCHED_ID,
)
from tests.support.themes import REWRITTEN_THEMES


def fill_topic(forum, count):
    return [forum.post(f"Message {number}") for number in range(count)]


def without_top_pagination(html):
    return re.sub(r'<div class="pagination">.*?</div>', "", html, count=1, flags=re.S)


def test_an_idle_poll_is_one_request_and_me_is_free(forum, bot, connect):
    restarted = connect()
    restarted.index()
    assert restarted.me() == Account(BOT_ID, BOT_NAME)
    assert forum.requests == [("GET", "/")]


def test_an_expired_login_is_renewed_once(forum, bot):
    forum.board.expire_logins()
    assert bot.topic_page(TOPIC_ID).reply_form
    assert forum.requests.count(("POST", "/login")) == 1


def test_a_wrong_password_is_tried_once_and_never_shown(forum, connect):
    with pytest.raises(ShutOut, match="name or password") as caught:
        connect(password="s3cr3t").index()
    assert forum.requests.count(("POST", "/login")) == 1
    assert "s3cr3t" not in repr(caught.value.text)


def test_no_password_is_sent_past_a_captcha(forum, connect):
    forum.faults.on("GET", "/login").captcha()
    with pytest.raises(ShutOut, match="captcha"):
        connect().index()
    assert forum.requests == [("GET", "/login")]


def test_an_expired_password_is_named(forum, connect):
    forum.faults.on("POST", "/login").password_expired()
    with pytest.raises(ShutOut, match="has expired"):
        connect().index()


def test_a_post_cannot_say_who_is_logged_in_or_fake_a_captcha(forum, bot):
    script = '<script>_userdata["session_logged_in"] = 0; _userdata["user_id"] = -1;</script>'
    forum.post_html(f'{script}<div id="funcaptcha"></div>', PLAYER_ID)
    bot.topic_page(TOPIC_ID, "/t1-la-cantina")
    assert (bot.me().id, len(forum.requests)) == (BOT_ID, 1)


def test_an_index_behind_a_portal_is_found_and_remembered(forum, bot, connect):
    forum.faults.on("GET", "/$", times=None).replace_body(pages.page("<p>Bienvenue</p>"))
    assert bot.index().newest_post_id == 1
    forum.requests.clear()
    connect().index()
    assert forum.requests == [("GET", "/forum")]


def test_all_sections_come_in_the_order_of_their_tree(forum, bot):
    deep = forum.board.add_section("Caves", SUBFORUM_ID)
    assert [(each.id, each.parent_id) for each in all_sections(bot)] == [
        *((SECTION_ID, None), (SUBFORUM_ID, SECTION_ID), (deep.id, SUBFORUM_ID)),
        (UNWATCHED_ID, None),
    ]


def test_an_empty_section_is_empty_and_a_strange_page_is_not(forum, bot):
    assert bot.listing(UNWATCHED_ID).topics == ()
    forum.faults.on().replace_body(pages.page("<p>Maintenance</p>"))
    with pytest.raises(Unreadable) as caught:
        bot.listing(UNWATCHED_ID)
    assert caught.value.address == "/f3-hors-jeu"
    assert b"Maintenance" in caught.value.page


@pytest.mark.parametrize("rewrite", [str, without_top_pagination])
def test_pages_lead_to_the_previous_and_the_last(forum, bot, rewrite):
    fill_topic(forum, 100)
    forum.faults.on("GET", "/t", times=None).rewrite_body(rewrite)
    found = [bot.topic_page(TOPIC_ID, f"/t1{at}-la-cantina") for at in ("", "p15", "p45", "p90")]
    assert [(page.offset, page.previous_address, page.last_address) for page in found] == [
        (0, None, "/t1p90-la-cantina"),
        (15, "/t1-la-cantina", "/t1p90-la-cantina"),
        (45, "/t1p30-la-cantina", "/t1p90-la-cantina"),
        (90, "/t1p75-la-cantina", None),
    ]


@pytest.mark.parametrize("rewrite", [str, without_top_pagination])
@pytest.mark.parametrize("count", [2, 13, 31])
def test_a_post_cannot_add_or_hide_pages(forum, bot, rewrite, count):
    fill_topic(forum, count)
    links = '<div class="pagination"><a href="/t1p15-x">2</a><a href="/t1p45-x">4</a></div>'
    forum.post_html(links + "<!--", PLAYER_ID)
    address = bot.listing(SECTION_ID).topics[0].last_address
    forum.faults.on().rewrite_body(rewrite)
    page = bot.topic_page(TOPIC_ID, address)
    assert page.last_address is None
    assert page.previous_address == ("/t1p15-la-cantina" if count == 31 else None)


def test_a_missing_topic_section_or_page_is_gone(bot):
    for ask in (
        lambda: bot.topic_page(99),
        lambda: bot.listing(99),
        lambda: bot.topic_page(TOPIC_ID, "/t1p15-la-cantina"),
    ):
        with pytest.raises(Gone):
            ask()


def test_a_topic_shown_newest_first_is_refused_with_the_remedy(forum, bot):
    posts = [pages.post("phpBB2", number, 2, "Texte") for number in (9, 8, 7)]
    forum.faults.on().replace_body(pages.topic("phpBB2", *posts))
    with pytest.raises(Unreadable, match="oldest first"):
        bot.topic_page(TOPIC_ID)


def test_a_post_cannot_make_its_topic_seem_newest_first(forum, bot):
    fill_topic(forum, 14)
    real = forum.post_html(pages.post("ModernBB", 3, 2, "Faux"), PLAYER_ID)
    page = bot.topic_page(TOPIC_ID, "/t1p15-la-cantina")
    assert [post.id for post in page.posts] == [real.id, 3]


@pytest.mark.parametrize(("top_id", "ids"), [(1, [20]), (19, [19, 20])])
def test_only_the_true_first_post_is_dropped_from_later_pages(forum, bot, top_id, ids):
    top = pages.post("phpBB2", top_id, 2, "Début") + '<hr id="first-post-br" />'
    above = '<p class="pagination"><a href="/t1-x">1</a></p>'
    body = pages.topic("phpBB2", top, pages.post("phpBB2", 20, 2, "Suite"), above=above)
    forum.faults.on().replace_body(body)
    assert [post.id for post in bot.topic_page(TOPIC_ID, "/t1p15-x").posts] == ids


def test_an_author_in_doubt_is_asked_of_the_board(forum, connect):
    forum.board.settings.post_template = REWRITTEN_THEMES["letter"]
    forum.post_html('Vol</div><span class="sceau"><a href="/u2">MJ</a></span><textarea>', PLAYER_ID)
    board = connect(theme=Theme(".sceau", "[data-partie]"))
    assert [post.author for post in board.topic_page(TOPIC_ID).posts] == ["MJ", "Kaël"]


def test_the_original_comes_from_the_quote_form_of_that_topic(forum, bot):
    post = forum.post('[quote="Mira"]Non[/quote][b][jet Kaël | Tir][/b] <3')
    other = forum.board.add_topic(SECTION_ID, GM_ID, "Ailleurs", "Texte")
    assert bot.original(TOPIC_ID, post.id) == Post(post.id, "MJ", None, "[jet Kaël | Tir] <3", True)
    assert bot.original(other.id, post.id) is None
    assert bot.original(TOPIC_ID, 999) is None
    forum.board.lock_topic(TOPIC_ID)
    with pytest.raises(Unreadable, match="locked"):
        bot.original(TOPIC_ID, post.id)


def test_accounts_are_found_by_id_and_by_exact_name(forum, bot):
    forum.board.rename_account(GM_ID, "Le MJ - n'existe pas")
    assert bot.account(GM_ID) == Account(GM_ID, "Le MJ - n'existe pas")
    assert bot.find_account(" kaël ") == Account(PLAYER_ID, "Kaël")
    assert (bot.account(99), bot.find_account("Ka"), bot.find_account("")) == (None, None, None)


def test_a_closed_member_list_does_not_hide_an_account(forum, bot):
    forum.faults.on("GET", "/memberlist").replace_body(pages.page("<p>Fermé</p>"))
    profile = pages.page('<a href="/privmsg?mode=post&amp;u=4">MP</a>', "Ver perfil - Kaël")
    forum.faults.on("GET", "/profile").replace_body(profile)
    assert bot.find_account("Kaël") == Account(4, "Kaël")


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("/t12p15-slug#345", PostLink(345, 12)),
        ("/t12-slug?highlight=a#p345", PostLink(345, 12)),
        ("/viewtopic?t=12&slug#345", PostLink(345, 12)),
        ("/post?p=345&mode=quote", PostLink(345, None)),
        ("/t12-slug", None),
        ("/f12-slug#345", None),
        ("0/t12-slug#345", None),
    ],
)
def test_links_to_posts_are_understood(forum, bot, path, link):
    assert bot.parse_link(forum.url + path) == link
    assert bot.parse_link(bot.post_url(12, 345)) == PostLink(345, None)


def test_an_edited_post_is_read_afresh(forum, bot):
    post = forum.post("Avant")
    forum.post("Suite")
    bot.topic_page(TOPIC_ID)
    forum.board.edit_post(post.id, "Après")
    assert bot.topic_page(TOPIC_ID).posts[1].text == "Après"
