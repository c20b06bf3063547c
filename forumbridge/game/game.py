"""One campaign's game at one moment: its data, its rules, its language and its dice."""

from dataclasses import dataclass
from datetime import datetime

from forumbridge.game.dice import Dice
from forumbridge.language import Language
from rules.house import HouseRules
from storage.database import Database


@dataclass(frozen=True)
class Game:
    db: Database
    house_rules: HouseRules
    language: Language
    now: datetime
    dice: Dice
