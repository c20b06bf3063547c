"""What every engine promises about replies. tests/live runs it on a real board."""

from dataclasses import replace

import pytest

from forumbridge.forum.delivery import SendResult

TOKEN_FIELDS = ("form_token", "my_post_key", "auth[]")


def texts_by_bot(stage, topic_id):
    return [post.text for post in stage.posts_by(stage.bot, topic_id)]


@pytest.fixture
def merging(stage):
    if not stage.board.traits.merges_posts:
        pytest.skip("this engine does not merge posts")
    return stage


def test_a_reply_is_stored_once_with_its_accents_and_emoji(stage):
    topic_id = stage.open_topic()
    words = stage.board.escape("Dé 7 · Kaël −2 « œuf » 🎲")
    delivery = stage.reply(topic_id, f"[b]{words}[/b]\n\n[color=#2e8b57]réf. 12-rk3f9[/color]")
    assert delivery.result is SendResult.STORED
    [post] = stage.posts_by(stage.bot, topic_id)
    assert post.id == delivery.post_id
    assert post.text.splitlines() == ["Dé 7 · Kaël −2 « œuf » 🎲", "réf. 12-rk3f9"]


def test_escaped_text_is_shown_as_it_was_given(stage):
    lines = [
        "[b]gras[/b] [quote]cité[/quote] [code]code[/code] [hr] [/color] [img]a.png[/img]",
        "<b>gras</b> <!-- &amp; &#91; \"' @MJ :) :D :smile: (c) (tm)",
        "/me salue [url=http://example.org]ici[/url] www.example.org [",
    ]
    topic_id = stage.open_topic()
    bbcode = "\n".join(f"[b]{stage.board.escape(line)}[/b]" for line in lines)
    assert stage.reply(topic_id, bbcode).result is SendResult.STORED
    [post] = stage.posts_by(stage.bot, topic_id)
    assert post.text.splitlines() == lines
    assert not post.has_quote


def test_flood_control_puts_a_reply_off_and_stores_nothing(stage):
    first, second = stage.open_topic(), stage.open_topic("Une autre scène")
    stage.with_flood_control()
    early = stage.form(second)
    assert stage.reply(first, "Première réponse.").result is SendResult.STORED
    assert stage.board.send(early, "Seconde réponse.").result is SendResult.NOT_NOW
    assert texts_by_bot(stage, second) == []
    assert stage.reply(second, "Seconde réponse.").result is SendResult.STORED
    assert texts_by_bot(stage, second) == ["Seconde réponse."]


def test_a_form_from_before_the_last_post_has_the_fate_that_it_is_said_to_have(stage):
    topic_id = stage.open_topic()
    form = stage.form(topic_id)
    stage.post(stage.player, topic_id, "Je passe devant.")
    delivery = stage.board.send(form, "Une réponse tardive.")
    if delivery.result is SendResult.NOT_NOW:
        assert texts_by_bot(stage, topic_id) == []
        delivery = stage.reply(topic_id, "Une réponse tardive.")
    assert delivery.result is SendResult.STORED
    assert texts_by_bot(stage, topic_id) == ["Une réponse tardive."]


def test_a_form_whose_token_has_lapsed_is_put_off(stage):
    topic_id = stage.open_topic()
    form = stage.form(topic_id)
    fields = tuple((name, "0" if name in TOKEN_FIELDS else value) for name, value in form.fields)
    assert stage.board.send(replace(form, fields=fields), "Trop tard.").result is SendResult.NOT_NOW
    assert texts_by_bot(stage, topic_id) == []


def test_a_locked_topic_refuses_a_reply_with_a_new_form_or_an_old_one(stage):
    topic_id = stage.open_topic()
    form = stage.form(topic_id)
    stage.lock(topic_id)
    assert stage.form(topic_id).result is SendResult.REFUSED
    assert stage.board.send(form, "La porte est close.").result is SendResult.REFUSED
    assert texts_by_bot(stage, topic_id) == []


def test_a_reply_sent_as_the_login_expires_is_put_off_then_stored(stage):
    topic_id = stage.open_topic()
    form = stage.form(topic_id)
    stage.expire_login()
    assert stage.board.send(form, "Me revoilà.").result is SendResult.NOT_NOW
    assert stage.reply(topic_id, "Me revoilà.").result is SendResult.STORED
    assert [post.text for post in stage.last_page(topic_id).posts[1:]] == ["Me revoilà."]


def test_a_reply_in_the_moderation_queue_is_told_apart_and_is_not_read_back(stage):
    topic_id = stage.moderated_topic()
    assert stage.reply(topic_id, "En attente.").result is SendResult.MODERATED
    assert texts_by_bot(stage, topic_id) == []


def test_merged_posts_keep_the_first_id_and_change_no_listing(merging):
    topic_id = merging.open_topic()
    post_id = merging.post(merging.gm, topic_id, "[jet Kaël | Pilotage]")
    row = merging.row(topic_id)
    assert merging.post(merging.gm, topic_id, "[jet Mira | Survie]") == post_id
    assert merging.row(topic_id) == row
    [post] = merging.posts_by(merging.gm, topic_id)
    assert post.text == "[jet Kaël | Pilotage]\n[jet Mira | Survie]"


def test_merged_replies_keep_each_reference_on_its_own_line(merging):
    topic_id = merging.open_topic()
    first, second = (merging.reply(topic_id, f"Dé {n}\nréf. {n}-rk3f9") for n in (1, 2))
    assert (second.result, second.post_id) == (SendResult.STORED, first.post_id)
    assert texts_by_bot(merging, topic_id) == ["Dé 1\nréf. 1-rk3f9\nDé 2\nréf. 2-rk3f9"]


def test_a_reply_too_long_to_be_merged_gets_a_post_of_its_own(merging):
    topic_id = merging.open_topic()
    words = merging.board.traits.max_post_bytes // 8
    replies = [" ".join([word] * words) for word in ("hier", "soir")]
    assert [merging.reply(topic_id, each).result for each in replies] == [SendResult.STORED] * 2
    assert texts_by_bot(merging, topic_id) == replies
