"""Damage and care that need no check: ``dégâts`` and ``soins``.

``batched`` are those of ``ids`` who were named only by their batch, and are passed over at 0.
Their step is kept all the same, since an amendment may change who was standing.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from forumbridge.game.context import CommandContext
from forumbridge.game.features import gauges
from forumbridge.game.features.gauges import GaugeChanged
from forumbridge.game.features.rolls import effects, rolling
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.features.rolls.tags import make
from forumbridge.game.limits import check_amount
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import Example, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import AMOUNT, NOTE, RAW, WHO, Field, number_in, with_dice
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from rules.gauges import Move, Step, level_of
from rules.rulebook import Label, Rulebook, Thing
from rules.sheet import Tally
from storage import rolls
from storage.gauge_steps import GaugeStep
from storage.ledger import CommandKind
from storage.roll_terms import Purpose


def _passes_over(
    writer: LedgerWriter, due: GaugeStep, batched: Collection[int], cause: str | None = None
) -> bool:
    character = writer.context.in_play(due.character_id)
    if character.id not in batched or character.sheet.hp:
        return False
    writer.record(due, level_of(character.sheet, due.gauge), cause)
    return True


def _strike(
    writer: LedgerWriter, due: Sequence[tuple[gauges.Effect, str | None]], batched: Collection[int]
) -> list[GaugeChanged]:
    house_rules = writer.context.game.house_rules
    return [
        gauges.apply_effect(writer, effect, cause)
        for effect, cause in due
        if not _passes_over(writer, effect.step(house_rules), batched, cause)
    ]


def wound(
    context: CommandContext,
    ids: Sequence[int],
    amount: int,
    reason: str,
    batched: Collection[int] = (),
) -> list[GaugeChanged]:
    check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    return _strike(writer, [(gauges.Effect(id_, -amount), None) for id_ in ids], batched)


def wound_raw(
    context: CommandContext,
    key: str,
    ids: Sequence[int],
    amount: int,
    reason: str,
    batched: Collection[int] = (),
) -> list[GaugeChanged]:
    """Deal damage less each one's armour, which a roll under the same key may have raised."""
    check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.DAMAGE, reason)
    dealt = [
        rolls.add_blow(context.db, key, id_, context.in_play(id_).sheet.ac, amount) for id_ in ids
    ]
    due = effects.effects_due(context.db, key)
    return _strike(writer, [(due[cause], cause) for cause in map(effects.cause_of, dealt)], batched)


def heal(
    context: CommandContext,
    ids: Sequence[int],
    amount: int | None,
    reason: str,
    batched: Collection[int] = (),
) -> list[GaugeChanged]:
    """Give back hit points. With no amount, fill them."""
    if amount is not None:
        check_amount(amount, low=0)
    context.require(Tally.HP)
    writer = LedgerWriter(context, CommandKind.HEAL, reason)
    results = []
    for before in map(context.in_play, ids):
        step = Step(Move.FILL if amount is None else Move.ADD, amount or 0, before.id in batched)
        if not _passes_over(writer, GaugeStep(before.id, Tally.HP, step), batched):
            after = writer.move(before, Tally.HP, step)
            asked = after.sheet.hp - before.sheet.hp if amount is None else amount
            results.append(GaugeChanged(before, after, asked, is_damage=False))
    return results


CARE = Field(
    "amount",
    AMOUNT.label,
    f"{AMOUNT.pattern}|tout|tous|all",
    lambda typed: None if typed[:1].isalpha() else abs(number_in(typed)),
    ("tout", "all"),
    AMOUNT.sample,
    second_pattern="complete?s?|completement|full",
)


def rolled_for_all(
    post: RunningPost, reading: Reading, purpose: Purpose, dice: str
) -> list[Result]:
    """Throw once for all the targets.

    It is numbered like any roll, so it can be corrected or voided.
    """
    for character_id in who.everyone(post, reading.names()):
        post.context.in_play(character_id)
    ids, wiped_out = gauges.without_fallen(post, reading.names())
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
        return rolled_for_all(post, reading, Purpose.DAMAGE, amount)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = gauges.without_fallen(post, reading.names())
    blow = ids, abs(amount), reading.note, batched
    if reading.get(RAW):
        return [*wiped_out, *wound_raw(post.context, post.key, *blow)]
    return [*wiped_out, *wound(post.context, *blow)]


def _heal(post: RunningPost, reading: Reading) -> list[Result]:
    if isinstance(amount := reading.given["amount"], str):
        return rolled_for_all(post, reading, Purpose.CARE, amount)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = gauges.without_fallen(post, reading.names())
    return [*wiped_out, *heal(post.context, ids, amount, reading.note, batched)]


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
