import pytest

from forumbridge.home import Home
from forumbridge.worker.poller import Poller
from tests.support.admin import AdminClient, admin_app, drop_the_request_gap


@pytest.fixture
def app(table):
    return admin_app(table.poller)


@pytest.fixture
def stranger(app):
    return AdminClient(app)


@pytest.fixture
def admin(app):
    """The GM, logged in at ``table``, reading in English."""
    return AdminClient(app).logged_in()


@pytest.fixture
def empty_home(tmp_path):
    home = Home(tmp_path / "empty-home")
    drop_the_request_gap(home)
    return home


@pytest.fixture
def newcomer(empty_home):
    """The GM, logged in to a home that has no settings yet."""
    poller = Poller(empty_home)
    client = AdminClient(admin_app(poller))
    client.log_in()
    yield client
    poller.close()
