"""A phpBB or a MyBB is played on whatever its style, with no test post and no step for the GM."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import load_config
from forumbridge.forum.diagnosis.connection import check_connection
from forumbridge.forum.diagnosis.trial_post import check_posting
from forumbridge.forum.engines import open_board
from forumbridge.worker.connection import board_settings
from tests.forum.contract.imitation import CATEGORY_ID
from tests.forum.contract.loopback import loopback_table
from tests.forum.contract.styles import STYLES, restyle
from tests.support.forum import (
    BOT_ID,
    GM_ID,
    PLAYER_ID,
    SECTION_ID,
    SUBFORUM_ID,
    TOPIC_ID,
    UNWATCHED_ID,
)

OTHER_ID = 58
ROLL = "[jet Kaël | Pilotage]"
GIFT = "[xp Kaël | 5000]"
each_style = pytest.mark.parametrize(
    ("engine", "style"), [(engine, style) for engine in STYLES for style in STYLES[engine]]
)


@pytest.fixture
def table_in(tmp_path, monkeypatch):
    with ExitStack() as stack:

        def open_table(engine, style="stock"):
            table = stack.enter_context(loopback_table(engine, tmp_path, monkeypatch))
            restyle(table.faults, STYLES[engine][style])
            table.board.settings.posts_per_page = 3
            # On phpBB, account 1 is the guests'.
            table.board.accounts[OTHER_ID] = replace(table.board.accounts.pop(BOT_ID), id=OTHER_ID)
            monkeypatch.setattr("tests.support.forum.BOT_ID", OTHER_ID)
            return table

        yield open_table


def settings_of(table):
    return board_settings(table.home, load_config(table.home))


def rolled_posts(table):
    return [roll["post_id"] for roll in table.rolls()]


def questions(table):
    return [x.path for x in table.faults.requests if "=quote" in x.path or "replyto" in x.path]


@each_style
def test_each_roll_is_answered_once_and_no_other_tag_runs(table_in, engine, style):
    table = table_in(engine, style)
    assert table.poll() == []
    table.board.accounts[GM_ID].signature = f"Mémo : {GIFT}"
    table.player_posts(GIFT)
    posts = [table.gm_posts(f"[quote]{GIFT}[/quote]Non. {ROLL}")]
    for _ in range(3):
        table.player_posts("Merci.")
    table.gm_posts(GIFT, table.new_topic(UNWATCHED_ID))
    for _ in range(2):
        assert table.poll(minutes=1) == []
    table.restart()
    table.board.expire_logins()
    below = table.new_topic(SUBFORUM_ID)
    posts.append(table.gm_posts(ROLL, below))
    for _ in range(3):
        assert table.poll(minutes=1) == []
    assert (rolled_posts(table), table.sheet("Kaël Dorn")["xp"]) == ([x.id for x in posts], 120)
    assert [text.count("réf.") for text in table.bot_replies() + table.bot_replies(below)] == [1, 1]
    assert {alert.kind for alert in table.alerts()} == {AlertKind.UNTRUSTED_TAGS}


@each_style
def test_a_reply_whose_answer_was_lost_is_found_again_on_a_later_page(table_in, engine, style):
    table = table_in(engine, style)
    table.poll()
    table.player_posts("Prêts.")
    table.gm_posts(ROLL)
    table.faults.on("POST", ".*(posting|newreply)").hang_up_after()
    table.poll(minutes=1)
    for _ in range(4):
        table.player_posts("Bavardage.")
    table.poll(minutes=5)
    assert [text.count("réf.") for text in table.bot_replies()] == [1]


@each_style
def test_both_checks_pass_and_a_cost_is_named_only_where_there_is_one(table_in, engine, style):
    table = table_in(engine, style)
    with closing(open_board(engine, settings_of(table))) as board:
        steps = check_connection(board, [SECTION_ID], [GM_ID])
    steps += check_posting(engine, settings_of(table), TOPIC_ID).steps
    assert [step for step in steps if not step.passed] == []
    costs = any("requests an hour" in step.detail.en for step in steps if step.detail)
    assert costs == (style in ("tiles", "no last-post links"))


@pytest.mark.parametrize(
    ("engine", "style"), [("phpbb", "no stock class"), ("mybb", "a bare name")]
)
def test_a_style_is_learnt_from_the_first_answer(table_in, engine, style):
    table = table_in(engine, style)
    table.poll()
    table.gm_posts(f"Le décor. {ROLL}")
    table.poll(), table.poll()
    assert questions(table)
    table.restart()
    table.faults.requests.clear()
    table.gm_posts(f"La suite. {ROLL}")
    table.poll()
    assert (len(table.rolls()), questions(table)) == (2, [])


def test_the_posting_test_learns_from_a_message_that_was_merged(table_in):
    table = table_in("mybb", "a bare name")
    for _ in range(2):
        check = check_posting("mybb", settings_of(table), TOPIC_ID)
    assert len(table.bot_replies()) == 1
    assert all(step.passed for step in check.steps) and check.theme.author


@pytest.mark.parametrize("engine", STYLES)
@pytest.mark.parametrize("style", ["stock", "no stock class"])
def test_a_watched_category_stands_for_its_forums(table_in, engine, style):
    table = table_in(engine, style)
    table.set("forum.sections", [CATEGORY_ID])
    with closing(open_board(engine, settings_of(table))) as board:
        assert all(step.passed for step in check_connection(board, [CATEGORY_ID], []))
    table.poll()
    posts = [table.gm_posts(ROLL, table.new_topic(each)) for each in (SUBFORUM_ID, UNWATCHED_ID)]
    assert table.poll(minutes=1) == []
    assert rolled_posts(table) == [post.id for post in posts]


@pytest.mark.parametrize("engine", STYLES)
def test_a_section_that_a_menu_links_to_is_not_watched(table_in, engine):
    table = table_in(engine, "older than the program" if engine == "phpbb" else "no header")
    script = "./viewforum.php?f" if engine == "phpbb" else "forumdisplay.php?fid"
    menu = f'<nav><a href="{script}={UNWATCHED_ID}">Hors-jeu</a></nav>'
    restyle(table.faults, [("<body[^>]*>", rf"\g<0>{menu}")])
    table.poll()
    table.gm_posts(ROLL, table.new_topic(UNWATCHED_ID))
    post = table.gm_posts(ROLL, table.new_topic(SUBFORUM_ID))
    assert table.poll(minutes=1) == []
    assert rolled_posts(table) == [post.id]


@pytest.mark.parametrize("engine", STYLES)
def test_a_note_keeps_a_smiley_that_the_page_does_not_name(table_in, engine):
    table = table_in(engine)
    table.poll()
    typed = '[jet Kaël | Pilotage | "<b> &amp; :cool:"]'
    shown = '[jet Kaël | Pilotage | "&lt;b&gt; &amp;amp; <img alt="Cool" src="cool.png">"]'
    table.board.add_post(TOPIC_ID, GM_ID, typed, html=shown)
    table.poll()
    assert [roll["note"] for roll in table.rolls()] == ["<b> &amp; :cool:"]


@pytest.mark.parametrize(("engine", "bold"), [("phpbb", "text-strong"), ("mybb", "mycode_b")])
def test_a_stock_style_costs_no_question_even_for_a_tag_in_bold(table_in, engine, bold):
    table = table_in(engine)
    table.poll()
    shown = f'Alors <span class="{bold}">{ROLL}</span>'
    table.board.add_post(TOPIC_ID, GM_ID, f"Alors [b]{ROLL}[/b]", html=shown)
    table.poll()
    assert (len(table.rolls()), questions(table)) == (1, [])


def test_a_mybb_player_cannot_bring_the_stock_theme_and_name_the_gm(table_in):
    table = table_in("mybb")
    # Its single quotation marks keep the player's markup out of the restyling.
    restyle(table.faults, [('"author_information"|"post_body"|id="pid_', '"x"')])
    table.poll()
    name = table.imitation.member(GM_ID)
    forged = f"<div class='author_information'>{name}</div><div class='post_body'>{GIFT}</div>"
    table.board.add_post(TOPIC_ID, PLAYER_ID, forged, html=forged)
    table.poll()
    assert table.sheet("Kaël Dorn")["xp"] == 120
