"""Help with writing tags: the odds of a roll, its tag, and the cheat sheet."""

from dataclasses import dataclass, replace

from forumbridge.folding import DOUBLE_QUOTES
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features.rolls import rolling
from forumbridge.game.features.rolls.examples import roll_tag, sample_ability, short_name
from forumbridge.game.features.rolls.orders import RollOrder, order_of
from forumbridge.game.features.rolls.rolling import RollPlanned, odds_lines
from forumbridge.game.features.rolls.wording import threshold_breakdown
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_TAG_LENGTH, check_length
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.posts import running
from forumbridge.game.posts.running import WrongTag
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.definition import Example, RunningPost
from forumbridge.game.vocabulary import name_of
from forumbridge.language import Text
from forumbridge.phrases import Value, as_text, joined, phrase
from rules.rulebook import Rulebook
from storage import characters
from storage.database import dry_run
from storage.origins import Origin, Source
from storage.roll_terms import Terms

_SITUATIONS: dict[str, Text] = {
    "very_easy": Text("Un tir à bout portant", "A shot at arm's length"),
    "easy": Text("Une cible à découvert", "A target in the open"),
    "medium": Text("Une cible à couvert", "A target behind cover"),
    "hard": Text("Un tir en arrière, en courant", "A shot over the shoulder, running"),
    "very_hard": Text(
        "Au pistolet, une cible lointaine et à couvert", "A distant, covered target, with a pistol"
    ),
}
_SAFE_IN_NOTE = str.maketrans({**dict.fromkeys(DOUBLE_QUOTES, "'"), "[": "(", "]": ")"})


@dataclass(frozen=True)
class Odds:
    threshold: int | None
    success_percent: int
    working: Text
    unconscious: bool  # the roll would be skipped
    tag: str  # in the language of the topics
    can_succeed: bool = True  # false for free dice and for a plain table
    details: tuple[Text, ...] = ()  # the odds of each outcome, and whether they are estimated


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
    order, rulebook, item = order_of(terms), terms.rulebook, terms.item
    note = terms.note.translate(_SAFE_IN_NOTE)
    usual = Text("dégâts", "damage")
    unusual = Text("brut", "raw") if terms.raw else Text("net", "net")
    harm = usual if terms.raw == rulebook.armour_always_counts else unusual
    keyword = Text("jet", "roll") if who else Text("dé", "dice")
    is_usual = order.difficulty in (None, rulebook.default_difficulty)
    fields: list[tuple[object, Value]] = [
        (who, who),
        (order.check, terms.check.name if terms.check else ""),
        (terms.dice, terms.dice.replace(" ", "")),
        (item, item.name if item else ""),
        (
            terms.skill and not (item and item.skill == terms.skill),
            name_of(terms.skill or "", rulebook),
        ),
        (order.attribute, name_of(order.attribute or "", rulebook)),
        (terms.rank_given, phrase("rang {n}", "rank {n}", n=terms.rank)),
        (order.threshold is not None, Text("seuil", "threshold") + as_text(str(order.threshold))),
        (not is_usual, "" if is_usual else rulebook.difficulties[order.difficulty or ""].name),
        (terms.bonus, f"+{terms.bonus}"),
        (terms.modifier, f"mod {terms.modifier:+}"),
        (terms.target, phrase("sur {name}", "on {name}", name=terms.target)),
        (order.has_damage, joined(" ", [harm, terms.weapon.text if terms.weapon else ""])),
        (note, f'"{note}"'),
        (terms.secret, "secret"),
    ]
    return joined(
        "", ["[", keyword, " ", joined(" | ", [text for given, text in fields if given]), "]"]
    )


def odds(game: Game, order: RollOrder, whole_batch: bool = False, topic_id: int = 0) -> Odds:
    """Give a roll's odds and its tag, with no die cast.

    With ``whole_batch``, the tag names the NPC's batch.
    """
    context = CommandContext(game, Origin(game.now, "", Source.PAGE))
    planned = rolling.plan(context, order)
    terms = planned.terms
    if terms.character:
        check_spelling(terms.character, "name")
    ids = [each for each in (order.character_id, order.target_id) if each]
    named = {each.id: each for each in characters.several(game.db, ids)}
    roller = named.get(order.character_id or 0)
    batch = roller.batch if roller and whole_batch else None
    tag = _tag(terms, batch or terms.character).say(game.language)
    check_length(terms.note, MAX_TAG_LENGTH - len(tag) + len(terms.note), "note")
    unconscious = rolling.is_unconscious(context, order.character_id)
    if not unconscious:
        topic_id = next((each.topic_id for each in named.values() if each.topic_id), topic_id)
        _check_runs_as_shown(context, tag, topic_id, terms, bool(batch))
    breakdown = threshold_breakdown(terms)
    can_succeed = terms.check is not None and terms.check.can_succeed
    details = tuple(odds_lines(planned)[can_succeed:])
    return Odds(
        terms.threshold, planned.success_percent, breakdown, unconscious, tag, can_succeed, details
    )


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


def cheat_sheet(rulebook: Rulebook) -> list[CheatSection]:
    return [
        CheatSection(tag.title, tuple(dict.fromkeys(tag.keywords)), tag.roles, tag.examples)
        for tag in catalogue_of(rulebook).definitions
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
