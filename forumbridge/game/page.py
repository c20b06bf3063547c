"""How the admin page runs a command, and learns what it did to the sheets."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.context import CommandContext
from forumbridge.game.features.sheets import refuse
from forumbridge.game.game import Game
from forumbridge.game.tags.name_clashes import NameCheck
from storage import characters, ledger
from storage.characters import Character, Detail
from storage.database import Database, transaction
from storage.ledger import Change
from storage.origins import Origin, Source

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(frozen=True)
class SheetChanges:
    character: Character  # as the command leaves it
    changes: tuple[Change, ...]
    is_new: bool


@dataclass(frozen=True)
class Consequences(Generic[T]):
    result: T
    sheets: tuple[SheetChanges, ...]


def consequences_of(db: Database, command: Callable[[], T]) -> Consequences[T]:
    """Run the command: call it inside a transaction or a dry run."""
    last_before = ledger.last_command_id(db)
    result = command()
    made = defaultdict(list)
    for command_id in range(last_before + 1, ledger.last_command_id(db) + 1):
        for entry in ledger.entries_of(db, command_id):
            made[entry.character_id].append(entry.change)
    touched = characters.several(db, list(made))
    return Consequences(result, tuple(_sheet_changes(each, made[each.id]) for each in touched))


def _sheet_changes(character: Character, changes: list[Change]) -> SheetChanges:
    is_new = any(change.field is Detail.NAME and not change.old for change in changes)
    implied = (Detail.NAME, Detail.ARCHIVED) if is_new else ()
    return SheetChanges(character, tuple(c for c in changes if c.field not in implied), is_new)


def run_as(
    game: Game,
    by: str,
    command: Callable[Concatenate[CommandContext, P], T],
    *arguments: P.args,
    **options: P.kwargs,
) -> T:
    """Run a command in one transaction, signed by whoever is at the admin page.

    It raises ``GameError``, whose ``causes`` each name the argument at fault. Inside
    ``storage.database.dry_run`` it shows its consequences and keeps none.
    """
    context = CommandContext(game, Origin(game.now, by, Source.PAGE))
    with transaction(game.db):
        result = command(context, *arguments, **options)
        for character in characters.several(game.db, list(context.renamed)):
            check = NameCheck(game.db, catalogue_of(game.rulebook).lexicon)
            refuse(check.clashes(character))
    return result
