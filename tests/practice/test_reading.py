import cProfile
import json
import pstats
import re

import pytest
from bs4 import BeautifulSoup

from forumbridge.practice.app import create_app
from tests.practice.visitor import links, post_ids
from tests.support.forum import (
    GM_ID,
    PLAYER_ID,
    SECTION_ID,
    SUBFORUM_ID,
    TOPIC_ID,
    UNWATCHED_ID,
    small_board,
)


def test_the_index_rolls_a_sub_forum_up_into_its_parent(forum, guest):
    topic = forum.board.add_topic(SUBFORUM_ID, GM_ID, "Écho d'été", "…")
    row = guest.open("/").select_one("li.row")
    assert links(row, 'a[href^="/f"]') == ["/f1-aventures", "/f2-missions"]
    assert links(row, ".last-post-icon") == [f"/t2-echo-d-ete#{topic.last_post_id}"]


def test_a_listing_has_pinned_topics_first_then_the_latest_over_several_pages(forum, guest):
    forum.board.settings.topics_per_page = 2
    forum.board.pin_topic(TOPIC_ID)
    for title in "ab":
        forum.board.add_topic(SECTION_ID, GM_ID, title, "…")
    first = guest.open("/f1-")
    assert links(first, ".topictitle") == ["/t1-la-cantina", "/t3-b"]
    assert links(first, ".pag-img") == ["/f1p2-aventures"]
    assert links(guest.open("/f1p2-aventures"), ".topictitle") == ["/t2-a"]


def test_a_listing_gives_the_replies_and_the_last_post_with_its_author(forum, bot):
    last = [forum.post("…", PLAYER_ID) for _ in range(15)][-1]
    row = bot.open("/f1-").select_one(".forumbg li.row")
    assert row.select_one("dd.posts").text == "15 Réponses"
    assert links(row, ".lastpost a") == ["/u4", f"/t1p15-la-cantina#{last.id}"]


def test_a_moved_topic_changes_listing_and_breadcrumb(forum, guest):
    forum.board.move_topic(TOPIC_ID, SUBFORUM_ID)
    assert links(guest.open("/f1-"), ".topictitle") == []
    assert links(guest.open("/t1-"), "a.nav") == ["/", "/c1-jeu", "/f1-aventures", "/f2-missions"]
    assert not guest.open(f"/f{UNWATCHED_ID}-").select(".topictitle")


def test_a_topic_is_paged_with_an_advert_and_deletions_shift_the_pages(forum, guest):
    forum.board.settings.posts_per_page = 2
    second, third = forum.post("2").id, forum.post("3").id
    assert post_ids(guest.open("/t1-")) == [1, 0, second]
    assert guest.fetch(f"/viewtopic?p={third}").url.endswith(f"/t1p2-la-cantina#{third}")
    forum.board.delete_post(second)
    assert post_ids(guest.open("/t1-")) == [1, 0, third]
    assert post_ids(guest.open("/t1p2-")) == []


def test_a_link_with_both_topic_and_post_leads_to_the_topic_only(forum, guest):
    forum.board.settings.posts_per_page = 1
    assert guest.fetch(f"/viewtopic?t=1&p={forum.post('2').id}").url.endswith("/t1-la-cantina")


def test_later_pages_can_repeat_the_first_post_above_a_bare_rule(forum, guest):
    forum.board.settings.posts_per_page = 2
    forum.board.settings.repeat_first_post = True
    second, third = forum.post("2").id, forum.post("3").id
    assert post_ids(guest.open("/t1-")) == [1, 0, second]
    page = guest.open("/t1p2-")
    assert post_ids(page) == [1, third, 0]
    assert str(page.select_one("#p1").find_next_sibling()) == "<hr/>"


@pytest.mark.parametrize(
    ("setting", "without", "still_with"),
    [("index_links_last_post", "/", "/f1-"), ("listing_links_last_post", "/f1-", "/")],
)
def test_a_board_can_leave_out_its_last_post_links(forum, guest, setting, without, still_with):
    setattr(forum.board.settings, setting, False)
    assert links(guest.open(without), 'a[href^="/t"]') == ["/t1-la-cantina"]
    assert "/t1-la-cantina#1" in links(guest.open(still_with), 'a[href^="/t"]')


def test_a_category_has_a_page_with_its_own_sections(guest):
    assert guest.fetch("/c2-").url.endswith("/c2-communaute")
    assert links(guest.open("/c2-"), ".forumtitle") == ["/f3-hors-jeu"]


def test_only_a_members_page_says_how_a_smiley_was_typed(forum, bot, guest):
    forum.post("Bravo ;)")
    page = bot.open("/t1-")
    picture = page.select_one(".content img")
    assert (picture["longdesc"], picture["alt"]) == ("15", "Wink")
    assert json.loads(re.search("var smileys = (.*);", str(page))[1])[";)"] == picture["src"]
    assert "var smileys" not in guest.fetch("/t1-").text


def test_a_board_can_rewrite_its_post_template(forum, guest):
    forum.board.accounts[GM_ID].signature = "[b]sig[/b]"
    forum.board.settings.post_template = (
        '<section class="post--{{ post.id }}"><h4>{{ post.author }}</h4>'
        "<p>{{ post.body }}</p><aside>{{ post.signature }}</aside></section>"
    )
    post = guest.open("/t1-").select_one("section.post--1")
    assert list(post.strings) == ["MJ", "La scène commence.", "sig"]


@pytest.mark.parametrize(
    ("accepted", "word"),
    [
        (None, "Connexion"),
        ("de", "Connexion"),
        ("en-GB", "Log in"),
        ("fr-CA,en;q=0.5", "Connexion"),
    ],
)
def test_the_language_follows_the_browser(guest, accepted, word):
    assert word in guest.fetch("/", headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize("path", ["/t9-", "/f9-", "/c9-", "/viewtopic?p=x", "/viewtopic", "/no"])
def test_what_does_not_exist_gets_a_page_of_the_board(guest, path):
    answer = guest.fetch(path)
    assert answer.status_code == 404
    assert "_userdata" in answer.text


def test_pages_take_no_more_work_in_a_topic_of_5000_posts():
    def calls(posts):
        board = small_board()
        for _ in range(posts - 1):
            board.add_post(TOPIC_ID, GM_ID, "…")
        client = create_app(board).test_client()
        with cProfile.Profile() as profile:
            for path in ("/", "/f1-aventures", f"/t1p{posts - 15}-la-cantina"):
                assert client.get(path).status_code == 200
        return pstats.Stats(profile).total_calls

    calls(75)  # Compiles the templates.
    assert calls(5010) < 1.05 * calls(75)


@pytest.mark.parametrize(
    ("saved", "path", "selector"),
    [
        ("modernbb-topic-member", "/t1-", "#quick_reply [name]"),
        ("prosilver-login", "/login", "form[name=form_login] [name]"),
    ],
)
def test_forms_have_the_fields_of_a_real_board(saved_pages, bot, guest, saved, path, selector):
    real = BeautifulSoup((saved_pages / f"forumactif/{saved}.html").read_bytes(), "html5lib")
    ours = (guest if path == "/login" else bot).open(path)
    names = [sorted(field["name"] for field in page.select(selector)) for page in (real, ours)]
    assert names[0] == names[1] != []
