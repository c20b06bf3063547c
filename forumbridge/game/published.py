"""What players see of the game: in the sheets topic, in their profiles and on their pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, sqrt

from forumbridge.folding import fold, key_of
from forumbridge.game.composer import carrying, character_record, game_record, packed, ware_record
from forumbridge.game.dice import D20
from forumbridge.game.features import bounties, sheets
from forumbridge.game.features.gauges import state_of_gauges
from forumbridge.game.features.items import SHOP_TITLE, ShopShown, for_sale
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.results import Part, heading, message_of, strong
from forumbridge.game.vocabulary import label_of
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.phrases import labelled, phrase
from rules.rulebook import Rulebook
from rules.sheet import Tally
from storage import characters, names, roll_log, rulebooks
from storage.characters import Character, CharacterKind, Detail
from storage.database import Database
from storage.names import Usage

_NOBODY = phrase("No characters yet.")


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


def figures_shown(character: Character) -> dict[str, Figure]:
    """Return what a profile may show of a character, by the keys of ``figure_names``."""
    sheet = character.sheet
    rulebook, figures = sheet.rulebook, {"grade": Figure(character.grade)}
    for key in rulebook.gauges:
        if sheet.has(key):
            figures[key] = Figure(sheet[key], sheet.maximum(key), is_gauge=True)
    if rulebook.levels:
        figures["xp"] = Figure(sheet[Tally.XP], rulebook.levels.xp_for(sheet.level + 1))
        figures["level"] = Figure(sheet.level)
    if rulebook.money:
        figures["credits"] = Figure(sheet[Tally.CREDITS])
    return figures


def figure_names(rulebook: Rulebook) -> dict[str, Text]:
    """Return the figures that this game's sheets have, by their keys in the configuration."""
    names = {key: label_of(key, rulebook) for key in rulebook.gauges}
    if rulebook.levels:
        names |= {"xp": label_of(Tally.XP, rulebook), "level": phrase("Level")}
    if rulebook.money:
        names["credits"] = label_of(Tally.CREDITS, rulebook)
    return names | {"grade": label_of(Detail.GRADE, rulebook)}


def player_characters(game: Game) -> list[Character]:
    """Return the player characters in play, oldest first."""
    return [
        x for x in characters.all_sheets(game.db) if x.kind is CharacterKind.PC and not x.archived
    ]


def profile_characters(game: Game, chosen_ids: Sequence[int]) -> dict[int, Character]:
    """Return the character to show for each account: the chosen one, or else the oldest."""
    shown: dict[int, Character] = {}
    for character in sorted(player_characters(game), key=lambda x: x.id not in chosen_ids):
        if character.owner_id:
            shown.setdefault(character.owner_id, character)
    return shown


def party_message(game: Game, narrators: Sequence[int] = ()) -> Message:
    """Return the party at a glance, each sheet, the prices on heads, and the shop.

    Each carries what the dice button needs, such as the accounts of the ``narrators``.
    """
    rulebook, language = game.rulebook, game.language
    party = sorted(player_characters(game), key=lambda character: fold(character.name))
    glance = [heading(phrase("The party")), *(map(_at_a_glance, party) if party else [[_NOBODY]])]
    told = [(glance, game_record(rulebook, language, narrators))]
    told += ((sheets.shown(game, each).lines(), character_record(each, language)) for each in party)
    if notices := bounties.notices(game.db) if rulebook.money else []:
        lines = [
            heading(bounties.WANTED_TITLE),
            *(parts for each in notices for parts in each.notice()),
        ]
        told.append((lines, {"wanted": [each.character.name for each in notices]}))
    blocks = [carrying(message_of([lines], language), record).blocks[0] for lines, record in told]
    if wares := for_sale(rulebook):
        rows = (
            ShopShown(rulebook).row(x, packed(ware_record(rulebook, x, language))) for x in wares
        )
        blocks += message_of([[heading(SHOP_TITLE), *rows]], language).blocks
    return Message(tuple(blocks))


def _at_a_glance(character: Character) -> list[Part]:
    state = state_of_gauges(character, ())
    return [strong(character.name), labelled("", state) if state.fr else ""]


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
    """List the dice by their sides: the first check's, then the others that were thrown."""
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
    """Find a player character by name, since gaps between ids would count the NPCs."""
    bearers = names.matching(db, None, [key_of(name[: 2 * MAX_NAME_LENGTH])])
    found = characters.several(db, [n.character_id for n in bearers if n.usage is Usage.NAME])
    return next(
        (each for each in found if each.kind is CharacterKind.PC and not each.archived), None
    )
