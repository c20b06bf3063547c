"""``xp``, ``progression`` and ``fiche``."""

from collections.abc import Iterator

from forumbridge.game.commands.results import Result, SheetShown
from forumbridge.game.commands.sheets import growth
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll_fields import things_field
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import AMOUNT, NOTE, NUMBER, SPLIT, WHO, signed_number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import GM_ONLY, OWNERS_TOO, Example, TagDefinition, example
from forumbridge.language import Text
from rules.rulebook import Rulebook
from storage.sheets import loans

RANKS = Field(
    "ranks", Text("rangs", "ranks"), rf"{NUMBER}(?: ?(?:rangs?|ranks?))?", signed_number_in
)


def _award(post: RunningPost, reading: Reading) -> list[Result]:
    ids, split = who.everyone(post, reading.names()), bool(reading.get(SPLIT))
    return [*growth.award_xp(post.context, ids, reading.one(AMOUNT), split, reading.note)]


def _train(post: RunningPost, reading: Reading) -> list[Result]:
    ranks = next(iter(reading.all(RANKS)), 1)
    ids = who.everyone(post, reading.names())
    return [growth.train(post.context, id_, reading.given["ability"], ranks) for id_ in ids]


def _show(post: RunningPost, reading: Reading) -> list[Result]:
    return [
        SheetShown(post.context.in_play(id_), tuple(loans.open_loans(post.context.db, id_)))
        for id_ in who.everyone(post, reading.names())
    ]


XP = TagDefinition(
    keyword=Text("xp", "xp"),
    title=Text("Expérience", "Experience"),
    examples=(
        example("50 XP chacun", "50 XP each", "[xp Kaël, Mira | 50]", "[xp Kaël, Mira | 50]"),
        example(
            "100 XP en tout",
            "100 XP in all",
            "[xp Kaël, Mira | 100 | à partager]",
            "[xp Kaël, Mira | 100 | split]",
        ),
    ),
    required=(WHO, AMOUNT),
    optional=(SPLIT, NOTE),
    effect=_award,
    roles=GM_ONLY,
)

SHEET = TagDefinition(
    keyword=Text("fiche", "sheet"),
    title=Text("Fiche", "Sheet"),
    examples=(example("Afficher une fiche", "Show a sheet", "[fiche Kaël]", "[sheet Kaël]"),),
    required=(WHO,),
    optional=(),
    effect=_show,
    roles=OWNERS_TOO,
)


def _training_examples(rulebook: Rulebook) -> Iterator[Example]:
    if skill := rulebook.skills.get("piloting") or next(iter(rulebook.skills.values()), None):
        yield example(
            "Deux rangs de compétence",
            "Two ranks of a skill",
            "[progression Kaël | {x} | +2]",
            "[train Kaël | {x} | +2]",
            x=skill.name,
        )
    if attribute := rulebook.attributes.get("for") or next(
        iter(rulebook.attributes.values()), None
    ):
        yield example(
            "Un point d'attribut",
            "An attribute point",
            "[progression Kaël | {x}]",
            "[train Kaël | {x}]",
            x=attribute.name,
        )


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.levels:
        yield XP
    if rulebook.levels and rulebook.abilities:
        label = Text("compétence ou attribut", "skill or attribute")
        abilities = {**rulebook.skills, **rulebook.attributes}
        yield TagDefinition(
            keyword=Text("progression", "train"),
            other_keywords=("progresser",),
            title=Text("Dépenser des points", "Spending points"),
            examples=tuple(_training_examples(rulebook)),
            required=(WHO, things_field("ability", label, abilities, "vigilance")),
            optional=(RANKS,),
            effect=_train,
            roles=OWNERS_TOO,
        )
    yield SHEET
