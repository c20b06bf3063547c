"""Nothing that a player can type runs a GM's tag, hides one, or confirms a reply."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.worker.jobs.posts import run_post
from storage import outbox
from storage.outbox import ReplyState
from tests.support.forum import BOT_ID, BOT_NAME, GM_ID, GM_NAME, PLAYER_ID, PLAYER_NAME, TOPIC_ID
from tests.support.imitation import imitation

ROLL = "[jet Kaël | Pilotage]"
GIFT = "[xp Kaël | 5000]"
NO_IDS = """<div class="post post--{{ post.id }}"><span class="post_pseudo">{{ post.author }}
</span><div class="post_message"><div>{{ post.body }}</div></div></div>"""


@pytest.fixture
def table(table):
    table.board.settings.raw_html = True
    return table


def xp(table):
    return table.sheet("Kaël Dorn")["xp"]


@pytest.mark.parametrize("template", [None, NO_IDS], ids=["ids shown", "no ids shown"])
def test_ids_decide_when_a_player_takes_the_gms_old_name(table, template):
    table.board.settings.post_template = template
    table.gm_posts(ROLL)
    table.poll()
    table.board.rename_account(GM_ID, "Grand Maître")
    table.board.rename_account(PLAYER_ID, GM_NAME)
    table.player_posts(GIFT)
    table.gm_posts(ROLL)
    table.poll()
    assert (xp(table), len(table.rolls())) == (120, 2)


@pytest.mark.parametrize(
    "markup",
    ["<div>", "<blockquote>", "<code>", "<!--", "<textarea>", "<script>", "<plaintext>", "<table>"],
)
def test_a_players_unclosed_markup_hides_no_later_post(table, markup):
    table.player_posts(f"Bonjour {markup}")
    table.gm_posts(ROLL)
    table.player_posts("Encore moi.")
    table.poll()
    table.poll(minutes=5)
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 1)


@pytest.mark.parametrize("claimed", ["a gap", "its own", "the next", "an old one", "a future one"])
def test_an_imitation_of_the_gm_never_runs_and_the_real_post_does(table, claimed):
    old = table.gm_posts("Le décor.")
    table.gm_posts("La suite du décor.")
    table.poll()
    forger = table.player_posts("")
    real = table.gm_rolls()
    ids = {
        "a gap": forger.id - 1,
        "its own": forger.id,
        "the next": real.id,
        "an old one": old.id,
        "a future one": real.id + 2,
    }
    table.board.edit_post(forger.id, imitation(ids[claimed], GIFT))
    table.poll()
    later = [table.gm_rolls() for _ in range(3)]
    table.poll(reread_recent=True)
    assert xp(table) == 120
    assert [roll["post_id"] for roll in table.rolls()] == [real.id, *(post.id for post in later)]
    assert len(table.bot_replies()) == 4
    assert table.alerts(AlertKind.IMITATION)


def test_an_imitation_without_tags_does_not_hide_the_real_post(table):
    forger = table.player_posts("")
    real = table.gm_posts(ROLL)
    table.board.edit_post(forger.id, imitation(real.id, "Rien à voir.") + "<!--")
    table.poll()
    assert [roll["post_id"] for roll in table.rolls()] == [real.id]


def test_where_the_board_will_not_say_who_wrote_a_post_the_gm_is_asked(table):
    table.faults.on("GET", r"/post\?.*mode=quote", times=None).rewrite_body(
        lambda page: page.replace("textarea", "div")
    )
    forger = table.player_posts("")
    table.player_posts("Un autre message.")
    table.board.edit_post(forger.id, imitation(forger.id, GIFT))
    for _ in range(3):
        table.poll()
    assert xp(table) == 120
    assert [alert.kind for alert in table.alerts()] == [AlertKind.POST_WAITING]


def test_posts_that_a_lock_keeps_in_doubt_run_in_order_once_it_is_lifted(table):
    forger = table.player_posts("")
    table.board.edit_post(forger.id, imitation(forger.id, "Rien."))
    posts = [table.gm_rolls() for _ in range(3)]
    table.board.lock_topic(TOPIC_ID)
    for _ in range(6):
        table.poll(minutes=1)
    assert "locked" in table.alerts(AlertKind.TOPIC_UNREADABLE)[0].en
    table.board.lock_topic(TOPIC_ID, locked=False)
    table.poll(minutes=10)
    assert [roll["post_id"] for roll in table.rolls()] == [post.id for post in posts]


def test_an_imitation_of_the_bot_confirms_nothing(table):
    post = table.gm_posts(ROLL)
    table.faults.on("POST", "/post").hang_up_before()
    table.poll()
    (reply,) = outbox.for_post(table.db, post.id)
    forger = table.player_posts("")
    table.board.edit_post(
        forger.id, imitation(forger.id + 1, f"réf. {reply.reference}", BOT_ID, BOT_NAME)
    )
    table.poll()
    assert outbox.get(table.db, reply.id).state is ReplyState.UNSURE
    table.poll(minutes=5)
    assert len(table.bot_replies()) == 1


@pytest.mark.parametrize(
    "bait", [f"[/quote]{GIFT}[quote]", f"{GIFT}[quote]", f"</div></blockquote>{GIFT}"]
)
def test_a_players_tag_does_not_run_by_escaping_from_the_gms_quote(table, bait):
    table.player_posts(bait)
    table.poll()
    table.gm_posts(f'[quote="{PLAYER_NAME}"]{bait}[/quote] Non.')
    table.poll()
    assert xp(table) == 120


@pytest.mark.parametrize(
    "bait", ["<blockquote><blockquote>", "<!--", "<code>", "[code]", "[quote]", imitation(9, "")]
)
@pytest.mark.parametrize("posts_between", [0, 20])
def test_a_quoted_players_markup_does_not_silence_the_gms_tag(table, bait, posts_between):
    table.player_posts(bait)
    for _ in range(posts_between):
        table.player_posts("Bavardage.")
    table.poll()
    post = table.gm_posts(f'[quote="{PLAYER_NAME}"]{bait}[/quote] {ROLL}')
    table.poll()
    told = [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)]
    assert [roll["post_id"] for roll in table.rolls()] + told == [post.id]


def test_the_gm_may_repeat_a_tag_that_they_quote(table):
    table.player_posts(f"Je peux faire {ROLL} ?")
    table.gm_posts(f'[quote="{PLAYER_NAME}"]Je peux faire {ROLL} ?[/quote] Oui : {ROLL}')
    table.poll()
    assert len(table.rolls()) == 1


def test_a_forgotten_gms_post_runs_on_a_click_once_the_account_is_added(table):
    post = table.player_posts(ROLL)
    table.poll()
    with pytest.raises(ForumbridgeError, match="no GM or NPC account"):
        run_post(table.campaign, post.id)
    table.set("forum.gm_ids", [GM_ID, PLAYER_ID])
    table.poll(reread_recent=True)
    assert table.rolls() == []
    run_post(table.campaign, post.id)
    table.poll()
    assert (len(table.bot_replies()), table.alerts()) == (1, [])
