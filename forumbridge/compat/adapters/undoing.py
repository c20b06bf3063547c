"""The ``undo`` command that also checked the names that it gave back."""

from forumbridge.compat.adapters.naming import NameCheck
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Undone
from forumbridge.game.commands.undoing import renamed_by, undo_command


def undo(books: CommandContext, command_id: int, reason: str) -> Undone:
    undone = undo_command(books, command_id, reason)
    for character in renamed_by(undone):
        for clash in NameCheck(books.db).clashes(character):
            raise clash
    return undone
