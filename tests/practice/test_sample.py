import csv

import pytest

from forumbridge.language import Language
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.sample import load_sample
from tests.practice.visitor import Visitor, user_id
from tests.support.forum import ForumServer


def test_a_second_start_adds_nothing_and_keeps_the_password(tmp_path):
    first = PracticeBoard(tmp_path / "board.json")
    sample = load_sample(first, Language.FR)
    second = PracticeBoard(tmp_path / "board.json")
    assert load_sample(second, Language.EN) == sample
    assert second.posts == first.posts


def test_each_character_belongs_to_the_account_of_that_name():
    board = PracticeBoard()
    rows = list(csv.DictReader(load_sample(board, Language.FR).party_csv.decode().splitlines()))
    owners = [board.accounts[int(row["joueur"])].name for row in rows]
    assert owners == [row["nom"] for row in rows] == ["Kaël", "Mira", "Brakka", "Zéphine"]


@pytest.mark.parametrize("language", Language)
def test_the_bot_logs_in_and_finds_brackets_in_code_blocks_only(language):
    board = PracticeBoard()
    sample = load_sample(board, language)
    with ForumServer(board) as forum, Visitor(forum.url) as bot:
        assert user_id(bot.log_in(sample.bot_username, sample.bot_password)) > 0
        pages = [bot.open(f"/t{number}-") for number in board.topics]
    code = "".join(block.extract().text for page in pages for block in page.select("code"))
    assert all(tag in code for tag in board.settings.example_tags)
    assert not any("[" in body.text for page in pages for body in page.select(".postbody"))
