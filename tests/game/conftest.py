import pytest

from tests.game.campaign import with_the_party


@pytest.fixture
def campaign(db):
    return with_the_party(db)
