"""What the board shows of a sheet: in the sheets topic, and in its player's profile."""

from collections.abc import Sequence
from dataclasses import dataclass

from forumbridge.game.commands.results import SheetShown
from forumbridge.game.game import Game
from forumbridge.game.text.folding import fold
from forumbridge.game.text.vocabulary import label_of
from forumbridge.game.wording.lines import Lines, Part, lines_of, message_of, quiet, strong, verdict
from forumbridge.language import Text
from forumbridge.message import Message
from rules.sheet import Tally
from storage.sheets import characters, loans
from storage.sheets.characters import Character, Detail, Kind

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
    shown = SheetShown(character, tuple(loans.open_loans(game.db, character.id)))
    return PublishedSheet(character, figures, lines_of(shown))


def figure_names(game: Game) -> dict[str, Text]:
    """The figures that this game's sheets have, by their keys in the configuration."""
    rulebook = game.rulebook
    names = {key: label_of(key, rulebook) for key in rulebook.gauges}
    if rulebook.levels:
        names |= {"xp": label_of(Tally.XP, rulebook), "level": Text("Niveau", "Level")}
    if rulebook.money:
        names["credits"] = label_of(Tally.CREDITS, rulebook)
    return names | {"grade": label_of(Detail.GRADE, rulebook)}


def player_characters(game: Game) -> list[Character]:
    """Those in play, oldest first."""
    return [x for x in characters.all_sheets(game.db) if x.kind is Kind.PC and not x.archived]


def profile_characters(game: Game, chosen_ids: Sequence[int]) -> dict[int, Character]:
    """By account: the one chosen for that player, or else their oldest."""
    shown: dict[int, Character] = {}
    for character in sorted(player_characters(game), key=lambda x: x.id not in chosen_ids):
        if character.owner_id:
            shown.setdefault(character.owner_id, character)
    return shown


def party_message(game: Game) -> Message:
    """The party at a glance, then each sheet."""
    party = sorted(player_characters(game), key=lambda character: fold(character.name))
    sheets, names = [published_sheet(game, each) for each in party], figure_names(game)
    glance = [line for sheet in sheets for line in _at_a_glance(sheet, names)]
    blocks = [glance, *(sheet.lines for sheet in sheets)]
    if not sheets:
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
    """Full only at the maximum, and empty only at 0."""
    filled = max(min(value, maximum) * BAR_LENGTH // maximum, 1) if value > 0 else 0
    return [verdict("█" * filled, 2 * value > maximum), quiet("░" * (BAR_LENGTH - filled))]
