"""What players see of the game: in the sheets topic, in their profiles and on their pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, sqrt

from forumbridge.folding import fold, key_of
from forumbridge.game.dice import D20
from forumbridge.game.features import sheets
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.results import Lines, Part, message_of, quiet, strong, verdict
from forumbridge.game.vocabulary import label_of
from forumbridge.language import Text
from forumbridge.message import Message
from rules.sheet import Tally
from storage import characters, names, roll_log, rulebooks
from storage.characters import Character, CharacterKind, Detail
from storage.database import Database
from storage.names import Usage

BAR_LENGTH = 10
_NOBODY = Text("Aucun personnage pour le moment.", "No characters yet.")


@dataclass(frozen=True)
class Figure:
    """One value of a sheet, which a profile's field may show."""

    value: int | str
    # Where a bar ends.
    maximum: int | None = None
    is_gauge: bool = False

    @property
    def text(self) -> str:
        return f"{self.value}/{self.maximum}" if self.is_gauge else str(self.value)


@dataclass(frozen=True)
class PublishedSheet:
    character: Character
    # By the keys of ``figure_names``.
    figures: dict[str, Figure]
    lines: Lines


def published_sheet(game: Game, character: Character) -> PublishedSheet:
    """All that the topic and the profiles show comes from here. It holds no GM note."""
    sheet = character.sheet
    rulebook, figures = sheet.rulebook, {"grade": Figure(character.grade)}
    for key in rulebook.gauges:
        figures[key] = Figure(sheet[key], sheet.maximum(key), is_gauge=True)
    if rulebook.levels:
        figures["xp"] = Figure(sheet[Tally.XP], rulebook.levels.xp_for(sheet.level + 1))
        figures["level"] = Figure(sheet.level)
    if rulebook.money:
        figures["credits"] = Figure(sheet[Tally.CREDITS])
    return PublishedSheet(character, figures, sheets.shown(game.db, character).lines())


def figure_names(game: Game) -> dict[str, Text]:
    """Return the figures that this game's sheets have, by their keys in the configuration."""
    rulebook = game.rulebook
    names = {key: label_of(key, rulebook) for key in rulebook.gauges}
    if rulebook.levels:
        names |= {"xp": label_of(Tally.XP, rulebook), "level": Text("Niveau", "Level")}
    if rulebook.money:
        names["credits"] = label_of(Tally.CREDITS, rulebook)
    return names | {"grade": label_of(Detail.GRADE, rulebook)}


def player_characters(game: Game) -> list[Character]:
    """Return the player characters in play, oldest first."""
    return [
        x for x in characters.all_sheets(game.db) if x.kind is CharacterKind.PC and not x.archived
    ]


def profile_characters(game: Game, chosen_ids: Sequence[int]) -> dict[int, Character]:
    """Return the character to show for each account: the one chosen for that player, or else their
    oldest.
    """
    shown: dict[int, Character] = {}
    for character in sorted(player_characters(game), key=lambda x: x.id not in chosen_ids):
        if character.owner_id:
            shown.setdefault(character.owner_id, character)
    return shown


def party_message(game: Game) -> Message:
    """Return the party at a glance, then each sheet."""
    party = sorted(player_characters(game), key=lambda character: fold(character.name))
    cards, names = [published_sheet(game, each) for each in party], figure_names(game)
    glance = [line for sheet in cards for line in _at_a_glance(sheet, names)]
    blocks = [glance, *(sheet.lines for sheet in cards)]
    if not cards:
        blocks = [[[_NOBODY]]]
    return message_of(blocks, game.language)


def _at_a_glance(sheet: PublishedSheet, names: dict[str, Text]) -> Lines:
    """The bar leads, so that the bars line up in any font."""
    return [
        [
            *_bar(figure.value, figure.maximum),
            " ",
            strong(sheet.character.name),
            " ",
            figure.text,
            " ",
            names[key],
        ]
        for key, figure in sheet.figures.items()
        if figure.is_gauge and figure.maximum and isinstance(figure.value, int)
    ]


def _bar(value: int, maximum: int) -> list[Part]:
    """Draw a bar that is full only at the maximum, and empty only at 0."""
    filled = max(min(value, maximum) * BAR_LENGTH // maximum, 1) if value > 0 else 0
    return [verdict("█" * filled, 2 * value > maximum), quiet("░" * (BAR_LENGTH - filled))]


# Ten for each face: below that, the normal law is too rough to give a range.
ENOUGH_DICE = 10 * D20
_MOST_SIDES_CHARTED = 100


@dataclass(frozen=True)
class DiceTally:
    """The dice that everyone has seen, beside what a fair die would give."""

    counts: dict[int, int]
    sides: int = D20

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def enough(self) -> int:
        return ENOUGH_DICE * self.sides // D20

    @property
    def expected(self) -> float:
        return self.total / self.sides

    @property
    def usual_range(self) -> tuple[int, int] | None:
        """Return where a fair die leaves a face's count about 19 times out of 20."""
        if self.total < self.enough:
            return None
        spread = 1.96 * sqrt(self.expected * (1 - 1 / self.sides))
        return ceil(self.expected - spread - 0.5), floor(self.expected + spread + 0.5)


def dice_to_chart(db: Database) -> list[int]:
    """List the dice by their sides: that of the game's first check, then the others that were
    thrown.
    """
    terms = rulebooks.current(db).first_check.dice.dice
    own = [term.sides for term in terms if isinstance(term.sides, int)]
    found = dict.fromkeys([*own, *roll_log.dice_thrown(db)])
    return [sides for sides in found if 1 < sides <= _MOST_SIDES_CHARTED] or [D20]


def dice_tally(db: Database, sides: int | None = None) -> DiceTally:
    """Count the faces of one die, by default the game's own."""
    offered = dice_to_chart(db)
    sides = sides if sides and sides in offered else offered[0]
    return DiceTally(roll_log.face_counts(db, sides), sides)


def player_character(db: Database, name: str) -> Character | None:
    """Find a player character by name, since the gaps between ids would tell how many NPCs there
    are.
    """
    bearers = names.matching(db, None, [key_of(name[: 2 * MAX_NAME_LENGTH])])
    found = characters.several(db, [n.character_id for n in bearers if n.usage is Usage.NAME])
    return next(
        (each for each in found if each.kind is CharacterKind.PC and not each.archived), None
    )
