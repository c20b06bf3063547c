import pytest

from storage.database import memory_database
from tests.game.campaign import CASES, Campaign

MARCHES = (CASES / "marches.toml").read_text("utf-8")
PARTY = (
    "nom,joueur,vig,esprit,escrime,Parade,Herboristerie,armure\nAna,9,2,1,3,2,1,1\nBo,8,1,0,1,0,0,2"
)


@pytest.fixture
def marches():
    campaign = Campaign(memory_database(), party=None)
    campaign.adopt(MARCHES)
    campaign.load(PARTY)
    return campaign
