import gzip
import os
import socket
import threading
from contextlib import closing, contextmanager, suppress

import pytest
import requests

from forumbridge.forum import bounds
from forumbridge.forum.board import BoardSettings, Form
from forumbridge.forum.engines import detect_engine, open_board
from forumbridge.forum.errors import BoardError, Busy, Gone, ShutOut, Unreachable, Unreadable
from forumbridge.forum.http import client
from forumbridge.forum.http.client import USER_AGENT, Client, NeverSent
from forumbridge.forum.http.deadline import DeadlineAdapter
from forumbridge.forum.http.site import Site
from tests.support.forum import BOT_PASSWORD, TOPIC_ID, ForumServer


@contextmanager
def raw_server(answer, path=""):
    """A client of a server that sends ``answer()``'s chunks as they are, and what it received."""
    received = []

    def serve():
        with suppress(OSError):
            while True:
                connection, _ = listener.accept()
                with connection, suppress(OSError):
                    received.append(connection.recv(65536))
                    for chunk in answer():
                        connection.sendall(chunk)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
        with closing(Client(BoardSettings(url, "bot", "secret", None, 0))) as http:
            yield http, received


def response(status="200 OK", headers="", body=b"<html></html>"):
    head = f"HTTP/1.0 {status}\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
    return lambda: [head.encode() + body]


def logins(forum):
    return forum.requests.count(("POST", "/login"))


def test_a_dripping_page_is_given_up_at_the_deadline(forum, bot, monkeypatch):
    monkeypatch.setattr(bounds, "REQUEST_SECONDS", 0.2)
    forum.faults.on().drip(pause=0.02)
    with pytest.raises(Unreachable, match="did not answer within"):
        bot.index()
    monkeypatch.undo()
    assert bot.index().sections


def test_dripping_headers_are_given_up_at_the_deadline(monkeypatch):
    def drip():
        yield b"HTTP/1.0 200 OK\r\nX-Slow: "
        while not threading.Event().wait(0.02):
            yield b"a"

    monkeypatch.setattr(bounds, "REQUEST_SECONDS", 0.2)
    with raw_server(drip) as (http, _), pytest.raises(Unreachable, match="did not answer"):
        http.get("")


def test_a_silence_is_given_up_before_the_deadline_if_the_caller_asks():
    def late():
        threading.Event().wait(1)
        yield from response()()

    adapter = DeadlineAdapter()
    adapter.begin(30)
    with raw_server(late) as (http, _), requests.Session() as session:
        session.mount("http://", adapter)
        with pytest.raises(requests.ReadTimeout):
            session.get(http.site.url(""), timeout=0.05)


@pytest.mark.parametrize("status", ["200 OK", "302 Found"])
def test_the_size_cap_counts_what_is_decompressed(status):
    body = gzip.compress(b" " * (bounds.MAX_PAGE_BYTES + 1))
    answer = response(status, "Location: /\r\nContent-Encoding: gzip\r\n", body)
    with raw_server(answer) as (http, _), pytest.raises(Unreadable, match="larger than 5 MB"):
        http.get("")


@pytest.mark.parametrize("content_length", ["whole", "cut", None])
@pytest.mark.parametrize("keep", [0, 0.9])
def test_a_cut_off_page_is_unreachable(forum, bot, keep, content_length):
    forum.faults.on().cut_off(keep, content_length)
    with pytest.raises(Unreachable):
        bot.index()


@pytest.mark.parametrize(
    ("status", "error"), [(500, Unreachable), (503, Unreachable), (403, ShutOut), (404, Gone)]
)
def test_a_status_becomes_its_error_and_is_not_retried(forum, bot, status, error):
    forum.faults.on().status(status)
    with pytest.raises(error):
        bot.topic_page(TOPIC_ID)
    assert len(forum.requests) == 1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("999999", 3600), ("Mon, 01 Jan 2001 00:00:00 GMT", 0), ("nan", None), (None, None)],
)
def test_a_429_says_how_long_to_wait(forum, bot, header, seconds):
    forum.faults.on().status(429, header)
    with pytest.raises(Busy) as caught:
        bot.index()
    assert caught.value.retry_after == seconds


