"""One campaign's game at one moment: its data, its rules, its language and its dice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from forumbridge.game.dice import D20, Dice, OtherDice, keyed_other_dice
from forumbridge.language import Language
from forumbridge.message import ReplyStyle
from rules.dice.throwing import Draw, FaceOf
from rules.house import HouseRules
from rules.rulebook import Rulebook
from storage import rulebooks
from storage.database import Database
from storage.secret import dice_secret


@dataclass(frozen=True)
class Game:
    db: Database
    house_rules: HouseRules
    language: Language
    now: datetime
    dice: Dice  # the first d20 of each roll
    other_dice: OtherDice | None = None  # by default, keyed by the campaign's secret
    style: ReplyStyle = ReplyStyle.DETAILED
    # In a replay: the numbers that the board shows for the rolls to come.
    roll_numbers: Iterator[int] = field(default_factory=lambda: iter(()))

    @property
    def rulebook(self) -> Rulebook:
        """Return the rulebook in force."""
        return rulebooks.current(self.db)

    def faces(self, key: str, place: int, purpose: str = "") -> FaceOf:
        """Return the faces of the roll at this place, or with ``purpose`` its effect's."""

        def face_of(draw: Draw) -> int:
            if not purpose and draw == Draw(D20):
                return self.dice(key, place)
            others = self.other_dice or keyed_other_dice(dice_secret(self.db))
            return others(key, place, purpose, draw)

        return face_of
