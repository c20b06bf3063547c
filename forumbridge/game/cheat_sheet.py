"""The cheat sheet: an example of each tag and of each difficulty."""

from dataclasses import dataclass

from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.features.rolls.examples import roll_tag, sample_ability, short_name
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import Example
from forumbridge.language import Text
from forumbridge.phrases import as_text, phrase
from rules.rulebook import Rulebook

_SITUATIONS: dict[str, Text] = {
    "very_easy": phrase("A shot at arm's length"),
    "easy": phrase("A target in the open"),
    "medium": phrase("A target behind cover"),
    "hard": phrase("A shot over the shoulder, running"),
    "very_hard": phrase("A distant, covered target, with a pistol"),
}


@dataclass(frozen=True)
class CheatSection:
    title: Text
    keywords: tuple[str, ...]
    roles: frozenset[Role]
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class DifficultyExample:
    name: Text
    modifier: int
    example: Example


def cheat_sections(rulebook: Rulebook) -> list[CheatSection]:
    return [
        CheatSection(tag.title, tuple(dict.fromkeys(tag.keywords)), tag.roles, tag.examples)
        for tag in catalogue_of(rulebook).definitions
        if tag.examples
    ]


def difficulty_examples(rulebook: Rulebook) -> list[DifficultyExample]:
    """A game that has the default one's shots and difficulties gets a situation for each."""
    ability = sample_ability(rulebook, "ranged_weapons")
    check = rulebook.check_for(ability.key if ability else None)
    situations = _SITUATIONS if ability and ability.key == "ranged_weapons" else {}
    examples = []
    for key, level in rulebook.difficulties.items():
        tag = roll_tag("Kaël", short_name(ability) if ability else check.name, check, level.name)
        example = Example(situations.get(key, as_text("")), tag)
        examples.append(DifficultyExample(as_text(level.name), level.value, example))
    return examples
