"""Help with writing tags: the odds of a roll, its tag, and the cheat sheet."""

from dataclasses import dataclass, replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import RollPlanned
from forumbridge.game.commands.rolls import rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.errors import refusal
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_TAG_LENGTH, check_length
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.posts import running
from forumbridge.game.posts.running import WrongTag
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.catalogue import DEFINITIONS
from forumbridge.game.tags.definitions.roll import ROLL
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import Example
from forumbridge.game.text.folding import DOUBLE_QUOTES
from forumbridge.game.text.phrases import Value, joined, phrase
from forumbridge.game.text.vocabulary import DIFFICULTIES, SKILLS
from forumbridge.game.wording.rolls import threshold_breakdown
from forumbridge.language import Text
from rules.roll import Difficulty
from storage import characters
from storage.database import dry_run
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


def _tag(terms: Terms, who: str) -> Text:
    note = terms.note.translate(_SAFE_IN_NOTE)
    harm = Text("brut", "raw") if terms.raw else Text("dégâts", "damage")
    fields: list[tuple[object, Value]] = [
        (True, joined(" ", [ROLL.keyword, who])),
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


def odds(game: Game, order: RollOrder, whole_batch: bool = False) -> Odds:
    """No die is cast and nothing is stored. ``whole_batch``: the tag names the NPC's batch."""
    context = CommandContext(game, Origin(game.now, "", Source.PAGE))
    planned = rolling.plan(context, order)
    terms = planned.terms
    check_spelling(terms.character, "name")
    ids = [each for each in (order.character_id, order.target_id) if each]
    named = {each.id: each for each in characters.several(game.db, ids)}
    roller = named.get(order.character_id or 0)
    batch = roller.batch if roller and whole_batch else None
    tag = _tag(terms, batch or terms.character).say(game.language)
    check_length(terms.note, MAX_TAG_LENGTH - len(tag) + len(terms.note), "note")
    unconscious = rolling.is_unconscious(context, order.character_id)
    if not unconscious:
        topic_id = next((each.topic_id for each in named.values() if each.topic_id), 0)
        _check_runs_as_shown(context, tag, topic_id, terms, bool(batch))
    breakdown = threshold_breakdown(terms)
    return Odds(terms.threshold, planned.success_percent, breakdown, unconscious, tag)


def _check_runs_as_shown(
    context: CommandContext, tag: str, topic_id: int, terms: Terms, for_several: bool
) -> None:
    """A name such as "Agent secret" or "Garde x2" would be read as something else."""
    post = RunningPost(context, Author(None, "", Role.GM), topic_id, "draft", 0, draft=True)
    with dry_run(context.db):
        results = running.run(post, tag)
    ran = [] if isinstance(results, WrongTag) else results
    planned = [replace(x.terms, note=terms.note) for x in ran if isinstance(x, RollPlanned)]
    if not (terms in planned if for_several else planned == [terms]):
        raise refusal(
            "Une balise ne lirait pas « {name} » comme ce nom-là, ou mêle les PNJ de deux sujets. "
            "Choisissez un autre nom, ou lancez le dé depuis la page Jets.",
            'A tag would not read "{name}" as that name, or mixes the NPCs of two topics. Choose '
            "another name, or roll from the Rolls page.",
            name=terms.character,
        ).about("character_id" if terms.character_id else "name")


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
