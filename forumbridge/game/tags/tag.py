"""What makes a tag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from forumbridge.game.commands.results import Result
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.grammar.field import AnyField
from forumbridge.game.tags.grammar.reading import Reading, Regroup
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.text.phrases import Value, phrase
from forumbridge.language import Text
from rules.rulebook import Rulebook

GM_ONLY = frozenset({Role.GM})
NARRATORS = frozenset({Role.GM, Role.NPC})
OWNERS_TOO = frozenset(Role)


@dataclass(frozen=True)
class Example:
    purpose: Text
    tag: Text


@dataclass(frozen=True)
class TagDefinition:
    keyword: Text
    title: Text
    examples: tuple[Example, ...]
    required: tuple[AnyField, ...]
    optional: tuple[AnyField, ...]
    effect: Callable[[RunningPost, Reading], Sequence[Result]]
    roles: frozenset[Role] = NARRATORS
    other_keywords: tuple[str, ...] = ()
    # The field, or the fields, that allow a name that nobody has.
    new_names_with: AnyField | tuple[AnyField, ...] | None = None
    # Whether a bracket with its keyword is a tag at all, in place of the rule of posts/prose.py.
    is_meant: Callable[[Reading], bool] | None = None
    # Whether a player may post this very tag, where ``roles`` alone does not settle it.
    is_for_players: Callable[[Rulebook, Reading], bool] | None = None
    # For a tag about an earlier roll: the rulebook that its fields belong to.
    rulebook_of: Callable[[RunningPost, Reading], Rulebook | None] | None = None
    # For the second tag of a keyword: whether its reading is meant, rather than the first tag's.
    takes_over: Callable[[RunningPost, Reading, Reading], bool] | None = None
    # Gives a piece to another field, where its meaning depends on what it follows.
    regroup: Regroup | None = None
    may_be_bare: bool = False  # then its keyword alone lacks no field

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.keyword.fr, self.keyword.en, *self.other_keywords)

    def is_open(self, rulebook: Rulebook, reading: Reading) -> bool:
        """To a player, about their own characters."""
        is_allowed = self.is_for_players is None or self.is_for_players(rulebook, reading)
        return Role.PLAYER in self.roles and is_allowed

    @property
    def fields(self) -> tuple[AnyField, ...]:
        return self.required + self.optional


def example(purpose_fr: str, purpose_en: str, tag_fr: str, tag_en: str, **values: Value) -> Example:
    """``values`` are filled in as by ``phrase``."""
    return Example(phrase(purpose_fr, purpose_en, **values), phrase(tag_fr, tag_en, **values))
