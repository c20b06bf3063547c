"""``dégâts`` and ``soins``."""

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import health
from forumbridge.game.tags import who
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import AMOUNT, NOTE, RAW, WHO, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.language import Text

CARE = Field(
    "amount",
    AMOUNT.label,
    f"{AMOUNT.pattern}|tout|tous|all",
    lambda typed: None if typed[0].isalpha() else abs(number_in(typed)),
    ("tout", "all"),
    AMOUNT.sample,
)


def _damage(post: RunningPost, reading: Reading) -> list[Result]:
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = who.without_fallen(post, reading.names())
    blow = ids, abs(reading.one(AMOUNT)), reading.note, batched
    if reading.get(RAW):
        return [*wiped_out, *health.wound_raw(post.context, post.key, *blow)]
    return [*wiped_out, *health.wound(post.context, *blow)]


def _heal(post: RunningPost, reading: Reading) -> list[Result]:
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = who.without_fallen(post, reading.names())
    return [*wiped_out, *health.heal(post.context, ids, reading.one(CARE), reading.note, batched)]


DAMAGE = TagDefinition(
    keyword=Text("dégâts", "damage"),
    title=Text("Dégâts", "Damage"),
    examples=(
        example(
            "PV perdus, armure déjà comptée",
            "HP lost, armour already counted",
            "[dégâts Kaël, Mira | 12]",
            "[damage Kaël, Mira | 12]",
        ),
        example(
            "Dégâts bruts, dont la CA est retirée",
            "Raw damage, less AC",
            "[dégâts Kaël | brut 12]",
            "[damage Kaël | raw 12]",
        ),
    ),
    required=(WHO, AMOUNT),
    optional=(RAW, NOTE),
    effect=_damage,
)

HEAL = TagDefinition(
    keyword=Text("soins", "heal"),
    title=Text("Soins", "Care"),
    examples=(
        example("Rendre des PV", "Give HP back", "[soins Kaël | 10]", "[heal Kaël | 10]"),
        example("Tout soigner", "Heal in full", "[soins Kaël | tout]", "[heal Kaël | all]"),
    ),
    required=(WHO, CARE),
    optional=(NOTE,),
    effect=_heal,
)
