import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from storage.database import open_database

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def db(tmp_path):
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
