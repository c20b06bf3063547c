from dataclasses import replace

import pytest

from forumbridge.forum.board import BoardSettings, Theme
from forumbridge.forum.diagnosis.connection import check_connection
from forumbridge.forum.diagnosis.trial_post import check_posting
from forumbridge.forum.engines import ENGINES
from tests.forum.contract.loopback import loopback_stage
from tests.support.forum import BOT_ID, GM_ID, PLAYER_ID, SECTION_ID, TOPIC_ID, UNWATCHED_ID
from tests.support.themes import REWRITTEN_THEMES

SIGNATURE = "[xp Mira | 500]"


def failures(steps):
    return {step.title.en: step.detail.en for step in steps if not step.passed}


def signature_step(check):
    return next(step for step in check.steps if step.title.en == "Signatures left out")


@pytest.fixture
def run_check(bot_settings):
    return lambda **changes: check_posting("forumactif", replace(bot_settings, **changes), TOPIC_ID)


def test_a_sound_connection_passes_and_posts_nothing(forum, bot):
    steps = check_connection(bot, [SECTION_ID], [GM_ID])
    assert [step.passed for step in steps] == [True] * 5
    assert {method for method, _ in forum.requests} == {"GET"}


def test_each_wrong_setting_fails_its_own_step(bot):
    found = failures(check_connection(bot, [SECTION_ID, 99], [BOT_ID, 98, GM_ID]))
    assert list(found) == ["Section 99", "Account no. 1", "Account no. 98"]


def test_the_check_stops_at_a_wrong_password(forum, connect):
    (step,) = check_connection(connect(password="wrong"), [SECTION_ID], [GM_ID])
    assert not step.passed
    assert forum.requests.count(("POST", "/login")) == 1


def test_an_unknown_theme_passes_once_the_board_has_confirmed_its_newest_post(forum, bot):
    forum.board.settings.post_template = REWRITTEN_THEMES["cards"]
    assert failures(check_connection(bot, [SECTION_ID], [])) == {}
    assert ("GET", "/post?p=1&mode=quote") in forum.requests


def test_an_unknown_theme_with_no_quote_form_fails_with_its_page_and_the_remedy(forum, bot):
    forum.board.settings.post_template = REWRITTEN_THEMES["cards"]
    forum.board.settings.quote_names_author = False
    (step,) = (step for step in check_connection(bot, [SECTION_ID], []) if not step.passed)
    assert "check --post" in step.detail.en
    assert b"textarea" in step.page


def test_sections_with_no_topic_do_not_pass(bot):
    assert "no topic" in failures(check_connection(bot, [UNWATCHED_ID], []))["Reading a topic"]


def test_a_section_with_only_sub_forums_passes_by_their_topics(forum, bot):
    forum.board.add_topic(forum.board.add_section("Bar", UNWATCHED_ID).id, GM_ID, "Ici", "Un.")
    steps = check_connection(bot, [UNWATCHED_ID], [])
    assert (failures(steps), '"Ici"' in steps[-1].detail.en) == ({}, True)


def test_a_newest_post_that_is_not_on_its_page_does_not_pass(forum, bot):
    newest = forum.post("Deux.")
    forum.faults.on("GET", "/t", times=None).rewrite_body(
        lambda page: page.replace(f"post--{newest.id}", "").replace(f"p={newest.id}&", "")
    )
    assert (
        f"Post {newest.id}" in failures(check_connection(bot, [SECTION_ID], []))["Reading a topic"]
    )


def test_missing_last_post_links_are_given_their_cost_and_their_template_lines(forum, bot):
    forum.board.settings.index_links_last_post = False
    forum.board.settings.listing_links_last_post = False
    steps = check_connection(bot, [SECTION_ID], [])
    assert failures(steps) == {}
    for words in ("300 requests an hour", "1 to 3 more", "USER_LAST_POST", "LAST_POST_IMG"):
        assert words in steps[2].detail.en


def test_a_known_theme_needs_no_selector_and_loses_stale_ones(forum, run_check):
    check = run_check(theme=Theme(".ancien", ".ancien"))
    assert (failures(check.steps), check.theme, len(forum.bot_posts())) == ({}, Theme(), 1)
    assert "untested" in signature_step(check).detail.en


