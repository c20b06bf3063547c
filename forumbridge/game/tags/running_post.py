"""What the tags of one post share while they run."""

from dataclasses import dataclass

from forumbridge.game.commands.writer import Books
from forumbridge.game.errors import GameError
from forumbridge.game.limits import MAX_DICE
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.authors import Author
from forumbridge.game.text.phrases import phrase


@dataclass
class Turn:
    books: Books
    author: Author
    topic_id: int
    key: str
    last_earlier_roll: int
    next_place: int = 0
    npcs_declared: int = 0
    draft: bool = False  # then no die is cast

    @property
    def roster(self) -> Roster:
        return Roster(self.books.db, self.topic_id)

    def take_places(self, count: int) -> range:
        """A roll keeps its place even if it is skipped, so no die depends on another."""
        if self.next_place + count > MAX_DICE:
            raise GameError(
                phrase(
                    "Un message lance {most} dés au plus. Répartissez-les sur plusieurs messages.",
                    "A post rolls {most} dice at most. Spread them over several posts.",
                    most=MAX_DICE,
                )
            )
        self.next_place += count
        return range(self.next_place - count, self.next_place)
