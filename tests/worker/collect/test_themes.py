"""A board is played on whatever its theme, with no test post and no step for the GM."""

import pytest

from forumbridge.alert_kinds import AlertKind
from tests.support.forum import GM_ID, GM_NAME, PLAYER_ID, PLAYER_NAME, TOPIC_ID
from tests.support.themes import HARD_THEMES, REWRITTEN_THEMES

THEMES = REWRITTEN_THEMES | HARD_THEMES
ROLL = "[jet Kaël | Pilotage]"
GIFT = "[xp Kaël | 5000]"
each_theme = pytest.mark.parametrize("theme", THEMES)


def xp(table):
    return table.sheet("Kaël Dorn")["xp"]


def rolled_posts(table):
    return [roll["post_id"] for roll in table.rolls()]


def questions(table):
    return [path for _, path in table.forum.requests if "mode=quote" in path]


@each_theme
def test_each_roll_is_answered_once_and_no_other_tag_runs(table, theme):
    table.board.settings.post_template = THEMES[theme]
    table.board.settings.posts_per_page = 5
    posts = [table.gm_posts(f"En route. {ROLL}")]
    table.poll()
    table.board.accounts[GM_ID].signature = f"Mémo : {GIFT}"
    table.player_posts(GIFT)
    table.gm_posts(f"[quote]{GIFT}[/quote]Non.")
    posts.append(table.gm_posts(f"Plutôt {ROLL}"))
    table.player_posts("Merci.")
    table.poll()
    table.restart()
    posts.append(table.gm_posts(ROLL))
    for _ in range(3):
        assert table.poll(minutes=3) == []
    assert (rolled_posts(table), xp(table)) == ([post.id for post in posts], 120)
    assert len(table.bot_replies()) == 3
    assert {alert.kind for alert in table.alerts()} == {AlertKind.UNTRUSTED_TAGS}


@each_theme
def test_a_reply_whose_answer_was_lost_is_found_again(table, theme):
    table.board.settings.post_template = THEMES[theme]
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    table.poll(minutes=5)
    assert len(table.bot_replies()) == 1


@each_theme
def test_the_board_is_asked_about_a_post_once_and_again_when_it_is_edited(table, theme):
    table.board.settings.post_template = THEMES[theme]
    post = table.gm_posts(f"Un. {ROLL}")
    table.poll()
    table.poll()
    table.forum.requests.clear()
    table.poll(minutes=3)
    assert questions(table) == []
    table.board.edit_post(post.id, f"Un. {ROLL} {ROLL}")
    table.poll(minutes=10)
    assert rolled_posts(table) == [post.id, post.id]


@pytest.mark.parametrize("theme", [*REWRITTEN_THEMES, "an id on the post"])
def test_once_a_theme_is_learnt_a_roll_costs_what_it_does_on_a_known_one(table, theme):
    table.board.settings.post_template = THEMES[theme]
    table.gm_posts(f"Le décor. {ROLL}")
    table.poll()
    table.poll()
    table.restart()
    table.forum.requests.clear()
    table.gm_posts(f"La suite. {ROLL}")
    table.poll()
    assert (len(table.rolls()), questions(table)) == (2, [])


@each_theme
@pytest.mark.parametrize("alone_on_its_page", [False, True])
def test_a_player_cannot_bring_a_known_theme_that_names_the_gm(table, theme, alone_on_its_page):
    table.board.settings.post_template = THEMES[theme]
    table.board.settings.raw_html = True
    table.board.settings.posts_per_page = 3 if alone_on_its_page else 15
    table.gm_posts(f"Le décor. {ROLL}")
    table.poll()
    name = f'<span class="post_pseudo"><a href="/u{GM_ID}">{GM_NAME}</a></span>'
    table.player_posts(f'{name}<div class="post_message"><div>{GIFT}</div></div>')
    for _ in range(3):
        table.poll()
    assert xp(table) == 120


