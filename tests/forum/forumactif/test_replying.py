import html
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forumbridge.forum.board import Theme
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.forumactif.writing import with_entities, with_look_alikes
from tests.forum.forumactif import pages
from tests.support.forum import BOT_ID, PLAYER_ID, SECTION_ID, TOPIC_ID

HOSTILE = '[b]a[/b] [roll="d20"][/roll] <i>x</i> &amp; @MJ @"MJ" #tag :) :D ;) 8) [:P {USERNAME}'


def form_of(board):
    return board.reply_form(TOPIC_ID, board.topic_page(TOPIC_ID))


@pytest.mark.parametrize(("quick_reply", "requests"), [(True, 4), (False, 5)])
def test_a_reply_costs_no_redirect(forum, bot, quick_reply, requests):
    forum.board.settings.quick_reply = quick_reply
    bot.index()
    page = bot.topic_page(TOPIC_ID, bot.listing(SECTION_ID).topics[0].last_address)
    delivery = bot.send(bot.reply_form(TOPIC_ID, page), "Bonjour")
    assert delivery == Delivery(SendResult.STORED, post_id=forum.bot_posts()[0].id)
    assert len(forum.requests) == requests


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_accents_emoji_and_the_reference_read_back(forum, connect, charset):
    forum.board.settings.charset = charset
    board, text = connect(), "Kaël − œ 🎲\nréf. 1287-rk3f9"
    board.send(form_of(board), board.escape(text))
    assert board.topic_page(TOPIC_ID).posts[-1].text == text


@pytest.mark.parametrize("entities", [True, False])
def test_escaped_text_makes_no_markup(forum, connect, entities):
    forum.board.settings.raw_html = True
    board = connect(theme=Theme(entities_escape=entities))
    board.send(form_of(board), board.escape(HOSTILE))
    shown = []
    forum.faults.on().rewrite_body(lambda page: shown.append(page) or page)
    text = board.topic_page(TOPIC_ID).posts[-1].text
    assert (text if entities else unicodedata.normalize("NFKC", text)) == HOSTILE
    assert "<" not in shown[0].rpartition('<div class="content"><div>')[2].partition("</div>")[0]


@given(st.text("[]<>&@#:;()8Dp-= aé"))
def test_escaping_loses_nothing_and_leaves_no_sign(text):
    assert html.unescape(with_entities(text)) == text
    assert not re.search(r"[\[\]<>@]|[:;]-?[Dp()]|8-?\)", with_entities(text))
    assert not re.search(r"[\[\]<>@#&]|[:;8]\)", with_look_alikes(text))


@pytest.mark.parametrize(
    ("mishap", "fate", "stored"),
    [
        (lambda forum: forum.post("Avant vous"), SendResult.NOT_NOW, 0),
        (lambda forum: forum.board.expire_logins(), SendResult.NOT_NOW, 0),
        (lambda forum: forum.faults.on().status(429), SendResult.NOT_NOW, 0),
        (lambda forum: forum.board.lock_topic(TOPIC_ID), SendResult.REFUSED, 0),
        (lambda forum: setattr(forum.board.settings, "max_post_length", 2), SendResult.REFUSED, 0),
        (lambda forum: forum.board.moderate_account(BOT_ID), SendResult.MODERATED, 0),
        (lambda forum: forum.faults.on().status(502), SendResult.UNKNOWN, 0),
        (lambda forum: forum.faults.on().hang_up_before(), SendResult.UNKNOWN, 0),
        (lambda forum: forum.faults.on().hang_up_after(), SendResult.UNKNOWN, 1),
        (lambda forum: forum.faults.on().cut_off(0.5, None), SendResult.UNKNOWN, 1),
    ],
)
def test_a_mishap_is_a_fate_after_one_post(forum, bot, mishap, fate, stored):
    form = form_of(bot)
    mishap(forum)
    forum.requests.clear()
    delivery = bot.send(form, "Bonjour")
    assert (delivery.result, len(forum.bot_posts())) == (fate, stored)
    assert delivery.reason
    assert forum.requests == [("POST", "/post")]


def test_flood_control_is_named(forum, bot):
    forum.board.settings.flood_seconds = 600
    bot.send(form_of(bot), "Un")
    delivery = bot.send(form_of(bot), "Deux")
    assert delivery.result is SendResult.NOT_NOW
    assert "flood" in delivery.reason.en


@pytest.mark.parametrize(
    ("content", "fate"),
    [
        ('<p>Viesti lähetetty <a href="/viewtopic?t=1&amp;nimi#8">ok</a></p>', SendResult.STORED),
        ('<a href="/viewtopic?t=2#8">ok</a>', SendResult.UNKNOWN),
        ('<a href="/viewtopic?t=1#1">ok</a>', SendResult.UNKNOWN),
        ('<p>Virhe</p><a href="/t1-la-cantina#8">Ce sujet est verrouillé</a>', SendResult.UNKNOWN),
        ("<p>Message enregistré avec succès</p>", SendResult.UNKNOWN),
    ],
)
def test_only_a_link_to_the_new_post_proves_it_stored(forum, bot, content, fate):
    form = form_of(bot)
    forum.faults.on().replace_body(pages.page(content))
    assert bot.send(form, "Bonjour").result is fate


def test_a_locked_topic_gives_a_reason_in_place_of_a_form(forum, bot):
    forum.board.lock_topic(TOPIC_ID)
    assert "locked" in form_of(bot).reason.en


@pytest.mark.parametrize("quick_reply", [True, False])
@pytest.mark.parametrize(("topic", "mode"), [(2, "reply"), (1, "delete"), (1, "reply")])
def test_a_post_cannot_bring_its_own_reply_form(forum, bot, quick_reply, topic, mode):
    forum.board.settings.quick_reply = quick_reply
    forum.post_html(
        '</div></div></div></div><form id="quick_reply" action="/post">'
        f'<input name="t" value="{topic}">'
        f'<input name="mode" value="{mode}"><input name="tid" value="x"><textarea name="message">',
        PLAYER_ID,
    )
    assert bot.send(form_of(bot), "Bonjour").result is SendResult.STORED
    assert len(forum.bot_posts()) == 1
