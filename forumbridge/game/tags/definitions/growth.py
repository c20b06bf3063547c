"""``xp``, ``progression`` and ``fiche``."""

from forumbridge.game.commands.results import Result, SheetShown
from forumbridge.game.commands.sheets import growth
from forumbridge.game.tags import who
from forumbridge.game.tags.grammar.field import Field, choice
from forumbridge.game.tags.grammar.fields import AMOUNT, NOTE, NUMBER, SPLIT, WHO, signed_number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import GM_ONLY, OWNERS_TOO, TagDefinition, example
from forumbridge.game.text.vocabulary import SKILLS, spellings
from forumbridge.language import Text
from rules.skills import Attribute, Skill
from storage import loans

_ABILITIES: tuple[Skill | Attribute, ...] = (*Skill, *Attribute)
ABILITY = choice(
    "ability",
    Text("compétence ou attribut", "skill or attribute"),
    {ability: spellings(ability) for ability in _ABILITIES},
    SKILLS[Skill.VIGILANCE],
)
RANKS = Field(
    "ranks", Text("rangs", "ranks"), rf"{NUMBER}(?: ?(?:rangs?|ranks?))?", signed_number_in
)


def _award(post: RunningPost, reading: Reading) -> list[Result]:
    ids, split = who.everyone(post, reading.names()), bool(reading.get(SPLIT))
    return [*growth.award_xp(post.context, ids, reading.one(AMOUNT), split, reading.note)]


def _train(post: RunningPost, reading: Reading) -> list[Result]:
    ranks = next(iter(reading.all(RANKS)), 1)
    ids = who.everyone(post, reading.names())
    return [growth.train(post.context, id_, reading.one(ABILITY), ranks) for id_ in ids]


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

TRAIN = TagDefinition(
    keyword=Text("progression", "train"),
    title=Text("Dépenser des points", "Spending points"),
    examples=(
        example(
            "Deux rangs de compétence",
            "Two ranks of a skill",
            "[progression Kaël | Pilotage | +2]",
            "[train Kaël | Piloting | +2]",
        ),
        example(
            "Un point d'attribut",
            "An attribute point",
            "[progression Kaël | For]",
            "[train Kaël | Strength]",
        ),
    ),
    required=(WHO, ABILITY),
    optional=(RANKS,),
    effect=_train,
    roles=OWNERS_TOO,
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
