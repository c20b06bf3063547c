"""What makes a tag, and what the tags of one post share while they run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_DICE, MAX_PLAYER_ROLLS
from forumbridge.game.names.roster import Roster
from forumbridge.game.results import Result
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.fields import Field
from forumbridge.game.tags.lexicon import key_in_lexicon
from forumbridge.game.tags.reading import Grammar, Reading
from forumbridge.language import Text
from forumbridge.phrases import Value, phrase
from rules.rulebook import Item, Rulebook


@dataclass
class RunningPost:
    context: CommandContext
    author: Author
    topic_id: int
    key: str
    last_earlier_roll: int
    # Accepts or declines the requests that a tag names. They are tags, which no feature can run.
    decide: Callable[["RunningPost", Reading, bool], Sequence[Result]]
    next_place: int = 0
    npcs_declared: int = 0
    draft: bool = False  # then no die is cast
    last_earlier_command: int | None = None
    # By holder, the items that the rolls which were not made would have spent.
    unspent: tuple[tuple[int, Item], ...] = ()

    @property
    def roster(self) -> Roster:
        is_player = self.author.role is Role.PLAYER
        player_id = self.author.account_id if is_player else None
        return Roster(self.context.db, self.topic_id, for_player=is_player, player_id=player_id)

    @cached_property
    def rulebook(self) -> Rulebook:
        return self.context.rulebook

    def take_places(self, count: int) -> range:
        """A roll keeps its place even if it is skipped, so no die depends on another."""
        if self.next_place + count > MAX_DICE:
            raise refusal(
                "A post rolls {most} dice at most. Spread them over several posts.", most=MAX_DICE
            )
        if self.author.role is Role.PLAYER and self.next_place + count > MAX_PLAYER_ROLLS:
            raise refusal("A player makes {most} rolls at most in a post.", most=MAX_PLAYER_ROLLS)
        self.next_place += count
        return range(self.next_place - count, self.next_place)


GM_ONLY = frozenset({Role.GM})
NARRATORS = frozenset({Role.GM, Role.NPC})
OWNERS_TOO = frozenset(Role)


@dataclass(frozen=True)
class Example:
    purpose: Text
    tag: Text


@dataclass(frozen=True, eq=False)
class TagDefinition:
    keyword: Text
    title: Text
    examples: tuple[Example, ...]
    required: tuple[Field[Any], ...]
    optional: tuple[Field[Any], ...]
    effect: Callable[[RunningPost, Reading], Sequence[Result]]
    roles: frozenset[Role] = NARRATORS
    other_keywords: tuple[str, ...] = ()
    # Each set of fields that leaves no doubt even with no keyword: fields' names, or senses.
    implied_by: tuple[frozenset[str], ...] = ()
    # As in ``Grammar``. An empty name among them welcomes a new name always.
    new_names_with: tuple[str, ...] = ()
    has_one_name: bool = False
    may_be_bare: bool = False  # then its keyword alone lacks no field
    # Its keyword names a value, so that "[PV Kaël : 35]" only states a figure.
    names_a_value: bool = False
    # Out of its place, such as a fight, and with a capital, it is a heading of the story.
    is_in_place: Callable[[Reading], bool] | None = None
    # Whether a player may post this very tag, where ``roles`` alone does not settle it.
    is_for_players: Callable[[Rulebook, Reading], bool] | None = None
    # For a tag about an earlier roll: the rulebook that its fields belong to.
    rulebook_of: Callable[[RunningPost, Reading], Rulebook | None] | None = None

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.keyword.fr, self.keyword.en, *self.other_keywords)

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(
            frozenset(map(key_in_lexicon, self.keywords)),
            self.required,
            self.optional,
            self.new_names_with,
            self.has_one_name,
            self.may_be_bare,
        )

    def is_open(self, rulebook: Rulebook, reading: Reading) -> bool:
        """Tell whether a player may post this tag about their own characters."""
        if Role.PLAYER not in self.roles:
            return False
        return self.is_for_players is None or self.is_for_players(rulebook, reading)


def example(purpose: str, tag: str, **values: Value) -> Example:
    """``values`` are filled in as by ``phrase``."""
    return Example(phrase(purpose, **values), phrase(tag, **values))
