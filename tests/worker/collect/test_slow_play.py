"""Edits come days later, computers are off for weeks, and finished topics are moved away."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker import decisions
from storage import requests
from tests.support.forum import PLAYER_ID, TOPIC_ID
from tests.support.table import archive

ROLL = "[jet Kaël | Pilotage]"


@pytest.fixture
def owned(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}".encode())
    return table


def test_a_topic_that_is_archived_while_the_bot_is_off_is_still_answered(table):
    table.gm_posts(ROLL, topic_id := table.new_topic())
    table.poll()
    table.poll()
    table.gm_posts("[xp Kaël | 300]", topic_id)
    archive(table, topic_id)
    table.poll(minutes=1)
    assert "300" in table.bot_replies(topic_id)[-1]
    table.gm_posts("[xp Kaël | 40]", topic_id)
    table.poll(days=2)
    assert len(table.bot_replies(topic_id)) == 3


@pytest.mark.parametrize("later", [{"minutes": 62}, {"hours": 25}, {"days": 20}])
@pytest.mark.parametrize("first", ["[jet Kaël | Pilotge]", "[xp Mira | 1]"])
def test_a_late_edit_runs(table, later, first):
    post = table.gm_posts(first)
    table.poll()
    table.poll(**later)
    table.board.edit_post(post.id, f"[xp Mira | 1] {ROLL}")
    table.poll(days=1)
    assert len(table.rolls()) == 1


def test_old_posts_cost_a_bounded_number_of_requests(table):
    table.board.settings.posts_per_page = 2
    for number in range(30):
        table.gm_posts(f"[jet Kaël | Pilotge {number}]")
        table.poll(minutes=5)
    table.poll(hours=3)
    table.forum.requests.clear()
    table.poll(hours=1)
    assert 5 < sum(path.startswith("/t") for _, path in table.forum.requests) <= 11


def test_hidden_text_runs_as_a_spoiler_does_or_the_gm_is_told(table):
    table.gm_posts(f"[hide]{ROLL}[/hide]")
    notice = "<em>Vous devez répondre pour voir le contenu.</em>"
    unseen = table.forum.post_html(f'Récit<dl class="codebox hidecode"><dd>{notice}</dd></dl>')
    table.poll()
    assert len(table.rolls()) == 1
    assert [(x.kind, x.post_id) for x in table.alerts()] == [(AlertKind.TEXT_HIDDEN, unseen.id)]


def test_a_backlog_is_not_one_hour(owned):
    owned.gm_posts("[xp Kaël | 1000]")
    owned.poll()
    for source in [*["[fiche]"] * 5, "[progression Kaël | Tir | +2]"]:
        owned.player_posts(source)
    owned.gm_posts("[jet Kaël | Tir]")
    owned.poll(days=21)
    assert (owned.rolls()[0]["rank"], owned.alerts()) == (13, [])


def test_a_tag_that_a_player_adds_later_is_a_request(owned):
    post = owned.player_posts("Je vise.")
    owned.poll()
    owned.board.edit_post(post.id, "Je vise. [jet Kaël | Tir]")
    owned.gm_posts("La suite.")
    owned.poll()
    assert ([x.tag for x in requests.awaited(owned.db, 9)], owned.alerts()) == (
        ["[jet Kaël | Tir]"],
        [],
    )


def test_an_id_that_the_board_will_not_look_up_is_not_another_author(owned):
    owned.board.settings.raw_html = True
    owned.faults.on("GET", "/memberlist|/profile", times=None).status(404)
    owned.faults.on("GET", r"/f\d", times=None).rewrite_body(lambda x: x.replace("posts", "x"))
    owned.player_posts("Bonjour.")
    owned.player_posts("[fiche]")
    owned.gm_posts("La suite.")
    owned.faults.on("GET", r"/t\d").before(lambda: owned.gm_posts("Encore."))
    owned.poll()
    assert (len(owned.bot_replies()), owned.alerts()) == (1, [])


def test_a_page_that_is_too_large_does_not_deafen_its_topic(table, monkeypatch):
    monkeypatch.setattr("forumbridge.forum.bounds.MAX_PAGE_BYTES", 60_000)
    table.board.settings.posts_per_page = 3
    heavy = table.player_posts(":) " * 2_000)
    skipped = table.gm_posts(ROLL)
    assert "Delete from that page" in table.poll()[0].en
    table.gm_posts("[jet Mira | Tir]")
    table.poll(minutes=15)
    assert [roll["character"] for roll in table.rolls()] == ["Mira"]
    (alert,) = table.alerts()
    table.board.delete_post(heavy.id)
    decisions.dismiss(table.campaign, alert.kind, TOPIC_ID)
    table.poll()
    assert [(x.kind, x.post_id) for x in table.alerts()] == [(AlertKind.POST_WAITING, skipped.id)]
