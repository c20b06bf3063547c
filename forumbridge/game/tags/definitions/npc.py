"""``pnj``: NPCs with hit points, for one topic."""

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import npcs
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_NPCS
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll import SKILL
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import DIGITS, WHO, number_after, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.name_clashes import check_npc_name
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.vocabulary import SKILLS
from forumbridge.language import Text
from rules.sheet import Stat, Tally


def _number_with(*words: str) -> str:
    return rf"{number_after(*words)}|{DIGITS} ?(?:{'|'.join(words)})\b(?! ?[:=]? ?[0-9])"


HP = Field("hp", Text("pv", "hp"), _number_with("pv", "hp"), number_in, (), Text("pv 20", "hp 20"))
AC = Field("ac", Text("ca", "ac"), _number_with("ca", "ac"), number_in)
SKILL_RANK = Field(
    "skill",
    SKILL.label,
    rf"{SKILL.pattern} ?[:=]? ?(?:(?:rang|rank) ?)?{DIGITS}",
    lambda typed: (SKILL.meaning(typed), number_in(typed)),
    tuple(f"{word} 10" for word in SKILL.words),
    repeats=True,
)


def _stats(reading: Reading) -> dict[Stat, int]:
    stats: dict[Stat, int] = {Tally.HP: reading.one(HP), Tally.AC: reading.get(AC) or 0}
    for skill, rank in reading.all(SKILL_RANK):
        if skill in stats:
            raise refusal(
                "{skill} figure deux fois.", "{skill} is given twice.", skill=SKILLS[skill]
            )
        stats[skill] = rank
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
            npcs.declare(post.context, post.topic_id, named.spelling, named.count, _stats(reading))
        )
        post.npcs_declared += named.count or 1
    return results


NPC = TagDefinition(
    keyword=Text("pnj", "npc"),
    title=Text("PNJ d'un sujet", "NPCs of a topic"),
    examples=(
        example(
            "Trooper 1 à 5, connus dans ce sujet seulement",
            "Trooper 1 to 5, known in this topic only",
            "[pnj Trooper x5 | pv 20 | ca 2 | Tir 10]",
            "[npc Trooper x5 | hp 20 | ac 2 | Ranged 10]",
        ),
    ),
    required=(WHO, HP),
    optional=(AC, SKILL_RANK),
    effect=_declare,
    new_names_with=WHO,
)
