"""What the tags of one post share while they run."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.things.inventory import check_holds
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_DICE, MAX_PLAYER_ROLLS
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.authors import Author, Role
from rules.rulebook import Item, Rulebook


@dataclass
class RunningPost:
    context: CommandContext
    author: Author
    topic_id: int
    key: str
    last_earlier_roll: int
    next_place: int = 0
    npcs_declared: int = 0
    draft: bool = False  # then no die is cast
    last_earlier_command: int | None = None
    unspent: tuple[
        tuple[int, Item], ...
    ] = ()  # by holder, what the rolls not made would have spent

    @property
    def roster(self) -> Roster:
        is_player = self.author.role is Role.PLAYER
        player_id = self.author.account_id if is_player else None
        return Roster(self.context.db, self.topic_id, for_player=is_player, player_id=player_id)

    @cached_property
    def rulebook(self) -> Rulebook:
        return self.context.rulebook

    def check_unspent(self) -> None:
        """A post is judged as if every roll were made, or who fell would decide its refusal."""
        for (character_id, item), count in Counter(self.unspent).items():
            holder = self.context.character(character_id)
            check_holds(holder, item, promised=count - 1)

    def take_places(self, count: int) -> range:
        """A roll keeps its place even if it is skipped, so no die depends on another."""
        if self.next_place + count > MAX_DICE:
            raise refusal(
                "Un message lance {most} dés au plus. Répartissez-les sur plusieurs messages.",
                "A post rolls {most} dice at most. Spread them over several posts.",
                most=MAX_DICE,
            )
        if self.author.role is Role.PLAYER and self.next_place + count > MAX_PLAYER_ROLLS:
            raise refusal(
                "Un joueur fait {most} jets au plus par message.",
                "A player makes {most} rolls at most in a post.",
                most=MAX_PLAYER_ROLLS,
            )
        self.next_place += count
        return range(self.next_place - count, self.next_place)
