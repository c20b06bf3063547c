"""The host's own pages are told from the theme's words, and from a wrong password."""

import pytest

from forumbridge.alert_kinds import AlertKind
from storage import outbox
from storage.outbox import ReplyState
from tests.support.forum import BOT_ID

ROLL = "[jet Kaël | Pilotage]"


@pytest.mark.parametrize("page", ["request_limit", "maintenance", "general_error"])
@pytest.mark.parametrize(
    "aim", [("GET", "/login"), ("POST", "/login"), ("GET", "/$"), ("POST", "/post")]
)
def test_after_a_page_of_the_hosts_the_bot_goes_on_by_itself(table, page, aim):
    if "login" in aim[1]:
        table.board.expire_logins()
    table.gm_posts(ROLL)
    getattr(table.faults.on(*aim), page)()
    (problem,) = table.poll()
    assert "host" in problem.en
    assert table.poll(minutes=5) == []
    assert (len(table.bot_replies()), table.alerts()) == (1, [])


def test_a_strange_answer_to_the_login_is_no_wrong_password(table):
    table.board.expire_logins()
    table.faults.on("POST", "/login", times=2).replace_body("<html><body>Un instant…</body></html>")
    assert table.poll()
    assert (table.poll(minutes=1), table.alerts(AlertKind.SHUT_OUT)) == ([], [])


def test_a_password_longer_than_the_boards_box_is_sent_whole(table):
    password = "une-phrase-de-passe-bien-trop-longue"
    table.board.change_password(BOT_ID, password)
    table.home.password_file.write_text(password)
    assert table.poll() == []


def test_a_429_to_a_reply_pauses_every_request_for_as_long_as_it_asks(table):
    other = table.new_topic()
    table.gm_posts(ROLL)
    table.gm_posts(ROLL, other)
    table.faults.on("POST", "/post").status(429, retry_after=600)
    table.poll()
    assert table.forum.requests[-1] == ("POST", "/post")
    table.forum.requests.clear()
    table.poll(seconds=599)
    assert (table.forum.requests, table.bot_replies(other)) == ([], [])
    table.poll(seconds=2)
    assert (len(table.bot_replies()), len(table.bot_replies(other))) == (1, 1)


@pytest.mark.parametrize(
    "header", ["3 fiches en attente de validation", "Seuls les membres validés peuvent jouer"]
)
def test_the_themes_words_are_no_notice(table, header):
    table.faults.on(times=None).rewrite_body(
        lambda page: page.replace("</header>", f"<p>{header}</p></header>", 1)
    )
    post = table.gm_posts(ROLL)
    table.poll()
    assert [reply.state for reply in outbox.for_post(table.db, post.id)] == [ReplyState.CONFIRMED]


@pytest.mark.parametrize(
    ("words", "is_held"),
    [
        ("Espera 10 segundos antes de enviar otro mensaje", False),
        ("Vous ne pouvez pas poster en si peu de temps après le dernier", False),
        ("A new message has been posted while you were writing", False),
        ("Lo sentimos pero solamente los <strong>moderadores</strong> pueden responder", True),
        ("Votre message a été bloqué par le système antispam", True),
    ],
)
def test_a_notice_is_acted_on_at_once(table, words, is_held):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").notice(words)
    table.poll()
    if "10 segundos" in words:
        table.poll(seconds=9)
        assert table.bot_replies() == []
        table.poll(seconds=2)
    assert (len(table.bot_replies()), len(table.alerts(AlertKind.REPLY_HELD))) == (
        (0, 1) if is_held else (1, 0)
    )


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda page: f"{page}<style>{'a { color: red } ' * 1200}</style>",
        lambda page: page.partition("</body>")[0],
    ],
    ids=["style after the end", "never closed"],
)
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_footer_that_ends_oddly_is_no_cut(new_table, rewrite, from_the_start):
    table = new_table
    if not from_the_start:
        table.poll()
    table.faults.on(times=None).rewrite_body(rewrite)
    assert table.poll() == []
    table.gm_posts(ROLL)
    assert table.poll() == []
    table.poll()
    table.forum.requests.clear()
    table.poll()
    assert (len(table.bot_replies()), len(table.forum.requests)) == (1, 1)


def test_a_page_cut_twice_at_the_same_tag_is_still_cut(table):
    table.gm_posts(ROLL)
    table.faults.on("GET", "/t", times=None).cut_off('<div class="postbody">', "cut")
    (problem,) = table.poll()
    assert "broke off" in problem.en
