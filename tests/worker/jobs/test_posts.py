"""The main job: a tag gets one answer."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.dice import keyed_dice
from forumbridge.game.posts import resolving
from forumbridge.worker.jobs import job
from storage.secret import dice_secret
from tests.support.forum import NPC_ID, OTHER_PLAYER_ID, PLAYER_ID, SUBFORUM_ID, UNWATCHED_ID

ROLL = "[jet Kaël | Armes de Tir | difficile | +2]"


def test_the_reply_shows_the_working_and_the_keyed_die(table):
    post = table.gm_posts(f"Il vise. {ROLL}")
    table.poll()
    die = keyed_dice(dice_secret(table.db))(str(post.id), 0)
    (reply,) = table.bot_replies()
    assert "Seuil 11 (rang 11, difficile −2, RP +2)" in reply
    assert f"Dé {die}" in reply
    assert f"réf. {post.id}-" in reply
    assert [(roll["post_id"], roll["die"]) for roll in table.rolls()] == [(post.id, die)]


def test_the_reply_is_in_the_configured_language(table):
    table.set("language", "en")
    table.gm_posts(ROLL)
    table.poll()
    table.poll()
    (reply,) = table.bot_replies()
    assert "Ranged Weapons" in reply
    assert "ref. " in reply


def test_a_round_of_sixteen_rolls_gets_one_reply(table):
    table.gm_posts("[jet Kaël, Mira, T'Raï, Jax | Vigilance]\n" * 4)
    table.poll()
    assert len(table.bot_replies()) == 1
    assert [roll["number"] for roll in table.rolls()] == list(range(1, 17))


def test_a_restart_repeats_nothing_and_keeps_the_login(table):
    table.gm_posts(ROLL)
    table.poll()
    table.restart()
    table.forum.requests.clear()
    table.poll(reread_recent=True)
    assert (len(table.bot_replies()), len(table.rolls())) == (1, 1)
    assert all(method == "GET" and path != "/login" for method, path in table.forum.requests)


def test_a_first_start_runs_no_old_tag(new_table):
    for _ in range(40):
        new_table.gm_posts(ROLL)
    new_table.poll()
    new = new_table.gm_posts(ROLL)
    new_table.poll(hours=2)
    assert [roll["post_id"] for roll in new_table.rolls()] == [new.id]
    assert new_table.alerts() == []


def test_start_after_post_runs_what_follows_that_post(new_table):
    old, new = new_table.gm_posts(ROLL), new_table.gm_posts(ROLL)
    new_table.set("forum.start_after_post", old.id)
    new_table.poll()
    assert [roll["post_id"] for roll in new_table.rolls()] == [new.id]


def test_sub_forums_are_watched_and_other_sections_are_not(table):
    deep = table.board.add_section("Profond", SUBFORUM_ID).id
    watched = [table.new_topic(section, ROLL) for section in (SUBFORUM_ID, deep)]
    unwatched = table.new_topic(UNWATCHED_ID, ROLL)
    table.poll()
    assert [len(table.bot_replies(topic)) for topic in (*watched, unwatched)] == [1, 1, 0]


def test_a_sub_forum_can_be_watched_without_its_parent(new_table):
    deep = new_table.board.add_section("Profond", SUBFORUM_ID).id
    new_table.set("forum.sections", [deep])
    new_table.poll()
    topic = new_table.new_topic(deep, ROLL)
    new_table.gm_posts(ROLL)
    new_table.poll()
    assert (len(new_table.bot_replies(topic)), len(new_table.bot_replies())) == (1, 0)


def test_the_bot_answers_where_quick_reply_is_off(table):
    table.board.settings.quick_reply = False
    table.gm_posts(ROLL)
    table.poll()
    assert len(table.bot_replies()) == 1


def test_a_tag_in_the_gms_signature_is_not_run(table):
    table.board.accounts[2].signature = ROLL
    table.gm_posts("Rien à lancer.")
    table.poll()
    assert table.bot_replies() == []


def test_an_npc_account_rolls_but_awards_no_xp(table):
    table.forum.post(ROLL, NPC_ID)
    table.forum.post("[xp Mira | 50]", NPC_ID)
    table.poll()
    assert (len(table.bot_replies()), len(table.rolls())) == (2, 1)
    assert table.sheet("Mira")["xp"] == 0


def test_a_players_tag_gets_no_reply_and_is_listed_for_the_gm(table):
    post = table.player_posts("[xp Kaël | 500]")
    table.poll()
    (alert,) = table.alerts(AlertKind.UNTRUSTED_TAGS)
    assert (alert.post_id, alert.tags) == (post.id, ("[xp Kaël | 500]",))
    assert (table.bot_replies(), table.sheet("Kaël Dorn")["xp"]) == ([], 120)


@pytest.fixture
def owned(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}\n".encode())
    return table


def test_a_player_spends_the_points_of_their_own_character_only(owned):
    owned.forum.post("[progression Kaël | Survie | +1]", OTHER_PLAYER_ID)
    owned.player_posts("[progression Kaël | Survie | +2] [xp Kaël | 500]")
    owned.poll()
    sheet = owned.sheet("Kaël Dorn")
    assert (sheet["skills"]["Survie"], sheet["xp"], len(owned.bot_replies())) == (6, 120, 1)


def test_a_player_gets_five_replies_an_hour(owned):
    for _ in range(7):
        owned.player_posts("[fiche Kaël]")
    owned.poll()
    assert (len(owned.bot_replies()), len(owned.alerts(AlertKind.TOO_MANY_POSTS))) == (5, 1)
    owned.player_posts("[fiche Kaël]")
    owned.poll(minutes=61)
    assert len(owned.bot_replies()) == 6


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_accents_and_emoji_are_read_and_written_intact(table, charset):
    table.board.settings.charset = charset
    table.gm_posts('[jet Kaël | Survie | "cœur gelé à 5 € 🎲 Ω"]')
    table.poll()
    table.poll()
    (reply,) = table.bot_replies()
    assert "cœur gelé à 5 € 🎲 Ω" in reply


def test_a_note_stays_text_in_the_reply(table):
    table.board.settings.raw_html = True
    table.gm_posts('[jet Kaël | Survie | "&lt;i&gt;x&lt;/i&gt; @Mira :) =SUM(1)"]')
    table.poll()
    (post,) = table.forum.bot_posts()
    assert "<i>x</i> @Mira :) =SUM(1)" in table.bot_replies()[0].replace("\u200b", "")
    assert not any(markup in post.source for markup in ("<i>", "@Mira", ":)"))


def test_a_correction_keeps_the_die_and_tells_the_topic(table):
    table.gm_posts("[jet Kaël | Pilotage | difficile]")
    table.poll()
    (before,) = table.rolls()
    table.gm_posts("[corriger 1 | facile]")
    table.poll()
    (after,) = table.rolls()
    assert (after["die"], before["threshold"], after["threshold"]) == (before["die"], 6, 10)
    assert len(table.bot_replies()) == 2


def test_a_post_that_crashes_is_set_aside_and_later_posts_run(table, monkeypatch):
    def fragile(game_table, request):
        resolution = resolve_post(game_table, request)
        if "[xp Mira | 50]" in request.tags:
            raise ZeroDivisionError
        return resolution

    resolve_post = resolving.resolve_post
    monkeypatch.setattr(job, "resolve_post", fragile)
    crashing, sound = table.gm_posts("[xp Mira | 50]"), table.gm_posts(ROLL)
    table.poll()
    (alert,) = table.alerts(AlertKind.POST_WAITING)
    assert (alert.post_id, table.sheet("Mira")["xp"]) == (crashing.id, 0)
    assert [roll["post_id"] for roll in table.rolls()] == [sound.id]
