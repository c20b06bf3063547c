"""What every step of a round, and every tap of the GM's, works with."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from forumbridge.config import Config
from forumbridge.forum.abilities import LinksTopics
from forumbridge.forum.board import Board, OfflineBoard
from forumbridge.forum.markup.render import Markup
from forumbridge.game.dice import keyed_dice
from forumbridge.game.game import Game
from forumbridge.game.tags.authors import Role
from forumbridge.language import Language
from forumbridge.message import ReplyStyle
from forumbridge.worker.clock import Clock, read_clock, system_clock
from rules.house import HouseRules
from storage import progress
from storage.database import Database
from storage.progress import ClockReading
from storage.secret import dice_secret


def offline_game(db: Database, config: Config | None = None, clock: Clock = system_clock) -> Game:
    """Return the game alone. Sheets can be kept before any board is configured."""

    house_rules = config.house_rules if config else HouseRules()
    language = config.language if config else Language.FR
    style = config.replies.style if config else ReplyStyle.DETAILED
    return Game(db, house_rules, language, clock(), keyed_dice(dice_secret(db)), style=style)


def sheets_address(config: Config, board: OfflineBoard) -> str:
    """Return the address of the sheets topic, or nothing if there is none."""
    topic_id = config.sync.sheets_topic
    return board.topic_url(topic_id) if topic_id and isinstance(board, LinksTopics) else ""


@dataclass(frozen=True)
class Campaign:
    """Enough to run posts and queue replies. It can make no request."""

    db: Database
    config: Config
    board: OfflineBoard
    clock: Clock = system_clock

    def now(self) -> datetime:
        """Return the steady time, for every wait. ``clock`` is for dates."""
        return read_clock(self.clock, self._last_reading).steady

    @cached_property
    def _last_reading(self) -> ClockReading | None:
        return progress.last_clock_reading(self.db)

    def game(self) -> Game:
        return offline_game(self.db, self.config, self.clock)

    @cached_property
    def markup(self) -> Markup:
        traits, accent = self.board.traits, self.config.replies.accent
        return Markup(
            self.board.escape,
            traits.small,
            traits.folded,
            accent,
            sheets_address(self.config, self.board),
        )

    def role_of(self, account_id: int | None) -> Role:
        if account_id in self.config.forum.gm_ids:
            return Role.GM
        return Role.NPC if account_id in self.config.forum.npc_ids else Role.PLAYER

    def trusts(self, account_id: int | None) -> bool:
        return self.role_of(account_id) is not Role.PLAYER


@dataclass(frozen=True)
class OnlineCampaign(Campaign):
    """For the steps that read the board or post to it."""

    board: Board
