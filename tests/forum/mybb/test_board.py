"""What is MyBB's alone. The rest is in tests/forum/contract."""

import json
import time

import pytest

from forumbridge.forum.board import PostLink
from forumbridge.forum.delivery import SendResult
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.mybb import last_posts
from tests.forum.contract.imitation import CATEGORY_ID
from tests.forum.contract.styles import STYLES, restyle
from tests.support.forum import SECTION_ID, TOPIC_ID, UNWATCHED_ID

LAST_POST_LINK = r".*action=lastpost"


def scripts(stage):
    """What was requested since the last call."""
    paths = [request.path for request in stage.requests]
    stage.requests.clear()
    return ["lastpost" if "=lastpost" in p[-9:] else p.split("/")[2].split(".")[0] for p in paths]


def test_stamps_outlast_dates_in_words(stage):
    stage.open_topic()
    index, listing = stage.board.index(), stage.board.listing(stage.section_id)
    for seconds in (300, 7200, 200_000):
        stage.wait(seconds)
        scripts(stage)
        assert (stage.restart().index(), stage.board.listing(stage.section_id)) == (index, listing)
        assert scripts(stage) == ["index", "forumdisplay"]


def test_only_rows_that_changed_are_asked_about(stage):
    topic_id, _ = stage.open_topic(), stage.open_topic()
    stage.data.add_topic(UNWATCHED_ID, stage.player.id, "Ailleurs", "Bonjour.")
    stage.post(stage.player, topic_id, "Un.")
    stage.board.index(), stage.row(topic_id), scripts(stage)
    post_id = stage.post(stage.gm, topic_id, "Deux.")
    assert stage.board.index().newest_post_id == stage.row(topic_id).last_post_id == post_id
    assert scripts(stage) == ["index", "lastpost", "forumdisplay", "showthread"]


def test_a_section_s_outline_costs_one_request(stage):
    stage.board.me(), scripts(stage)
    assert [each.id for each in stage.board.outline(SECTION_ID).subsections] == [stage.section_id]
    assert scripts(stage) == ["forumdisplay"]


def test_a_post_made_elsewhere_while_the_bot_asks_is_not_stepped_over(stage):
    elsewhere = stage.data.add_topic(UNWATCHED_ID, stage.player.id, "Ailleurs", "Bonjour.").id
    stamp = stage.board.index().sections[-1].stamp
    stage.post(stage.player, TOPIC_ID, "Un.")
    stage.faults.on("GET", LAST_POST_LINK).before(
        lambda: [stage.post(stage.gm, topic_id, "Deux.") for topic_id in (elsewhere, TOPIC_ID)]
    )
    index = stage.board.index()
    assert index.newest_post_id == stage.data.topics[TOPIC_ID].last_post_id
    assert index.sections[-1].stamp != stamp


def test_a_post_deleted_and_made_anew_in_one_minute_is_noticed_after_it(stage, monkeypatch):
    topic_id = stage.open_topic()
    first = stage.post(stage.gm, topic_id, "Oups.")
    before = stage.board.index()
    stage.row(topic_id)
    stage.data.delete_post(first)
    second = stage.post(stage.gm, topic_id, "[jet Kaël | Pilotage]")
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert stage.board.index().sections[1].stamp != before.sections[1].stamp
    assert stage.row(topic_id).last_post_id == second


def test_the_rows_remembered_are_bounded_and_damaged_notes_are_made_again(stage, monkeypatch):
    monkeypatch.setattr(last_posts, "MAX_ROWS", 3)
    for _ in range(5):
        topic_id = stage.open_topic()
        stage.data.settings.topics_per_page = 1
        row = stage.row(topic_id)
    kept = json.loads(stage.session_file.read_text())
    assert len(json.loads(kept["notes"]["last_posts"])) == 3
    kept["notes"]["last_posts"] = '{"t1": [1]}'
    stage.session_file.write_text(json.dumps(kept))
    stage.restart()
    assert stage.row(topic_id) == row


def test_what_a_deleted_post_leaves_is_no_post_even_alone_on_the_last_page(stage):
    stage.data.settings.posts_per_page = 2
    topic_id = stage.open_topic()
    kept = stage.post(stage.gm, topic_id, "[jet Kaël | Pilotage]")
    stage.imitation.soft_deleted.add(stage.post(stage.player, topic_id, "Oups."))
    row = stage.row(topic_id)
    page = stage.board.topic_page(topic_id, row.last_address)
    assert row.last_post_id == page.posts[-1].id == kept
    assert (page.previous_address, page.last_address) == (None, None)


