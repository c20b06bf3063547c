"""The test server's faults do what the other tests count on."""

import socket
import threading
from urllib.parse import urlsplit

import pytest
import requests

from tests.practice.visitor import user_id
from tests.support.forum import BOT_NAME, BOT_PASSWORD


def test_faults_strike_their_aim_in_turn_and_requests_are_listed(forum, guest):
    forum.faults.on("GET", "/$", times=2).status(429, retry_after=7)
    forum.faults.on("GET", "/$").status(503)
    assert guest.fetch("/login?a=1").status_code == 200
    answers = [guest.fetch("/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [429, 429, 503, 200]
    assert answers[0].headers["Retry-After"] == "7"
    assert forum.requests == [("GET", "/login?a=1")] + [("GET", "/")] * 4


def test_a_lasting_fault_ends_when_cleared(forum, guest):
    forum.faults.on(times=None).status(403)
    assert {guest.fetch("/").status_code for _ in range(3)} == {403}
    forum.faults.clear()
    assert guest.fetch("/").ok


@pytest.mark.parametrize(("fault", "stored"), [("hang_up_before", 0), ("hang_up_after", 1)])
def test_a_hang_up_comes_before_or_after_the_board_stores(forum, bot, fault, stored):
    getattr(forum.faults.on("POST"), fault)()
    with pytest.raises(requests.ConnectionError):
        bot.reply("a")
    assert len(forum.bot_posts()) == stored


def send_held(forum, bot):
    fields = [(i["name"], i["value"]) for i in bot.form().select("input[type=hidden]")]
    answer = bot.post(forum.url + "/post", [*fields, ("message", "a"), ("post", "1")])
    assert answer.status_code == 502


def test_a_held_reply_is_stored_once_when_the_test_says_so(forum, bot):
    forum.faults.on("POST").store_later()
    send_held(forum, bot)
    assert forum.bot_posts() == []
    assert (forum.faults.store_held(), forum.faults.store_held()) == (1, 0)
    assert len(forum.bot_posts()) == 1


def test_a_held_reply_is_stored_after_its_delay(forum, bot):
    storing = threading.Event()
    forum.board.clock = lambda: storing.set() or 0
    forum.faults.on("POST").store_later(delay=0.01)
    send_held(forum, bot)
    assert storing.wait(10)
    assert len(forum.bot_posts()) == 1


def test_a_stall_times_out(forum, guest):
    forum.faults.on().stall()
    with pytest.raises(requests.Timeout):
        guest.fetch("/", timeout=0.05)


def test_a_drip_gives_the_true_page_and_a_client_may_leave_quietly(forum, guest, capfd):
    whole = guest.fetch("/").content
    forum.faults.on(times=2).drip(pause=0.001, size=100)
    guest.fetch("/", stream=True).close()
    assert guest.fetch("/").content == whole
    assert capfd.readouterr().err == ""


def test_a_cut_page_is_given_away_only_by_the_whole_length(forum, guest):
    forum.faults.on().cut_off()
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        guest.fetch("/")
    for length in ("cut", None):
        forum.faults.on().cut_off("<body", content_length=length)
        answer = guest.fetch("/")
        assert answer.text.endswith("</head>\n")
        assert ("Content-Length" in answer.headers) == (length == "cut")


def test_a_body_is_replaced_or_rewritten(forum, guest):
    forum.board.settings.charset = "windows-1252"
    forum.faults.on().replace_body("Fermé")
    forum.faults.on().rewrite_body(lambda html: html.replace("Communauté", "Ailleurs é"))
    assert guest.fetch("/").text == "Fermé"
    assert "Ailleurs é" in guest.fetch("/").text


def test_a_login_meets_a_captcha_or_an_expired_password(forum, guest):
    forum.faults.on("GET", "/login").captcha()
    assert guest.open("/login").select("form #funcaptcha")
    forum.faults.on("POST", "/login").password_expired()
    page = guest.log_in(BOT_NAME, BOT_PASSWORD)
    assert "votre mot de passe a expiré" in page.text
    assert user_id(page) == -1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("request_limit", "Request limit exceeded"),
        ("maintenance", "back online soon"),
        ("general_error", "<b>General Error</b>"),
    ],
)
def test_the_hosts_own_pages_are_bare_and_have_status_200(forum, guest, fault, words):
    getattr(forum.faults.on(), fault)()
    answer = guest.fetch("/")
    assert (answer.status_code, words in answer.text) == (200, True)
    assert "_userdata" not in answer.text


def test_a_reply_meets_a_notice_in_any_words(forum, bot):
    forum.faults.on("POST", "/post").notice("Espera 10 segundos")
    page = bot.reply("a")
    assert next(page.select_one(".panel p").strings) == "Espera 10 segundos"
    assert user_id(page) > 0
    assert forum.bot_posts() == []


def test_callbacks_run_around_the_board_and_beside_another_fault(forum, guest):
    aim = forum.faults.on("GET", "/t1-la")
    aim.before(lambda: forum.post("Avant"))
    aim.after(lambda: forum.post("Après"))
    aim.rewrite_body(str.upper)
    html = guest.fetch("/t1-").text
    assert "AVANT" in html
    assert "APRÈS" not in html
    assert "Après" in guest.fetch("/t1-").text


def test_half_a_request_never_reaches_the_board(forum, capfd):
    with socket.create_connection(("127.0.0.1", urlsplit(forum.url).port)) as client:
        client.sendall(b"POST /practice/become HTTP/1.1\r\nContent-Length: 9\r\n\r\nu=2")
        client.shutdown(socket.SHUT_WR)
        assert client.recv(1) == b""
    assert (forum.requests, capfd.readouterr().err) == ([], "")


def test_a_post_given_as_html_is_shown_as_given_and_quoted_as_bbcode(forum, guest):
    html = "<blockquote><div><cite>MJ a écrit:</cite>[a]</div></blockquote><b>[b&nbsp;c]</b>"
    assert forum.post_html(html).source == "[quote][a][/quote][b\u00a0c]"
    assert html in guest.fetch("/t1-").text
