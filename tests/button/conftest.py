import pytest

from forumbridge.button.script import board_script
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.practice.sample import sample_rulebook
from tests.support.browser import watched_page
from tests.support.forum import OTHER_PLAYER_ID, PLAYER_ID
from tests.support.in_step import open_sheets_topic

PARTY = f"""nom,joueur,objets,PF,Télékinésie
Kaël Dorn,{PLAYER_ID},"blaster, medpac",,
Mira,{OTHER_PLAYER_ID},grenade x3,10,11
Jax,,vibrolame,,
"""


@pytest.fixture
def table(table):
    """With the demo's rulebook, a sheets topic, and the script pasted into the board."""
    adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
    table.import_sheets(PARTY.encode())
    table.set("replies.style", "compact")
    table.set("sync.sheets_topic", open_sheets_topic(table.board))
    table.board.settings.script = board_script(table.campaign.config, table.campaign.board)
    assert table.poll() == []
    return table


@pytest.fixture
def page(table, browser):
    """In French, at 360 px. The test fails on any console error or sideways scroll."""
    with watched_page(browser) as watched:
        yield watched
