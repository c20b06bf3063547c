"""What a command from the page starts with, and what it gives back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Result
from forumbridge.game.errors import StaleSheet
from forumbridge.game.game import Game
from forumbridge.game.wording.replies import reply
from forumbridge.message import Message
from storage.database import transaction
from storage.origins import Origin, Source
from storage.sheets.characters import Character


@dataclass(frozen=True)
class Notice:
    """What was done, fit for players to read, and the topic and post that it concerns, if any."""

    message: Message
    topic_id: int | None = None
    post_id: int | None = None
    roll_number: int | None = None
    recap: Message | None = None  # for the GM alone, where ``message`` would be too long


@contextmanager
def acting_as(game: Game, by: str, topic_id: int | None = None) -> Iterator[CommandContext]:
    """One transaction, signed ``by`` whoever is at the admin page."""
    with transaction(game.db):
        yield CommandContext(game, Origin(game.now, by, Source.PAGE, topic_id=topic_id))


def notice(game: Game, results: Sequence[Result]) -> Notice:
    return Notice(reply(results, game.language))


def unchanged_since(context: CommandContext, character_id: int, version: int | None) -> Character:
    """``version`` is the sheet's when the form was opened."""
    character = context.character(character_id)
    if version not in (None, character.version):
        raise StaleSheet(character.name)
    return character
