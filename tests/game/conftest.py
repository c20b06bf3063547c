import pytest

from tests.game.campaign import Campaign


@pytest.fixture
def campaign(db):
    return Campaign(db)