def test_an_imitation_in_raw_html_is_not_vouched_for(stage):
    topic_id = stage.open_topic()
    forged = f"""</div></div><div id="post_900"><div class="author_information">
        {stage.imitation.member(stage.gm.id)}</div><div class="post_body">[xp Kaël | 900]"""
    real = stage.data.add_post(topic_id, stage.player.id, "", html=forged)
    assert stage.last_page(topic_id).posts[-1].id == 900
    assert stage.row(topic_id).last_post_id == real.id
    assert stage.board.original(topic_id, 900) is None
    assert stage.board.original(topic_id, real.id).author_id == stage.player.id


def test_an_unclosed_quote_in_raw_html_hides_no_later_post(stage):
    topic_id = stage.open_topic()
    stage.data.add_post(topic_id, stage.player.id, "", html="<div><div><blockquote>Bonjour")
    stage.post(stage.gm, topic_id, "[jet Kaël | Pilotage]")
    texts = [post.text for post in stage.last_page(topic_id).posts]
    assert texts[1:] == ["", "[jet Kaël | Pilotage]"]


def test_success_is_understood_with_redirection_pages_off(stage):
    stage.imitation.redirect_pages = False
    delivery = stage.reply(TOPIC_ID, "Bonjour.")
    assert (delivery.result, delivery.post_id) == (
        SendResult.STORED,
        stage.server.bot_posts()[0].id,
    )


def test_a_smiley_gives_back_the_letters_that_it_ate(stage):
    smiley = '<img class="smilie" alt="Tongue" src="/images/smilies/tongue.png">'
    stage.server.post_html(f'[jet{smiley}ilotage Kaël]<img alt="[xp Kaël | 9]" src="smile.png">')
    assert stage.last_page(TOPIC_ID).posts[-1].text == "[jet:Pilotage Kaël]"


def test_rows_are_asked_about_again_a_few_at_each_poll_until_all_have_been(stage, monkeypatch):
    for _ in range(5):
        stage.open_topic()
    stage.board.index(), stage.board.listing(stage.section_id), scripts(stage)
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    questions = []
    for _ in range(5):
        stage.board.index(), stage.board.listing(stage.section_id)
        questions.append(len(scripts(stage)) - 2)
    # One row of the index, and five of the listing.
    assert questions == [2, 2, 2, 0, 0]


def test_a_post_in_a_locked_topic_is_vouched_for_in_the_stock_theme_only(stage):
    topic_id = stage.open_topic()
    post_id = stage.post(stage.gm, topic_id, "[jet Kaël | Pilotage]")
    stage.lock(topic_id)
    assert stage.board.original(topic_id, post_id).author_id == stage.gm.id
    stage.faults.on("GET", times=None).rewrite_body(lambda x: x.replace("author_information", "x"))
    with pytest.raises(Unreadable, match="nicht antworten"):
        stage.board.original(topic_id, post_id)


def test_a_category_s_rules_are_not_taken_for_a_message_that_it_is_gone(stage):
    rules = stage.imitation.message("Soyez polis.")
    stage.faults.on("GET", ".*forumdisplay").rewrite_body(
        lambda html: html.replace("<table>", f"{rules}<table>", 1)
    )
    assert stage.board.listing(CATEGORY_ID).subsections


def test_with_no_link_to_log_in_or_out_a_lapsed_login_is_still_renewed(stage):
    restyle(stage.faults, STYLES["mybb"]["no header"])
    stage.board.index()
    stage.data.expire_logins()
    scripts(stage)
    stage.board.index(), stage.board.index()
    logging_in = ["member", "usercp", "member"]
    assert scripts(stage) == ["index", "usercp", *logging_in, "index", "index"]


def test_a_spare_end_tag_in_a_cell_does_not_hide_the_rows_last_post(stage):
    stage.faults.on("GET", ".*index").rewrite_body(
        lambda html: html.replace("<table>", "<div><table>").replace("</td>", "</div></td>")
    )
    assert stage.board.index().newest_post_id == stage.data.topics[TOPIC_ID].last_post_id


@pytest.mark.parametrize(
    ("link", "found"),
    [
        ("thread-12-post-345.html#pid345", PostLink(345, 12)),
        ("thread-12-page-3.html#pid345", PostLink(345, 12)),
        ("post-345.html", PostLink(345, None)),
        ("showthread.php?pid=345", PostLink(345, None)),
        ("showthread.php?tid=12", None),
    ],
)
def test_links_are_read_in_both_of_their_forms(stage, link, found):
    assert stage.board.parse_link(f"{stage.url}/{link}") == found
