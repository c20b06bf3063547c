"""``pnj``: NPCs with their figures, for one topic."""

import re
from collections.abc import Iterator, Sequence

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import npcs
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_NPCS
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll_examples import sample_ability, short_name
from forumbridge.game.tags.definitions.roll_fields import roll_fields
from forumbridge.game.tags.grammar.field import Field, any_of, chooser
from forumbridge.game.tags.grammar.fields import DIGITS, WHO, number_after, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.name_clashes import check_npc_name
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import joined
from forumbridge.game.text.vocabulary import name_of, spellings_of
from forumbridge.language import Text
from rules.rulebook import Rulebook
from rules.sheet import Stat, Tally, stat_named

_NO_NUMBER_NEXT = r"\b(?! ?[:=]? ?[0-9])"


def _figure(stat: Stat, rulebook: Rulebook, *usual: str) -> Field[int]:
    """Such as ``pv 20`` or ``20 pv``, by its usual words or by the rulebook's."""

    def pattern(words: Sequence[str]) -> str:
        return rf"{number_after(*words)}|{DIGITS} ?{any_of(words)}{_NO_NUMBER_NEXT}"

    name = name_of(stat, rulebook)
    label = Text(name.fr.lower(), name.en.lower())
    first, second = pattern([*usual, label.fr, label.en]), pattern(spellings_of(stat, rulebook))
    sample = joined(" ", [label, 20])
    return Field(stat, label, first, number_in, (), sample, second_pattern=second)


def _rank_field(rulebook: Rulebook) -> Field[tuple[str, int]]:
    """A skill or an attribute, and its value."""
    label = Text("compétence", "skill")
    skill = roll_fields(rulebook).skill
    every = {key: ability.spellings for key, ability in rulebook.abilities.items()}
    choose, number = chooser(every), rf" ?[:=]? ?(?:(?:rang|rank) ?)?{DIGITS}"
    more = [*skill.second_words, *(w for a in rulebook.attributes.values() for w in a.spellings)]

    def meaning(typed: str) -> tuple[str, int]:
        value = re.search(rf"(?:(?:rang|rank) ?)?({DIGITS})$", fold(typed))
        name, digits = (fold(typed)[: value.start()], value[1]) if value else (typed, typed)
        return choose(name), number_in(digits)

    words = tuple(f"{word} 10" for word in skill.words)
    return Field(
        "skill", label, skill.pattern + number, meaning, words, None, True, any_of(more) + number
    )


def _stats(reading: Reading, rulebook: Rulebook) -> dict[Stat, int]:
    given = reading.given
    stats: dict[Stat, int] = {stat: given[stat] for stat in (Tally.HP, Tally.AC) if stat in given}
    for key, rank in given.get("skill", ()):
        if key in stats:
            name = name_of(key, rulebook)
            raise refusal("{skill} figure deux fois.", "{skill} is given twice.", skill=name)
        stats[stat_named(key)] = rank
    return stats


def _declare(post: RunningPost, reading: Reading) -> list[Result]:
    results: list[Result] = []
    for named in reading.names():
        who.check_count(named)
        if post.npcs_declared + (named.count or 1) > MAX_NPCS:
            raise refusal(
                "Un message déclare {most} PNJ au plus.",
                "A post declares {most} NPCs at most.",
                most=MAX_NPCS,
            )
        members = npcs.numbered(named.spelling, named.count)
        check_npc_name(post.context.db, reading.fields_of_all_tags, named.spelling, members)
        results.append(
            npcs.declare(
                post.context,
                post.topic_id,
                named.spelling,
                named.count,
                _stats(reading, post.rulebook),
            )
        )
        post.npcs_declared += named.count or 1
    return results


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    hp = [_figure(Tally.HP, rulebook, "pv", "hp")] if rulebook.hp else []
    ac = [_figure(Tally.AC, rulebook, "ca", "ac")] if rulebook.armour else []
    figures = [*(joined(" ", [f.label, 20]) for f in hp), *(joined(" ", [f.label, 2]) for f in ac)]
    if ability := sample_ability(rulebook, "ranged_weapons"):
        figures.append(joined(" ", [short_name(ability), ability.max // 2 + 1]))
    yield TagDefinition(
        keyword=Text("pnj", "npc"),
        title=Text("PNJ d'un sujet", "NPCs of a topic"),
        examples=(
            example(
                "Trooper 1 à 5, connus dans ce sujet seulement",
                "Trooper 1 to 5, known in this topic only",
                "[pnj {x}]",
                "[npc {x}]",
                x=joined(" | ", ["Trooper x5", *figures]),
            ),
        ),
        required=(WHO, *hp),
        optional=(*ac, _rank_field(rulebook)),
        effect=_declare,
        new_names_with=WHO,
    )
