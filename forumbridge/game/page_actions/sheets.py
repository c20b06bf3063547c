"""Creating, editing and showing a sheet, and undoing a line of its history."""

from dataclasses import dataclass, replace

from forumbridge.game.commands import undoing
from forumbridge.game.commands.results import SheetShown
from forumbridge.game.commands.sheets import editing, growth
from forumbridge.game.commands.sheets.editing import SheetEdit
from forumbridge.game.commands.writer import Books
from forumbridge.game.errors import GameError
from forumbridge.game.game import Table
from forumbridge.game.page_actions.notices import Notice, notice, opened, unchanged_since
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.language import Text
from forumbridge.message import Message
from rules.skills import Attribute, Skill
from storage import loans
from storage.characters import Character


@dataclass(frozen=True)
class TrainingOffer:
    """The next rank of a skill or an attribute."""

    ability: Skill | Attribute
    rank: int
    cost: int | None  # None at the highest rank
    affordable: bool


def _well_named(books: Books, character: Character) -> Character:
    editing.refuse(NameCheck(books.db).clashes(character))
    return character


def create_sheet(table: Table, by: str, edit: SheetEdit) -> Character:
    with opened(table, by) as books:
        return _well_named(books, editing.create(books, edit))


def edit_sheet(
    table: Table, by: str, character_id: int, version: int, edit: SheetEdit, reason: str = ""
) -> Character:
    """Also renames, sets aliases or the owner, archives and brings back."""
    with opened(table, by) as books:
        character = unchanged_since(books, character_id, version)
        if character.topic_id is not None:
            raise GameError(
                Text(
                    "Ce PNJ n'a pas de fiche. Déclarez-le à nouveau dans son sujet.",
                    "This NPC has no sheet. Declare it again in its topic.",
                )
            )
        return _well_named(books, editing.update(books, character, edit, reason)[0])


def training_offers(character: Character) -> list[TrainingOffer]:
    sheet = character.sheet
    abilities: list[Skill | Attribute] = [*Attribute, *Skill]
    offers = []
    for ability in abilities:
        cost = growth.training_cost(sheet, ability, 1)
        affordable = cost is not None and cost <= sheet[growth.purse_for(ability)]
        offers.append(TrainingOffer(ability, sheet[ability], cost, affordable))
    return offers


def spend_points(
    table: Table,
    by: str,
    character_id: int,
    ability: Skill | Attribute,
    ranks: int = 1,
    version: int | None = None,
) -> Notice:
    with opened(table, by) as books:
        unchanged_since(books, character_id, version)
        return notice(table, [growth.train(books, character_id, ability, ranks)])


def undo(table: Table, by: str, command_id: int, reason: str = "") -> Notice:
    """The notice has the topic and post of what was undone."""
    with opened(table, by) as books:
        undone = undoing.undo(books, command_id, reason)
    origin = undone.command.origin
    return replace(notice(table, [undone]), topic_id=origin.topic_id, post_id=origin.post_id)


def sheet_message(table: Table, character: Character) -> Message:
    """As the ``fiche`` tag shows it: with no GM note."""
    shown = SheetShown(character, tuple(loans.open_loans(table.db, character.id)))
    return notice(table, [shown]).message
