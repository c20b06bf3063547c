import pytest

from forumbridge.home import Home
from forumbridge.worker.poller import Poller
from tests.support.admin import PASSWORD, AdminServer, admin_app
from tests.support.browser import DESKTOP, PHONE, watched_page

at_both_widths = pytest.mark.parametrize(
    "page", [PHONE, DESKTOP], indirect=True, ids=["phone", "desktop"]
)


@pytest.fixture
def page(request, browser):
    """In French, on a phone. The test fails on any console error or sideways scroll."""
    # Set up first, so that they outlive the page: a request cut short is a console error.
    for server in {"site", "empty_site", "forum"}.intersection(request.fixturenames):
        request.getfixturevalue(server)
    with watched_page(browser, getattr(request, "param", PHONE)) as watched:
        yield watched


@pytest.fixture
def site(table):
    """The admin page of ``table``, at ``site.url``. The bot polls on ``table.poll()``."""
    with AdminServer(admin_app(table.poller)) as server:
        yield server


@pytest.fixture
def gm_page(site, page):
    """Logged in to ``site``, on its home page."""
    page.goto(site.url)
    page.get_by_label("Mot de passe").fill(PASSWORD)
    page.get_by_role("button", name="Se connecter").click()
    page.wait_for_url(f"{site.url}/")
    return page


@pytest.fixture
def empty_site(tmp_path):
    """A first ``serve`` on ``empty_site.home``: no password, no settings, the schedule running."""
    home = Home(tmp_path / "empty-home", reads_environment=False)
    app = admin_app(Poller(home), password=None)
    app.schedule.start()
    with AdminServer(app) as server:
        server.home = home
        yield server
    app.schedule.stop()
