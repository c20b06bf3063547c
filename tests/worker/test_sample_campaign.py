"""The practice forum's sample campaign can be played as it is offered."""

import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.language import Language
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.sample import load_sample, sample_rulebook
from tests.support.forum import ForumServer
from tests.support.table import GamingTable

SCENE_ID = 4


@pytest.mark.parametrize("language", Language)
def test_every_example_beside_the_reply_box_is_resolved(language, tmp_path, monkeypatch):
    board = PracticeBoard()
    sample = load_sample(board, language, has_equipment=True)
    monkeypatch.setenv("FORUMBRIDGE_FORUM_PASSWORD", sample.bot_password)
    with ForumServer(board) as forum:
        table = GamingTable(forum, tmp_path, b"nom\nFigurant")
        adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
        table.import_sheets(sample.party_csv)
        table.set("forum.username", sample.bot_username)
        table.set("forum.sections", sample.sections)
        table.poll()
        before = len(table.bot_replies(SCENE_ID))
        for tag in board.settings.example_tags:
            table.gm_posts(tag, SCENE_ID)
        assert table.poll() == []
        assert len(table.bot_replies(SCENE_ID)) == before + len(board.settings.example_tags) > 3
        assert table.alerts() == []
        table.close()
