from concurrent.futures import ThreadPoolExecutor

import pytest

from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.savefile import DamagedBoard
from tests.support.forum import GM_ID, TOPIC_ID, small_board


def test_post_ids_from_many_threads_rise_with_gaps():
    board = small_board()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: board.add_post(TOPIC_ID, GM_ID, str(n)), range(400)))
    ids = board.topics[TOPIC_ID].post_ids
    assert ids == sorted(set(ids))
    assert len(ids) == 401 < ids[-1]


def test_a_saved_board_comes_back_whole_and_reuses_no_id(tmp_path):
    path = tmp_path / "demo" / "board.json"
    board = PracticeBoard(path)
    board.settings.posts_per_page = 25
    account = board.add_account("Zoé 🎲", "secret")
    topic = board.add_topic(board.add_section("Jeu").id, account.id, "Scène", "Début")
    cookie = board.log_in(account.id)
    deleted = board.add_post(topic.id, account.id, "Oups")
    board.delete_post(deleted.id)

    again = PracticeBoard(path)
    for part in ("settings", "categories", "accounts", "sections", "topics", "posts"):
        assert getattr(again, part) == getattr(board, part)
    assert again.logged_in(cookie) == account
    assert again.add_post(topic.id, account.id, "Suite").id > deleted.id


@pytest.mark.parametrize("content", [b"", b"[]", b'{"settings": {}}', b"\xff"])
def test_a_damaged_file_is_named_and_left_alone(tmp_path, content):
    path = tmp_path / "board.json"
    path.write_bytes(content)
    with pytest.raises(DamagedBoard, match=r"board\.json"):
        PracticeBoard(path)
    assert path.read_bytes() == content
