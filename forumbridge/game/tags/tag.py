"""What makes a tag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from forumbridge.game.commands.results import Result
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.grammar.field import AnyField
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.language import Text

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
    new_names_with: AnyField | None = None  # the field that allows a name that nobody has

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.keyword.fr, self.keyword.en, *self.other_keywords)

    @property
    def fields(self) -> tuple[AnyField, ...]:
        return self.required + self.optional


def example(purpose_fr: str, purpose_en: str, tag_fr: str, tag_en: str) -> Example:
    return Example(Text(purpose_fr, purpose_en), Text(tag_fr, tag_en))
