import re
from datetime import UTC, datetime, timedelta

import pytest

from forumbridge.admin.web import credentials, throttle
from forumbridge.admin.web.throttle import Throttle
from forumbridge.game.files.spreadsheet import MAX_FILE_BYTES
from forumbridge.home import Home
from forumbridge.worker.poller import Poller
from tests.support.admin import PASSWORD, AdminClient, admin_app
from tests.support.forum import BOT_PASSWORD

OPEN_TO_ALL = {"login.index", "login.welcome", "healthz.healthz", "service.arrive"}
NEW_PASSWORD = "une autre phrase de passe"


def routes(app):
    """Every method of every rule, with a value that fits each part of its address."""

    def sample(part):
        converter = part[1]
        if converter.startswith("any("):
            return re.search(r"\w+", converter[4:])[0]
        return "1"

    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, re.sub(r"<([^>]+)>", sample, rule.rule)


def is_listed_as_public(endpoint):
    is_static = endpoint.rpartition(".")[2] == "static"
    return endpoint in OPEN_TO_ALL or is_static or endpoint.startswith("public.")


def is_logged_in(client):
    return client.get("/settings").path == "/settings"


def test_every_route_needs_a_login_unless_it_is_listed(app, stranger):
    token = stranger.get("/login").value("csrf_token")
    guarded = [route for route in routes(app) if not is_listed_as_public(route[0])]
    assert len(guarded) > 30
    for endpoint, method, path in guarded:
        assert app.url_map.bind("").match(path, method)[0] == endpoint
        answer = stranger.http.open(path, method=method, data={"csrf_token": token, "once": "1"})
        assert (answer.status_code, answer.location.partition("?")[0]) == (303, "/login"), endpoint


def test_every_change_needs_the_csrf_token(app, admin):
    changes = [path for _endpoint, method, path in routes(app) if method != "GET"]
    assert len(changes) > 15
    for path in changes:
        page = admin.post(path, {"once": "1"})
        assert (page.status, page.texts("h1")) == (400, ["This form has expired"]), path


def test_pages_carry_the_safety_headers_and_no_inline_code(app, admin):
    for endpoint, method, path in routes(app):
        if method == "GET" and not endpoint.endswith("static"):
            page = admin.get(path)
            headers = page.response.headers
            assert "default-src 'none'" in headers["Content-Security-Policy"]
            assert "unsafe" not in headers["Content-Security-Policy"]
            assert headers["Cache-Control"] == "no-store"
            assert headers["X-Content-Type-Options"] == "nosniff"
            assert not page.soup.select("style, [style], script:not([src]):not([type$=json])"), path


def test_no_page_shows_a_secret(app, admin, table):
    table.set("alerts.webhook_url", f"{table.forum.url}/hooks/very-secret")
    for _endpoint, method, path in routes(app):
        if method == "GET":
            html = admin.get(path).html
            assert not any(secret in html for secret in (BOT_PASSWORD, "very-secret", PASSWORD))


def test_the_password_is_kept_as_a_hash(app, table):
    kept = [path.read_bytes() for path in table.home.secret_file("").iterdir()]
    assert not any(PASSWORD.encode() in content for content in kept)
    assert credentials.is_password(table.home, PASSWORD)


def test_a_wrong_password_is_refused_and_not_logged(stranger, caplog):
    page = stranger.log_in("not-the-password")
    assert page.errors == {"password": "Wrong password."}
    assert "not-the-password" not in page.html + caplog.text
    assert not is_logged_in(stranger)


def test_a_login_leads_to_the_page_that_was_asked_for(stranger):
    page = stranger.get("/settings/pace?a=1").submit("Log in", password=PASSWORD)
    assert page.url == "http://localhost/settings/pace?a=1"


@pytest.mark.parametrize(
    "wanted",
    ["https://example.org/", "//example.org", "/\\example.org", "/\t/example.org", "/.//a", "a:b"],
)
def test_a_login_never_leads_off_the_site(admin, wanted):
    assert admin.http.get("/login", query_string={"next": wanted}).location == "/"


def test_the_cookie_is_hidden_from_scripts_and_other_sites(stranger):
    cookie = stranger.http.get("/login").headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie


def test_two_homes_on_one_host_use_different_cookies(app, tmp_path):
    other = admin_app(Poller(Home(tmp_path / "other")))
    assert other.config["SESSION_COOKIE_NAME"] != app.config["SESSION_COOKIE_NAME"]