def test_a_redirect_to_another_host_is_not_followed():
    with ForumServer() as other:
        answer = response("302 Found", f"Location: {other.url}/\r\n")
        with raw_server(answer) as (http, _), pytest.raises(Unreadable, match=other.url):
            http.get("")
        assert other.requests == []


def test_a_loop_of_redirects_ends_and_shows_no_token():
    with raw_server(response("302 Found", "Location: /a?sid=s3cr3t\r\n")) as (http, received):
        with pytest.raises(Unreadable, match="endlessly") as caught:
            http.get("")
        assert len(received) == bounds.MAX_REDIRECTS + 1
    assert "s3cr3t" not in f"{caught.value} {caught.value.address}"


def test_a_post_is_not_redirected():
    with raw_server(response("307 Again", "Location: /next\r\n")) as (http, received):
        assert http.post(Form("/post", (("a", "b"),))).location == "/next"
        assert len(received) == 1


def test_a_board_under_a_sub_path_is_asked_there_with_a_fixed_user_agent():
    with raw_server(response(), "/forum/index.php") as (http, received):
        http.get("viewforum.php?f=2")
    assert received[0].startswith(b"GET /forum/viewforum.php?f=2 ")
    assert USER_AGENT.encode() in received[0]


def test_a_refused_connection_is_known_to_have_sent_nothing():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        http = Client(BoardSettings(f"http://127.0.0.1:{unheard.getsockname()[1]}", "a", "b"))
        with pytest.raises(NeverSent):
            http.post(Form("/post", ()))


def test_plain_http_needs_loopback_or_leave(forum, connect, monkeypatch):
    monkeypatch.setattr(Site, "is_loopback", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(ShutOut, match="allow_plain_http"):
        connect().me()
    assert forum.requests == []
    assert connect(allow_plain_http=True).me()


def test_requests_are_spaced_by_the_gap(connect, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    connect(request_gap_seconds=100).me()
    assert waits
    assert all(50 < wait <= 100 for wait in waits)


def test_the_login_is_kept_privately_and_written_only_when_it_changes(
    forum, bot, connect, bot_settings
):
    before = bot_settings.session_file.stat()
    connect().index()
    assert forum.requests == [("GET", "/")]
    assert bot_settings.session_file.stat().st_ino == before.st_ino
    assert os.name != "posix" or before.st_mode & 0o777 == 0o600
    assert BOT_PASSWORD not in bot_settings.session_file.read_text()


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"owner": "x"}', b"null"])
def test_a_damaged_session_file_costs_one_login(forum, connect, bot_settings, content):
    bot_settings.session_file.write_bytes(content)
    assert connect().index().sections
    assert logins(forum) == 1


def test_another_accounts_login_is_not_used(forum, bot, connect):
    forum.board.add_account("Autre", "pass")
    assert connect(username="Autre", password="pass").me().name == "Autre"


def test_a_session_file_that_cannot_be_written_stops_nothing(connect, tmp_path, caplog):
    (tmp_path / "a file").touch()
    assert connect(session_file=tmp_path / "a file" / "session.json").index().sections
    assert "could not be kept" in caplog.text


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("/t1-a#3", "/t1-a"),
        ("./b.php?x=1", "/forum/b.php?x=1"),
        ("http://BOARD.example/a", "/a"),
        ("//other.example/a", None),
        ("https://board.example.other.example/", None),
        ("https://board.example@other.example/", None),
        ("https://board.example:8443/", None),
        ("javascript:go()", None),
        ("http://[broken", None),
    ],
)
def test_links_stay_on_the_boards_host(link, address):
    assert Site("https://board.example/forum").address(link) == address


@pytest.mark.parametrize("url", ["", "board.example", "ftp://a.example", "https://a:b@c.example"])
def test_a_wrong_address_is_explained(url):
    with pytest.raises(BoardError, match="must look like"):
        open_board("forumactif", BoardSettings(url, "a", "b"))


def test_the_engine_is_detected_from_a_pasted_address(forum):
    assert detect_engine(f"{forum.url}/t1-la-cantina") == "forumactif"
    assert forum.requests == [("GET", "/")]


def test_a_site_that_is_no_board_is_said_to_be_none(forum):
    forum.faults.on().replace_body("<html>Hello</html>")
    with pytest.raises(Unreadable, match="no known forum engine"):
        detect_engine(forum.url)
