"""Creating, editing and showing a sheet, and undoing a line of its history."""

from dataclasses import dataclass, replace

from forumbridge.game.commands import undoing
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import SheetShown
from forumbridge.game.commands.sheets import editing, growth
from forumbridge.game.commands.sheets.editing import SheetEdit
from forumbridge.game.errors import refusal
from forumbridge.game.game import Game
from forumbridge.game.names.roster import names_of
from forumbridge.game.page_actions.notices import Notice, acting_as, notice, unchanged_since
from forumbridge.game.presentations.approving import Approved, approve
from forumbridge.game.tags.catalogue import catalogue_of
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.game.text.phrases import quoted
from forumbridge.game.wording.history import undo_title
from forumbridge.language import Text
from forumbridge.message import Message
from rules.sheet import Stat, stat_named
from storage.database import Database
from storage.dice import rolls
from storage.origins import Origin
from storage.sheets import loans
from storage.sheets.characters import Character


@dataclass(frozen=True)
class TrainingOffer:
    """The next rank of a skill or an attribute."""

    ability: Stat
    rank: int
    cost: int | None  # None at the highest rank
    affordable: bool


def _well_named(context: CommandContext, character: Character) -> Character:
    editing.refuse(NameCheck(context.db, catalogue_of(context.rulebook).fields).clashes(character))
    return character


def create_sheet(game: Game, by: str, edit: SheetEdit) -> Character:
    with acting_as(game, by) as context:
        return _well_named(context, editing.create(context, edit))


def approve_presentation(
    game: Game, by: str, name: str, text: str, owner_id: int | None = None
) -> Approved:
    """As ``valider`` does. ``text`` has no BBCode or HTML left."""
    with acting_as(game, by) as context:
        approved = approve(context, name, text, owner_id)
        _well_named(context, approved.character)
        return approved


def edit_sheet(
    game: Game, by: str, character_id: int, version: int, edit: SheetEdit, reason: str = ""
) -> Character:
    """Also renames, sets aliases or the owner, archives and brings back."""
    with acting_as(game, by) as context:
        character = unchanged_since(context, character_id, version)
        if character.topic_id is not None:
            raise refusal(
                "Ce PNJ n'a pas de fiche. Déclarez-le à nouveau dans son sujet.",
                "This NPC has no sheet. Declare it again in its topic.",
            )
        edited = editing.update(context, character, edit, reason)[0]
        # Names that stay are not judged again: a new rulebook may have taken one for a skill.
        return edited if names_of(edited) == names_of(character) else _well_named(context, edited)


def training_offers(character: Character) -> list[TrainingOffer]:
    sheet = character.sheet
    offers = []
    for ability in map(stat_named, sheet.rulebook.abilities if sheet.rulebook.levels else ()):
        cost = growth.training_cost(sheet, ability, 1)
        affordable = (
            cost is not None and cost <= sheet[growth.points_spent_on(ability, sheet.rulebook)]
        )
        offers.append(TrainingOffer(ability, sheet[ability], cost, affordable))
    return offers


def spend_points(
    game: Game,
    by: str,
    character_id: int,
    ability: Stat,
    ranks: int = 1,
    version: int | None = None,
) -> Notice:
    with acting_as(game, by) as context:
        unchanged_since(context, character_id, version)
        return notice(game, [growth.train(context, character_id, ability, ranks)])


@dataclass(frozen=True)
class UndoOffer:
    title: Text  # for the GM: it quotes the line's reason
    played: Origin


def undo_offer(db: Database, command_id: int) -> UndoOffer:
    """What undoing this line means, and where the thing undone was played."""
    chain = undoing.chain_of(db, command_id)
    first = chain.first
    title = undo_title(first, restores=chain.depth(command_id) % 2 == 1)
    roll = rolls.get(db, first.roll_number) if first.roll_number else None
    played = roll.origin if roll and not first.origin.topic_id else first.origin
    return UndoOffer(title + quoted(first.reason) if first.reason else title, played)


def undo(game: Game, by: str, command_id: int, reason: str = "") -> Notice:
    """The notice has the topic and post of what was undone."""
    with acting_as(game, by) as context:
        undone = undoing.undo_command(context, command_id, reason)
        for character in undoing.renamed_by(undone):
            _well_named(context, character)
    origin = undo_offer(game.db, command_id).played
    return replace(notice(game, [undone]), topic_id=origin.topic_id, post_id=origin.post_id)


def sheet_message(game: Game, character: Character) -> Message:
    """As the ``fiche`` tag shows it: with no GM note."""
    shown = SheetShown(character, tuple(loans.open_loans(game.db, character.id)))
    return notice(game, [shown]).message