def test_logging_out_also_ends_a_copy_of_the_cookie(app, admin, stranger):
    name = app.config["SESSION_COOKIE_NAME"]
    stranger.http.set_cookie(name, admin.http.get_cookie(name).value)
    assert is_logged_in(stranger)
    admin.get("/").submit("Log out")
    assert not is_logged_in(admin)
    assert not is_logged_in(stranger)


def test_a_login_survives_a_restart(admin, table):
    restarted = AdminClient(admin_app(table.poller, password=None))
    name = admin.app.config["SESSION_COOKIE_NAME"]
    restarted.http.set_cookie(name, admin.http.get_cookie(name).value)
    assert is_logged_in(restarted)


def test_forgetting_the_password_ends_logins_and_gives_a_link_that_works_once(
    admin, stranger, table
):
    assert credentials.setup_path(table.home) is None
    credentials.forget_password(table.home)
    assert admin.get("/").texts("h1") == ["Open your one-time link"]
    link = credentials.setup_path(table.home)
    assert credentials.setup_path(Home(table.home.path)) == link
    second_tab = admin.get(link)
    page = stranger.get(link).submit("Continue", password=NEW_PASSWORD, again=NEW_PASSWORD)
    assert page.texts("h1") == ["Home"]
    assert second_tab.submit("Continue", password=PASSWORD, again=PASSWORD).path == "/login"
    assert credentials.is_password(table.home, NEW_PASSWORD)
    assert not is_logged_in(admin)


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=é"])
def test_only_the_one_time_link_sets_the_password(stranger, table, query):
    credentials.forget_password(table.home)
    assert stranger.get(f"/welcome{query}").path == "/login"
    credentials.setup_path(table.home)
    assert stranger.get(f"/welcome{query}").path == "/login"


def test_a_new_password_must_be_long_and_typed_twice(stranger, table):
    credentials.forget_password(table.home)
    page = stranger.get(credentials.setup_path(table.home))
    assert page.submit("Continue", password="short", again="other").errors == {
        "password": "Field must be at least 10 characters long.",
        "again": "The two passwords differ.",
    }
    assert not credentials.has_password(table.home)


def test_changing_the_password_needs_the_old_one_and_logs_others_out(admin, stranger):
    stranger.log_in()
    page, new = admin.get("/settings/password"), {"password": NEW_PASSWORD, "again": NEW_PASSWORD}
    assert page.submit("Save", present="a guess", **new).errors == {"present": "Wrong password."}
    page.submit("Save", present=PASSWORD, **new)
    assert is_logged_in(admin)
    assert not is_logged_in(stranger)
    assert stranger.log_in(NEW_PASSWORD).path == "/"


def test_guessing_is_stopped_for_a_while(stranger, table):
    for _ in range(throttle.TRIES_EACH):
        stranger.log_in("a guess")
    table.clock.advance(minutes=9)
    assert stranger.log_in().errors == {"password": "Too many tries. Try again in 1 minute."}
    table.clock.advance(minutes=1)
    assert stranger.log_in().path == "/"


def test_a_guesser_at_the_same_address_does_not_lock_out_a_known_browser(admin, stranger):
    admin.get("/").submit("Log out")
    for _ in range(throttle.TRIES_EACH + 1):
        page = stranger.log_in("a guess")
    assert "Too many tries" in page.text
    assert admin.log_in().path == "/"


def test_many_addresses_share_one_bound():
    limiter, now = Throttle(), datetime.now(UTC)
    waits = [limiter.admit(f"192.0.2.{number}", None, now) for number in range(200)]
    assert waits.count(None) == throttle.TRIES_FOR_STRANGERS
    assert limiter.admit("192.0.2.1", "known", now) is None
    assert limiter.admit("192.0.2.1", None, now + throttle.WINDOW + timedelta(seconds=1)) is None


def test_one_ipv6_network_counts_as_one_address():
    limiter, now = Throttle(), datetime.now(UTC)
    waits = [limiter.admit(f"2001:db8::{number}", None, now) for number in range(20)]
    assert waits.count(None) == throttle.TRIES_EACH


@pytest.mark.parametrize("size", [MAX_FILE_BYTES + 1, 2 * MAX_FILE_BYTES])
def test_a_large_upload_is_refused_with_the_bound(admin, size):
    page = admin.get("/paste").submit("Run the post", source=b"x" * size)
    assert page.status == 413
    assert "up to 2 MB" in page.text
