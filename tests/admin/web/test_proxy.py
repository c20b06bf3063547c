import pytest

from forumbridge.admin.web import throttle
from tests.support.admin import PASSWORD, Page, admin_app

PUBLIC_URL = "https://example.org/mj"


class Proxied:
    """A browser and its proxy in one. The test client opens no connection."""

    def __init__(self, app, strips, address="192.0.2.1"):
        self.http, self.strips = app.test_client(use_cookies=False), strips
        self.headers = {"Accept-Language": "en", "X-Forwarded-For": address}

    def get(self, url):
        return self.post(url, None)

    def post(self, url, data):
        path = url.removeprefix("http://localhost")
        answer = self.http.open(
            path.removeprefix("/mj") if self.strips else path,
            method="POST" if data else "GET",
            data=data,
            headers=self.headers,
        )
        if cookie := answer.headers.get("Set-Cookie"):
            self.cookie, self.headers["Cookie"] = cookie, cookie.partition(";")[0]
        if answer.location:
            assert answer.location.startswith("/mj/")
            return self.get(answer.location)
        page = Page(self, answer)
        page.url = path
        return page


@pytest.fixture
def app(table):
    return admin_app(table.poller, PUBLIC_URL)


@pytest.mark.parametrize("strips", [True, False])
def test_the_page_works_under_a_sub_path(app, strips):
    browser = Proxied(app, strips)
    browser.headers |= {"X-Forwarded-Prefix": "/other", "X-Forwarded-Host": "other.example"}
    page = browser.get("/mj/settings/pace").submit("Log in", password=PASSWORD)
    page = page.submit("Save", poll_seconds=20)
    assert "A visit every 20 s" in page.text
    links = [
        element.get(name)
        for element in page.soup.select("[href], [src], [action]")
        for name in ("href", "src", "action")
    ]
    assert all(link.startswith(("/mj/", "#")) for link in links if link)
    assert "Secure" in browser.cookie
    assert "Path=/mj;" in browser.cookie


def test_the_bare_sub_path_is_the_home_page(app):
    page = Proxied(app, strips=False).get("/mj").submit("Log in", password=PASSWORD)
    assert page.texts("h1") == ["Home"]


@pytest.mark.parametrize("path", ["/healthz", "/mj/healthz"])
def test_healthz_answers_with_or_without_the_sub_path(app, path):
    assert app.test_client().get(path).status_code == 200


def test_guesses_count_against_the_address_that_the_proxy_saw(app):
    for number in range(throttle.TRIES_EACH + 1):
        guesser = Proxied(app, True, f"198.51.100.{number}, 192.0.2.7")
        page = guesser.get("/mj/login").submit("Log in", password="a guess")
    assert "Too many tries" in page.text
    page = Proxied(app, True, "192.0.2.8").get("/mj/login").submit("Log in", password=PASSWORD)
    assert page.texts("h1") == ["Home"]


def test_players_are_given_the_public_address(app, table):
    table.set("admin.public_pages", True)
    page = Proxied(app, strips=True).get("/mj/settings/players").submit("Log in", password=PASSWORD)
    assert page.texts("#address") == [f"{PUBLIC_URL}/public/"]
