"""``dégâts`` and ``soins``."""

from collections.abc import Iterator
from dataclasses import replace

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.rolls import rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.commands.sheets import health
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll import make
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import AMOUNT, NOTE, RAW, WHO, number_in, with_dice
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import Example, TagDefinition, example
from forumbridge.language import Text
from rules.rulebook import Label, Rulebook, Thing
from storage.dice.roll_terms import Purpose

CARE = Field(
    "amount",
    AMOUNT.label,
    f"{AMOUNT.pattern}|tout|tous|all",
    lambda typed: None if typed[:1].isalpha() else abs(number_in(typed)),
    ("tout", "all"),
    AMOUNT.sample,
    second_pattern="complete?s?|completement|full",
)


def rolled(post: RunningPost, reading: Reading, purpose: Purpose, dice: str) -> list[Result]:
    """One throw for all, numbered like any roll, so that it can be corrected or voided."""
    for character_id in who.everyone(post, reading.names()):
        post.context.in_play(character_id)
    ids, wiped_out = who.without_fallen(post, reading.names())
    raw = bool(reading.get(RAW))
    order = RollOrder(purpose=purpose, dice=dice, raw=raw, note=reading.note)
    (place,) = post.take_places(1)
    if not ids:
        rolling.checked_terms(post.context, order)
        return [*wiped_out]
    order = replace(order, target_id=ids[0], more_target_ids=tuple(ids[1:]))
    return [*wiped_out, make(post, order, place)]


def _damage(post: RunningPost, reading: Reading) -> list[Result]:
    if isinstance(amount := reading.given["amount"], str):
        return rolled(post, reading, Purpose.DAMAGE, amount)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = who.without_fallen(post, reading.names())
    blow = ids, abs(amount), reading.note, batched
    if reading.get(RAW):
        return [*wiped_out, *health.wound_raw(post.context, post.key, *blow)]
    return [*wiped_out, *health.wound(post.context, *blow)]


def _heal(post: RunningPost, reading: Reading) -> list[Result]:
    if isinstance(amount := reading.given["amount"], str):
        return rolled(post, reading, Purpose.CARE, amount)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = who.without_fallen(post, reading.names())
    return [*wiped_out, *health.heal(post.context, ids, amount, reading.note, batched)]


def _damage_examples(hp: Label, armour: Thing | None) -> Iterator[Example]:
    yield example(
        "{hp} perdus, armure déjà comptée" if armour else "{hp} en moins",
        "{hp} lost, armour already counted" if armour else "{hp} lost",
        "[dégâts Kaël, Mira | 12]",
        "[damage Kaël, Mira | 12]",
        hp=hp,
    )
    if armour:
        yield example(
            "Dégâts bruts, moins {ac}",
            "Raw damage, less {ac}",
            "[dégâts Kaël | brut 12]",
            "[damage Kaël | raw 12]",
            ac=armour.name,
        )
    yield example("Aux dés", "Rolled", "[dégâts Mira | 2d6]", "[damage Mira | 2d6]")


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.hp is None:
        return
    hp = rulebook.hp.name
    yield TagDefinition(
        keyword=Text("dégâts", "damage"),
        title=Text("Dégâts", "Damage"),
        examples=tuple(_damage_examples(hp, rulebook.armour)),
        required=(WHO, with_dice(AMOUNT, rulebook)),
        optional=(RAW, NOTE) if rulebook.armour else (NOTE,),
        effect=_damage,
    )
    yield TagDefinition(
        keyword=Text("soins", "heal"),
        other_keywords=("soigner",),
        title=Text("Soins", "Care"),
        examples=(
            example(
                "Rendre 10 {hp}",
                "Give 10 {hp} back",
                "[soins Kaël | 10]",
                "[heal Kaël | 10]",
                hp=hp,
            ),
            example("Tout soigner", "Heal in full", "[soins Kaël | tout]", "[heal Kaël | all]"),
            example("Aux dés", "Rolled", "[soins Kaël | 1d4+1]", "[heal Kaël | 1d4+1]"),
        ),
        required=(WHO, with_dice(CARE, rulebook)),
        optional=(NOTE,),
        effect=_heal,
    )
