import pytest

from tests.game.campaign import CASES, Campaign
from tests.support.speed import new_campaign

MARCHES = (CASES / "marches.toml").read_text("utf-8")
PARTY = (
    "nom,joueur,vig,esprit,escrime,Parade,Herboristerie,armure\nAna,9,2,1,3,2,1,1\nBo,8,1,0,1,0,0,2"
)


@pytest.fixture
def marches():
    campaign = Campaign(new_campaign(), party=None)
    campaign.adopt(MARCHES)
    campaign.load(PARTY)
    return campaign
