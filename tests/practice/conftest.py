import pytest

from tests.practice.visitor import Visitor
from tests.support.forum import BOT_NAME, BOT_PASSWORD, ForumServer


@pytest.fixture
def forum():
    with ForumServer() as server:
        yield server


@pytest.fixture
def guest(forum):
    with Visitor(forum.url) as visitor:
        yield visitor


@pytest.fixture
def bot(forum):
    with Visitor(forum.url) as visitor:
        visitor.log_in(BOT_NAME, BOT_PASSWORD)
        yield visitor
