"""What a command from the page starts with, and what it gives back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.writer import Books
from forumbridge.game.errors import StaleSheet
from forumbridge.game.game import Table
from forumbridge.game.wording.replies import reply
from forumbridge.message import Message
from storage.characters import Character
from storage.database import transaction
from storage.origins import Origin, Source


@dataclass(frozen=True)
class Notice:
    """What was done, fit for players to read, and the topic and post that it concerns, if any."""

    message: Message
    topic_id: int | None = None
    post_id: int | None = None
    roll_number: int | None = None


@contextmanager
def opened(table: Table, by: str, topic_id: int | None = None) -> Iterator[Books]:
    with transaction(table.db):
        yield Books(table, Origin(table.now, by, Source.PAGE, topic_id=topic_id))


def notice(table: Table, results: Sequence[Result]) -> Notice:
    return Notice(reply(results, table.language))


def unchanged_since(books: Books, character_id: int, version: int | None) -> Character:
    """``version`` is the sheet's when the form was opened."""
    character = books.character(character_id)
    if version not in (None, character.version):
        raise StaleSheet(character.name)
    return character