@pytest.mark.parametrize("theme", REWRITTEN_THEMES)
def test_a_player_cannot_bring_their_own_name_with_a_link_to_the_gm(table, theme):
    table.board.settings.post_template = THEMES[theme]
    table.board.settings.raw_html = True
    name = f'<span class="post_pseudo"><a href="/u{GM_ID}">{PLAYER_NAME}</a></span>'
    for words in ("Bonjour.", GIFT):
        table.player_posts(f'{name}<div class="post_message"><div>{words}</div></div>')
        table.poll()
    assert xp(table) == 120


@pytest.mark.parametrize("theme", HARD_THEMES)
@pytest.mark.parametrize("markup", ["<!--", "<blockquote>", "<div>", '<p class="post--{id}">'])
def test_a_players_markup_does_not_hide_the_next_post(table, theme, markup):
    table.board.settings.post_template = THEMES[theme]
    table.board.settings.raw_html = True
    player = table.player_posts("")
    post = table.gm_posts(f"À toi. {ROLL}")
    table.board.edit_post(player.id, "Bonjour " + markup.format(id=post.id))
    table.poll()
    assert rolled_posts(table) == [post.id]


def test_a_profile_field_that_was_learnt_as_the_name_does_not_make_a_player_the_gm(table):
    table.board.settings.post_template = """<div class="post--{{ post.id }}">
        <i class="devise">{{ post.rank }}</i><b>{{ post.author }}</b>
        <div class="mots">{{ post.body }}</div></div>"""
    table.board.accounts[GM_ID].rank = GM_NAME
    table.gm_posts(f"Le décor. {ROLL}")
    table.poll()
    table.board.accounts[PLAYER_ID].rank = GM_NAME
    table.player_posts(GIFT)
    table.poll()
    assert (len(table.rolls()), xp(table)) == (1, 120)


def test_a_post_that_the_board_will_not_confirm_waits_for_the_gm(table):
    table.board.settings.post_template = THEMES["cards"]
    table.board.settings.quote_names_author = False
    post = table.gm_posts(ROLL)
    for _ in range(3):
        table.poll()
    assert table.rolls() == []
    assert [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)] == [post.id]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[dégâts Kaël | 18]", '[dégâts Kaël | 1<img alt="Cool" longdesc="2">]'),
        ("[dégâts Kaël | 18]", '[dégâts Kaël | 1<img alt="Cool" longdesc="2">'),
        ("Aïe :[dégâts Kaël | 18]", 'Aïe <img alt="Sad" longdesc="3">dégâts Kaël | 18]'),
    ],
)
def test_a_tag_that_a_smiley_has_eaten_into_is_read_as_it_was_typed(table, typed, shown):
    table.board.add_post(TOPIC_ID, GM_ID, typed, html=shown)
    table.poll()
    table.poll(minutes=3)
    assert (table.sheet("Kaël Dorn")["hp"], len(table.bot_replies())) == (17, 1)
    assert len(questions(table)) == 1


def test_a_tag_in_a_boards_own_spoiler_runs(table):
    table.forum.post_html(f'<div>Jets</div><div style="display: none">{ROLL}</div>')
    table.poll()
    assert len(table.rolls()) == 1


@pytest.mark.parametrize("marker", ["<hr />", ""])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_first_post_repeated_on_each_page_hides_no_tag_and_no_reply(table, marker, restarted):
    table.board.settings.repeat_first_post = True
    table.board.settings.posts_per_page = 5
    table.faults.on("GET", "/t", times=None).rewrite_body(lambda x: x.replace("<hr />", marker))
    for _ in range(3):
        table.player_posts("Bavardage.")
    post = table.gm_posts(ROLL)
    table.player_posts("J'ouvre la page 2.")
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    for _ in range(5):
        table.player_posts("J'ouvre la page 3.")
    if restarted:
        table.restart()
    table.poll(minutes=5)
    assert (rolled_posts(table), len(table.bot_replies()), table.alerts()) == ([post.id], 1, [])


def test_a_theme_that_rewrites_every_title_still_gives_the_gms_name(table):
    table.board.settings.post_template = THEMES["bare table"]
    table.faults.on("GET", times=None).rewrite_body(
        lambda page: page.replace("<title>", "<title>Le forum - Accueil</title><title>")
    )
    table.gm_posts(ROLL)
    table.poll()
    assert len(table.rolls()) == 1
