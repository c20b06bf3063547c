"""Help with writing tags: the odds of a roll, its tag, and the cheat sheet."""

from dataclasses import dataclass

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.rolls import rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_TAG_LENGTH, check_length
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.catalogue import DEFINITIONS
from forumbridge.game.tags.definitions.roll import ROLL
from forumbridge.game.tags.tag import Example
from forumbridge.game.text.folding import DOUBLE_QUOTES
from forumbridge.game.text.phrases import Value, joined, phrase
from forumbridge.game.text.vocabulary import DIFFICULTIES, SKILLS
from forumbridge.game.wording.rolls import threshold_breakdown
from forumbridge.language import Text
from rules.roll import Difficulty
from storage.origins import Origin, Source
from storage.rolls import Terms

_SITUATIONS = {
    Difficulty.VERY_EASY: Text("Un tir à bout portant", "A shot at arm's length"),
    Difficulty.EASY: Text("Une cible à découvert", "A target in the open"),
    Difficulty.MEDIUM: Text("Une cible à couvert", "A target behind cover"),
    Difficulty.HARD: Text("Un tir en arrière, en courant", "A shot over the shoulder, running"),
    Difficulty.VERY_HARD: Text(
        "Au pistolet, une cible lointaine et à couvert", "A distant, covered target, with a pistol"
    ),
}
_SAFE_IN_NOTE = str.maketrans({**dict.fromkeys(DOUBLE_QUOTES, "'"), "[": "(", "]": ")"})


@dataclass(frozen=True)
class Odds:
    threshold: int
    success_percent: int
    working: Text
    unconscious: bool  # the roll would be skipped
    tag: str  # in the language of the topics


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


def _tag(terms: Terms) -> Text:
    note = terms.note.translate(_SAFE_IN_NOTE)
    harm = Text("brut", "raw") if terms.raw else Text("dégâts", "damage")
    fields: list[tuple[object, Value]] = [
        (True, joined(" ", [ROLL.keyword, terms.character])),
        (True, SKILLS[terms.skill]),
        (terms.rank_given, phrase("rang {n}", "rank {n}", n=terms.rank)),
        (terms.difficulty is not Difficulty.MEDIUM, DIFFICULTIES[terms.difficulty]),
        (terms.bonus, f"+{terms.bonus}"),
        (terms.modifier, f"mod {terms.modifier:+}"),
        (terms.target, phrase("sur {name}", "on {name}", name=terms.target)),
        (terms.damage is not None, joined(" ", [harm, str(terms.damage)])),
        (note, f'"{note}"'),
        (terms.secret, "secret"),
    ]
    return joined("", ["[", joined(" | ", [text for given, text in fields if given]), "]"])


def odds(game: Game, order: RollOrder) -> Odds:
    """No die is cast and nothing is stored."""
    context = CommandContext(game, Origin(game.now, "", Source.PAGE))
    planned = rolling.plan(context, order)
    terms = planned.terms
    check_spelling(terms.character, "name")
    tag = _tag(terms).say(game.language)
    check_length(terms.note, MAX_TAG_LENGTH - len(tag) + len(terms.note), "note")
    unconscious = rolling.is_unconscious(context, order.character_id)
    breakdown = threshold_breakdown(terms)
    return Odds(terms.threshold, planned.success_percent, breakdown, unconscious, tag)


def cheat_sheet() -> list[CheatSection]:
    return [
        CheatSection(tag.title, tuple(dict.fromkeys(tag.keywords)), tag.roles, tag.examples)
        for tag in DEFINITIONS
    ]


def difficulty_examples() -> list[DifficultyExample]:
    examples = []
    for difficulty, name in DIFFICULTIES.items():
        tag = phrase("[jet Kaël | Tir | {name}]", "[roll Kaël | Ranged | {name}]", name=name)
        example = Example(_SITUATIONS[difficulty], tag)
        examples.append(DifficultyExample(name, difficulty.modifier, example))
    return examples