@pytest.mark.parametrize("bot_signs", [True, False])
@pytest.mark.parametrize("name", REWRITTEN_THEMES)
def test_a_rewritten_theme_is_learnt_from_one_post(forum, run_check, connect, name, bot_signs):
    forum.board.settings.post_template = REWRITTEN_THEMES[name]
    forum.board.accounts[BOT_ID].signature = "Je suis un bot" if bot_signs else ""
    forum.board.accounts[GM_ID].signature = SIGNATURE
    forum.board.accounts[GM_ID].rank = "Maître du jeu"
    for number in range(16):
        forum.post(f"Message {number}")
    check = run_check()
    assert (failures(check.steps), len(forum.bot_posts())) == ({}, 1)

    forum.post("Je tire.", PLAYER_ID)
    forum.post("[quote]Je tire.[/quote][code][fiche Mira][/code][jet Kaël | Tir]")
    posts = connect(theme=check.theme).topic_page(TOPIC_ID, "/t1p15-la-cantina").posts
    assert [(post.author, post.text) for post in posts[-2:]] == [
        *(("Kaël", "Je tire."), ("MJ", "[jet Kaël | Tir]"))
    ]
    assert run_check(theme=check.theme).theme == check.theme


def test_the_bots_signature_is_said_to_be_tested(forum, run_check):
    forum.board.accounts[BOT_ID].signature = "Je suis un bot"
    assert signature_step(run_check()).detail is None


@pytest.mark.parametrize(
    ("inside", "remedy"),
    [
        ("<div>{{ post.body }}</div>", "POSTER_NAME"),
        ("<p>par {{ post.author }} hier</p><div>{{ post.body }}</div>", "POSTER_NAME"),
        ("<div>{{ post.body }}</div><b>{{ post.author }}</b>", "POSTER_NAME"),
        ("<b>{{ post.author }}</b><div>{{ post.title }} {{ post.body }}</div>", "of its own"),
        (
            "<b>{{ post.author }}</b><div>{{ post.body }} {{ post.signature }}</div>",
            "signature_div",
        ),
        ("<b>{{ post.author }}</b><div>{{ post.body|striptags }}</div>", "quoted tag"),
    ],
)
def test_a_theme_that_cannot_be_read_safely_fails_with_the_remedy(forum, run_check, inside, remedy):
    forum.board.accounts[BOT_ID].signature = "Je suis un bot"
    forum.board.settings.post_template = f'<div class="post--{{{{ post.id }}}}">{inside}</div>'
    step = next(step for step in run_check().steps if not step.passed)
    assert remedy in step.detail.en
    assert step.page


def test_a_board_that_shows_entities_as_typed_gets_look_alikes(forum, run_check):
    forum.faults.on("GET", "/t", times=None).rewrite_body(
        lambda page: page.replace("&#91;", "&amp;#91;")
    )
    check = run_check()
    assert (failures(check.steps), check.theme.entities_escape) == ({}, False)


def test_moderation_is_reported(forum, run_check):
    forum.board.moderate_account(BOT_ID)
    assert list(failures(run_check().steps)) == ["Shown without moderation"]
    assert len(forum.board.pending_posts()) == 1


def test_a_locked_topic_is_reported(forum, run_check):
    forum.board.lock_topic(TOPIC_ID)
    assert "locked" in failures(run_check().steps)["Posting the test message"]


def test_a_lost_answer_is_read_back_and_not_sent_again(forum, run_check):
    forum.faults.on("POST", "/post").hang_up_after()
    assert (failures(run_check().steps), len(forum.bot_posts())) == ({}, 1)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_posting_test_passes_on_every_engine(engine, tmp_path, monkeypatch):
    with loopback_stage(engine, tmp_path, monkeypatch) as stage:
        settings = BoardSettings(stage.url, stage.bot.name, stage.password, None, 0)
        check = check_posting(engine, settings, stage.open_topic())
    assert (failures(check.steps), len(check.steps), check.theme) == ({}, 7, Theme())
