"""Editing and private messages, which all three engines offer."""

import time

from forumbridge.forum.abilities import EditForm, EditsPosts, KeepsMemberFields, SendsMessages
from forumbridge.forum.board import Form
from forumbridge.forum.delivery import SendResult

AWKWARD = "[b]pas gras[/b] <i> & « é » :) █░"


def edit(stage, post_id, rewrite):
    def attempt():
        form = stage.board.edit_form(post_id)
        return stage.board.send_edit(form, rewrite(form.source))

    return stage.until_settled(attempt)


def words(post):
    return post.text.replace("\u200b", "")


def test_each_engine_says_what_it_offers(stage):
    assert isinstance(stage.board, EditsPosts) and isinstance(stage.board, SendsMessages)
    assert isinstance(stage.board, KeepsMemberFields) == (stage.engine == "forumactif")


def test_an_edit_changes_the_post_in_place_and_can_be_repeated(stage):
    topic = stage.open_topic()
    post_id = stage.reply(topic, "Première version.").post_id
    stage.post(stage.player, topic, "Je réponds après le bot.")
    stage.with_flood_control()
    for _ in range(2):
        assert (
            edit(stage, post_id, lambda _: stage.board.escape(AWKWARD)).result is SendResult.STORED
        )
    assert [(post.id, words(post)) for post in stage.posts_by(stage.bot, topic)] == [
        (post_id, AWKWARD)
    ]


def test_what_an_edit_sends_back_of_the_source_is_shown_as_before(stage):
    topic = stage.open_topic()
    post_id = stage.reply(topic, f"{stage.board.escape(AWKWARD)}\nAvant").post_id
    edit(stage, post_id, lambda source: source.replace("Avant", "Après"))
    assert words(stage.posts_by(stage.bot, topic)[0]) == f"{AWKWARD}\nAprès"


def test_a_post_that_the_bot_may_not_edit_gives_a_refusal_and_no_form(stage):
    topic = stage.open_topic()
    own = stage.reply(topic, "Un message du bot.").post_id
    players = stage.post(stage.player, topic, "Un message du joueur.")
    assert isinstance(stage.board.edit_form(own), EditForm)
    stage.lock(topic)
    for post_id in (own, players, 987_654):
        refusal = stage.board.edit_form(post_id)
        assert refusal.result is SendResult.REFUSED and "edit" in refusal.reason.en


def test_an_edit_form_is_read_after_the_login_has_expired(stage):
    post_id = stage.reply(stage.open_topic(), "Un message du bot.").post_id
    stage.expire_login()
    assert stage.board.edit_form(post_id).source == "Un message du bot."


def test_private_messages_wait_for_flood_control_and_each_arrives_once(stage):
    stage.with_flood_control()
    subjects = [f"Mot {number} {time.time_ns()}" for number in (1, 2)]
    for subject in subjects:

        def attempt(subject=subject):
            form = stage.board.message_form(stage.player.id)
            assert isinstance(form, Form)
            return stage.board.send_message(form, subject, stage.board.escape(AWKWARD))

        assert stage.until_settled(attempt).result is SendResult.STORED
    assert [stage.inbox_of(stage.player).count(subject) for subject in subjects] == [1, 1]


def test_a_member_who_does_not_exist_cannot_be_written_to(stage):
    assert stage.board.message_form(987_654).result is SendResult.REFUSED
