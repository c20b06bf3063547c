"""The practice forum behind real TLS on loopback, with certificates made for the test."""

import ssl
import threading
from datetime import UTC, datetime

import pytest
import trustme
from werkzeug.serving import make_server

from forumbridge.config import load_config
from forumbridge.forum import bounds
from forumbridge.worker.checkup import run_checkup

ROLL = "[jet Kaël | Pilotage]"
LOOPBACK = "127.0.0.1"


@pytest.fixture
def authority(monkeypatch, tmp_path):
    """One that the system trusts, and that certifi does not know."""
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return trusted


@pytest.fixture
def serve_with(new_table):
    """Points the bot at the table's board over HTTPS. Call it with the certificate to show."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server = make_server(LOOPBACK, 0, new_table.faults, threaded=True, ssl_context=context)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    new_table.set("forum.url", f"https://{LOOPBACK}:{server.port}")
    yield lambda certificate: certificate.configure_cert(context)
    server.shutdown()


def test_a_roll_is_answered_over_https(new_table, authority, serve_with):
    serve_with(authority.issue_cert(LOOPBACK))
    assert new_table.poll() == []
    new_table.gm_posts(ROLL)
    assert new_table.poll() == []
    (reply,) = new_table.bot_replies()
    assert "Jet n° 1" in reply
    assert ("POST", "/login") in new_table.forum.requests


def test_a_page_that_drips_over_https_is_given_up(new_table, authority, serve_with, monkeypatch):
    serve_with(authority.issue_cert(LOOPBACK))
    assert new_table.poll() == []
    monkeypatch.setattr(bounds, "REQUEST_SECONDS", 0.3)
    new_table.faults.on().drip(pause=0.02)
    (problem,) = new_table.poll()
    assert "did not answer" in problem.en


BAD_CERTIFICATES = {
    "untrusted": lambda authority: trustme.CA().issue_cert(LOOPBACK),
    "wrong name": lambda authority: authority.issue_cert("another-board.invalid"),
    "expired": lambda authority: authority.issue_cert(
        LOOPBACK, not_after=datetime(2001, 1, 1, tzinfo=UTC)
    ),
}


@pytest.mark.parametrize("fault", BAD_CERTIFICATES)
def test_a_bad_certificate_is_named_and_gets_no_request(new_table, authority, serve_with, fault):
    serve_with(BAD_CERTIFICATES[fault](authority))
    (problem,) = set(new_table.poll())
    assert "connexion sécurisée" in problem.fr and "certificat" in problem.fr
    assert "secure connection" in problem.en and "certificate" in problem.en

    check = run_checkup(new_table.home, load_config(new_table.home), None)
    assert [step.detail for step in check if not step.passed] == [problem]
    assert new_table.forum.requests == []


def test_a_tag_posted_while_the_certificate_is_bad_is_answered_once_it_is_mended(
    new_table, authority, serve_with
):
    serve_with(authority.issue_cert(LOOPBACK))
    assert new_table.poll() == []
    new_table.gm_posts(ROLL)
    new_table.forum.requests.clear()
    serve_with(BAD_CERTIFICATES["expired"](authority))
    assert new_table.poll()
    assert new_table.forum.requests == []
    serve_with(authority.issue_cert(LOOPBACK))
    assert new_table.poll(minutes=15) == []
    assert len(new_table.bot_replies()) == 1
