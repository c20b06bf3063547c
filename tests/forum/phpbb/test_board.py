"""What is phpBB's alone. The rest is in tests/forum/contract."""

import pytest

from forumbridge.forum.board import PostLink
from forumbridge.forum.delivery import SendResult
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.phpbb import login
from tests.support.forum import TOPIC_ID

LEAST_FORM_AGE_SECONDS = login.LEAST_FORM_AGE_SECONDS


def test_no_form_goes_back_within_the_second_that_issued_it(stage, monkeypatch):
    monkeypatch.setattr(login, "LEAST_FORM_AGE_SECONDS", LEAST_FORM_AGE_SECONDS)
    stage.imitation.refuses_young_forms = True
    assert stage.try_reply(TOPIC_ID, "Bonjour.").result is SendResult.STORED


def test_no_address_keeps_a_session_id(stage):
    topic_id = stage.open_topic()
    row = stage.row(topic_id)
    assert (
        "sid" not in row.last_address + stage.board.topic_page(topic_id, row.last_address).address
    )


def test_the_address_of_a_post_since_deleted_gives_the_last_page(stage):
    stage.data.settings.posts_per_page = 1
    topic_id = stage.open_topic()
    kept = stage.post(stage.gm, topic_id, "[jet Kaël | Pilotage]")
    deleted = stage.post(stage.player, topic_id, "Oups.")
    address = stage.row(topic_id).last_address
    stage.data.delete_post(deleted)
    assert [post.id for post in stage.board.topic_page(topic_id, address).posts] == [kept]


def test_an_older_post_approved_late_changes_the_stamp(stage):
    stage.data.moderate_account(stage.player.id)
    queued = stage.post(stage.player, TOPIC_ID, "En attente.")
    stage.post(stage.gm, TOPIC_ID, "La suite.")
    before = stage.board.index()
    stage.data.approve_post(queued)
    assert stage.board.index().sections[1].stamp != before.sections[1].stamp


@pytest.mark.parametrize(
    ("old", "new"),
    [('class="row ', 'class="row global-announce '), ("<dl>", '<dl class="topic_moved">')],
)
def test_global_announcements_and_shadows_are_left_out(stage, old, new):
    stage.open_topic()
    stage.faults.on("GET", ".*viewforum").rewrite_body(lambda html: html.replace(old, new))
    assert stage.board.listing(stage.section_id).topics == ()


@pytest.mark.parametrize("lost", ["topictitle", "lastpost"])
def test_a_listing_whose_rows_are_not_understood_is_not_taken_for_empty(stage, lost):
    stage.open_topic()
    stage.faults.on("GET", ".*viewforum").rewrite_body(lambda html: html.replace(lost, "x"))
    with pytest.raises(Unreadable, match=r"viewforum\.php"):
        stage.board.listing(stage.section_id)


@pytest.mark.parametrize(
    ("link", "found"),
    [
        ("viewtopic.php?p=345#p345", PostLink(345, None)),
        ("viewtopic.php?f=3&t=12&start=20&sid=ab12#p345", PostLink(345, 12)),
        ("viewtopic.php?t=12", None),
    ],
)
def test_links_are_read_in_their_usual_forms(stage, link, found):
    assert stage.board.parse_link(f"{stage.url}/{link}") == found
