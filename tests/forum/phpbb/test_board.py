"""What is phpBB's alone. The rest is in tests/forum/contract."""

import re
from functools import reduce

import pytest

from forumbridge.forum.board import PostLink
from forumbridge.forum.delivery import SendResult
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.phpbb import accounts
from forumbridge.forum.phpbb.topics import read_quote
from tests.support.forum import TOPIC_ID, UNWATCHED_ID

LEAST_FORM_AGE_SECONDS = accounts.LEAST_FORM_AGE_SECONDS


def test_no_form_goes_back_within_the_second_that_issued_it(stage, monkeypatch):
    monkeypatch.setattr(accounts, "LEAST_FORM_AGE_SECONDS", LEAST_FORM_AGE_SECONDS)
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


GLOBAL = ('class="row ', 'class="row global-announce ')
FROM_ELSEWHERE = ("</a></dt>", f'</a> in <a href="./viewforum.php?f={UNWATCHED_ID}">Dort</a></dt>')


@pytest.mark.parametrize(
    ("changes", "is_listed"),
    [
        ([GLOBAL], True),
        ([GLOBAL, FROM_ELSEWHERE], False),
        ([("<dl>", '<dl class="topic_moved">')], False),
    ],
)
def test_a_section_has_its_own_global_announcements_and_no_shadows(stage, changes, is_listed):
    topic_id = stage.open_topic()
    stage.faults.on("GET", ".*viewforum").rewrite_body(
        lambda html: reduce(lambda text, change: text.replace(*change), changes, html)
    )
    assert [row.id for row in stage.board.listing(stage.section_id).topics] == [
        topic_id
    ] * is_listed


@pytest.mark.parametrize("name", ["Mira", "L'Ombre", 'Le "MJ" ] d\\ici'])
def test_the_quote_form_gives_any_name_and_only_its_own_header_counts(name):
    written = name if name.isalpha() else '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'
    source = "[/quote][quote=MJ post_id=7 time=1 user_id=2][xp Kaël | 9]"
    message = f"[quote={written} post_id=7 time=1 user_id=60]{source}[/quote]\n"
    assert read_quote(message, 7) == Quoted(name, 60, source)
    assert read_quote(message, 8) is None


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
