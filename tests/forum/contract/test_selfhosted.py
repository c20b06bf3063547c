"""What phpBB and MyBB both promise, beyond what a test may do to a real board."""

import re

import pytest

from forumbridge.forum import bounds
from forumbridge.forum.board import Theme
from forumbridge.forum.delivery import SendResult
from forumbridge.forum.engines import read_saved_page
from forumbridge.forum.errors import ShutOut, Unreadable
from forumbridge.forum.paging import pages_backwards
from tests.forum.contract.imitation import CATEGORY_ID, MOST_WRONG_LOGINS
from tests.forum.contract.loopback import IMITATIONS
from tests.support.forum import SECTION_ID, SUBFORUM_ID, TOPIC_ID, UNWATCHED_ID

pytestmark = pytest.mark.parametrize("stage", IMITATIONS, indirect=True)

TOPIC_PAGE = r".*(viewtopic|showthread)(?!.*lastpost)"


def rewrite_topics(stage, *changes):
    def rewrite(html):
        for old, new in changes:
            html = html.replace(old, new)
        return html

    stage.faults.on("GET", TOPIC_PAGE, times=None).rewrite_body(rewrite)


def test_an_idle_index_costs_one_request_and_no_login_after_a_restart(stage):
    index = stage.board.index()
    stage.requests.clear()
    assert stage.restart().index() == index
    assert len(stage.requests) == 1


def test_the_index_gives_categories_sections_and_sub_forums(stage):
    assert [(each.id, each.name, each.parent_id) for each in stage.board.index().sections] == [
        (CATEGORY_ID, "Spiel", None),
        (SECTION_ID, "Aventures", CATEGORY_ID),
        (SUBFORUM_ID, "Missions", SECTION_ID),
        (UNWATCHED_ID, "Hors-jeu", CATEGORY_ID),
    ]


def test_listings_are_paged_with_pinned_topics_first(stage):
    assert stage.board.listing(stage.section_id).topics == ()
    stage.data.settings.topics_per_page = 2
    pinned, old, new = (stage.open_topic() for _ in range(3))
    stage.data.pin_topic(pinned)
    first = stage.board.listing(stage.section_id)
    second = stage.board.listing(stage.section_id, first.next_address)
    rows = [(row.id, row.pinned) for row in first.topics + second.topics]
    assert rows == [(pinned, True), (new, False), (old, False)]
    assert (second.next_address, first.ancestor_ids) == (None, (CATEGORY_ID, SECTION_ID))


def test_a_page_past_the_end_gives_the_last_page(stage):
    stage.data.settings.posts_per_page = 1
    second, third = (stage.fill(TOPIC_ID, text) for text in ("Deux.", "Trois."))
    address = stage.last_page(TOPIC_ID).address
    stage.data.delete_post(third)
    assert [post.id for post in stage.board.topic_page(TOPIC_ID, address).posts] == [second]


def test_with_quick_reply_off_the_full_form_is_used(stage):
    stage.data.settings.quick_reply = False
    assert stage.reply(TOPIC_ID, "Bonjour.").result is SendResult.STORED


def test_a_captcha_after_wrong_logins_is_told_apart_and_not_tried_again(stage):
    stage.imitation.wrong_logins[stage.bot.name] = MOST_WRONG_LOGINS
    with pytest.raises(ShutOut, match="captcha"):
        stage.board.index()
    assert [request.method for request in stage.requests].count("POST") == 1


def test_a_post_s_log_out_link_does_not_make_a_guest_s_page_a_member_s(stage):
    stage.server.post_html('<a href="ucp.php?mode=logout"></a><a href="member.php?action=logout">')
    stage.board.me()
    stage.data.expire_logins()
    assert stage.try_reply(TOPIC_ID, "Bonjour.").result is SendResult.STORED


@pytest.mark.parametrize(
    "mishap",
    [
        lambda aim: aim.hang_up_after(),
        lambda aim: aim.status(502),
        lambda aim: aim.replace_body("<html><body>Merci.</body></html>"),
    ],
)
def test_an_answer_that_is_not_understood_leaves_the_fate_unknown(stage, mishap):
    form = stage.form(TOPIC_ID)
    mishap(stage.faults.on("POST"))
    assert stage.board.send(form, "Bonjour.").result is SendResult.UNKNOWN


def test_a_topic_with_no_sign_of_a_post_names_its_address_and_what_is_missing(stage):
    rewrite_topics(stage, ('id="p', 'id="x'))
    with pytest.raises(Unreadable, match=r"\.php\?t.*No post"):
        stage.board.topic_page(TOPIC_ID)


@pytest.mark.parametrize("quick_reply", [True, False])
def test_a_topic_is_read_whole_whatever_its_page_links_are_called(stage, quick_reply):
    stage.data.settings.posts_per_page, stage.data.settings.quick_reply = 2, quick_reply
    for number in range(4):
        stage.fill(TOPIC_ID, f"Message {number}.")
    rewrite_topics(stage, ("pagination", "x"), ('class="button"', ""))
    pages = pages_backwards(stage.board, TOPIC_ID, None)
    read = {post.id for page in pages for post in page.posts}
    assert read == set(stage.data.topics[TOPIC_ID].post_ids)


def test_a_listing_whose_links_are_not_understood_is_not_taken_for_empty(stage):
    stage.open_topic()
    stage.faults.on("GET", ".*(viewforum|forumdisplay)").rewrite_body(
        lambda html: re.sub(r"(viewtopic|showthread)\.php", "thema", html)
    )
    with pytest.raises(Unreadable, match=r"\.php\?f.*No list of topics"):
        stage.board.listing(stage.section_id)


def test_a_theme_s_selectors_are_used(stage):
    stage.server.post_html('Bonjour <p class="devise">[jet Kaël | Survie]</p>')
    rewrite_topics(stage, ('"author', '"qui '), ('"content"', '"mots"'), ("post_body", "mots"))
    theme = Theme(author=".qui a", body=".mots", signature=".devise")
    post = stage.restart(theme=theme).topic_page(TOPIC_ID).posts[-1]
    assert (post.author, post.author_id, post.text) == (stage.gm.name, stage.gm.id, "Bonjour")


def test_one_post_past_the_bounds_spoils_no_other(stage):
    stage.server.post_html("<i>" * (bounds.MAX_DEPTH + 1), stage.player.id)
    stage.post(stage.gm, TOPIC_ID, "[jet Kaël | Pilotage]")
    _, deep, tagged = stage.last_page(TOPIC_ID).posts
    assert "nested" in deep.fault.en
    assert tagged.text == "[jet Kaël | Pilotage]"


def test_a_saved_topic_page_is_read_with_no_configuration(stage):
    saved = []
    stage.board.me()
    stage.faults.on("GET", TOPIC_PAGE).rewrite_body(lambda html: saved.append(html) or html)
    posts = stage.board.topic_page(TOPIC_ID).posts
    assert read_saved_page(saved[0].encode()) == (stage.engine, posts)
