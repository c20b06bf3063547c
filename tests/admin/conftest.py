import pytest

from forumbridge.admin import access
from tests.support.admin import AdminClient, admin_app


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(access, "HASH_METHOD", "pbkdf2:sha256:1")


@pytest.fixture
def app(table):
    return admin_app(table.poller)


@pytest.fixture
def stranger(app):
    return AdminClient(app)


@pytest.fixture
def admin(app):
    """The GM, logged in at ``table``, reading in English."""
    client = AdminClient(app)
    client.log_in()
    return client
