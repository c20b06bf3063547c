import gc
import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from forumbridge.admin.web import credentials
from storage.database import open_database
from tests.support.browser import browser
from tests.support.forum import ForumServer
from tests.support.speed import lay_new_campaign, share_work
from tests.support.table import GamingTable
from tests.support.webhook import webhook

__all__ = ["browser", "webhook"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
share_work()


def pytest_collection_finish():
    # Or each full collection of garbage would walk all the tests.
    gc.freeze()


@pytest.fixture(autouse=True)
def _default_log_levels():
    """A command sets them for its whole process, which here is that of the later tests too."""
    for name in ("forumbridge", "urllib3"):
        logging.getLogger(name).setLevel(logging.NOTSET)


@pytest.fixture(autouse=True)
def _quick_hashes(monkeypatch):
    monkeypatch.setattr(credentials, "HASH_METHOD", "pbkdf2:sha256:1")


@pytest.fixture
def db(tmp_path):
    lay_new_campaign(tmp_path / "campaign.db")
    database = open_database(tmp_path / "campaign.db")
    yield database
    database.close()


@pytest.fixture
def saved_pages():
    """Pages saved from real boards. They are other people's, so they are not in the project."""
    folder = os.environ.get("FORUMBRIDGE_TEST_PAGES")
    if not folder:
        pytest.skip("FORUMBRIDGE_TEST_PAGES does not name a folder of saved pages")
    return Path(folder)


@pytest.fixture
def forum():
    with ForumServer() as server:
        yield server


@pytest.fixture
def new_table(forum, tmp_path):
    """A table at which the bot has never polled."""
    table = GamingTable(forum, tmp_path / "home")
    yield table
    table.close()


@pytest.fixture
def table(new_table):
    """A table at which the bot has had its first start."""
    new_table.skip_the_days_chores()
    assert new_table.poll() == []
    return new_table
