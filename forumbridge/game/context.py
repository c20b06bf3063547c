"""What every command works with."""

from dataclasses import dataclass, field
from functools import cached_property

from forumbridge.game.errors import StaleSheet, refusal
from forumbridge.game.game import Game
from forumbridge.game.names.ownership import archived
from forumbridge.game.vocabulary import label_of
from rules.rulebook import Rulebook
from rules.sheet import Stat, stats_of
from storage import characters, fight_steps, loans
from storage.characters import Character
from storage.database import Database
from storage.loans import Loan
from storage.origins import Origin


@dataclass(frozen=True)
class CommandContext:
    """The game, and who is acting on it from which post or form. Its lookups refuse in words."""

    game: Game
    origin: Origin
    newcomers: set[int] = field(default_factory=set, compare=False)  # created under this context
    renamed: set[int] = field(default_factory=set, compare=False)  # given other names under it

    @property
    def db(self) -> Database:
        return self.game.db

    @property
    def rulebook(self) -> Rulebook:
        return self.game.rulebook

    def require(self, stat: Stat) -> None:
        """Refuse what the game leaves out, which a page opened earlier may still offer."""
        if stat not in stats_of(self.rulebook):
            raise refusal("This game has no “{stat}”.", stat=label_of(stat, self.rulebook))

    @cached_property
    def apart(self) -> int:
        """The id of the topic that it comes from, if that topic keeps its own gauges. Or else 0."""
        return fight_steps.apart(self.db, self.origin.topic_id)

    def character(self, character_id: int) -> Character:
        """Return the character, with the gauges that count in this topic."""
        return self.stored(character_id).seen_from(self.apart)

    def stored(self, character_id: int) -> Character:
        found = characters.get(self.db, character_id)
        if found is None:
            error = refusal("There is no such character.")
            raise error.about("character_id")
        return found

    def in_play(self, character_id: int) -> Character:
        character = self.character(character_id)
        if character.archived:
            raise archived(character.name).about("character_id")
        return character

    def with_sheet(self, character_id: int) -> Character:
        """Return the character, and refuse a topic's NPC, which has no XP or money."""
        character = self.in_play(character_id)
        if character.topic_id is not None:
            raise refusal(
                "{name} is an NPC of this topic, with no sheet: it has no XP or credits.",
                name=character.name,
            ).about("character_id")
        return character

    def loan(self, loan_id: int | None) -> Loan:
        found = None if loan_id is None else loans.get(self.db, loan_id)
        if found is None:
            raise refusal("There is no such loan.").about("loan_id")
        return found

    def unchanged_since(self, character_id: int, version: int | None) -> Character:
        """Refuse a form that was opened on another ``version`` of the sheet."""
        character = self.character(character_id)
        if version not in (None, character.version):
            raise StaleSheet(character.name)
        return character
