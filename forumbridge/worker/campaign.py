"""What every step of a round, and every click of the GM's, works with."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from forumbridge.config import Config
from forumbridge.forum.board import Board
from forumbridge.game.dice import keyed_dice
from forumbridge.game.game import Table
from forumbridge.game.tags.authors import Role
from forumbridge.language import Language
from rules.house import HouseRules
from storage.database import Database
from storage.secret import dice_secret

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


def offline_table(db: Database, config: Config | None = None, clock: Clock = system_clock) -> Table:
    """The game alone. Sheets can be kept before any board is configured."""
    house_rules = config.house_rules if config else HouseRules()
    language = config.language if config else Language.FR
    return Table(db, house_rules, language, clock(), keyed_dice(dice_secret(db)))


@dataclass(frozen=True)
class Campaign:
    db: Database
    config: Config
    board: Board
    clock: Clock = system_clock

    def table(self) -> Table:
        return offline_table(self.db, self.config, self.clock)

    def role_of(self, account_id: int | None) -> Role:
        if account_id in self.config.forum.gm_ids:
            return Role.GM
        return Role.NPC if account_id in self.config.forum.npc_ids else Role.PLAYER

    def trusts(self, account_id: int | None) -> bool:
        return self.role_of(account_id) is not Role.PLAYER
