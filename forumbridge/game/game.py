"""What every command needs."""

from dataclasses import dataclass
from datetime import datetime

from forumbridge.game.dice import Dice
from forumbridge.language import Language
from rules.house import HouseRules
from storage.database import Database


@dataclass(frozen=True)
class Table:
    db: Database
    house_rules: HouseRules
    language: Language
    now: datetime
    dice: Dice
