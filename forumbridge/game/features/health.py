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
from forumbridge.game.features.rolls.fields import meets_armour
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.features.rolls.tags import make
from forumbridge.game.limits import check_amount
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import Example, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NET, NOTE, RAW, THE_AMOUNT, WHO, Field, Piece
from forumbridge.game.tags.numbers import dice_in
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter
from forumbridge.phrases import phrase, phrase_for
from rules.gauges import Move, Step, level_of
from rules.rulebook import Label, Rulebook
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
    sheets = {id_: context.in_play(id_).sheet for id_ in ids}
    dealt = [
        rolls.add_blow(context.db, key, id_, x.ac, amount, x.apart) for id_, x in sheets.items()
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


_VERB = Field("verb", THE_AMOUNT, ("suffers|gains|loses|on",), lambda _: None, repeats=True)


def _amount(rulebook: Rulebook, *other_forms: str) -> Field[int | str | None]:
    """Its meaning is a number, the text of some dice, or None for all."""

    def meaning(piece: Piece) -> int | str | None:
        if dice := piece.get("dice", "signed_dice"):
            return dice_in(dice.lstrip("+- "), rulebook)
        return None if piece.get("all") else abs(piece.number)

    form = "equals? number|signed|dice|signed_dice points? of? hp?"
    return Field("amount", THE_AMOUNT, (form, *other_forms), meaning)


def rolled_for_all(
    post: RunningPost, reading: Reading, purpose: Purpose, dice: str
) -> list[Result]:
    """Throw once for all the targets.

    It is numbered like any roll, so it can be corrected or voided.
    """
    for character_id in who.everyone(post, reading.names()):
        post.context.in_play(character_id)
    ids, wiped_out = gauges.without_fallen(post, reading.names())
    raw = RAW in reading.grammar.fields and _is_raw(post, reading)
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
    if _is_raw(post, reading):
        return [*wiped_out, *wound_raw(post.context, post.key, *blow)]
    return [*wiped_out, *wound(post.context, *blow)]


def _is_raw(post: RunningPost, reading: Reading) -> bool:
    raw = meets_armour(reading, post.rulebook)
    return post.rulebook.armour_always_counts if raw is None else raw


def _strike_down(post: RunningPost, reading: Reading) -> list[Result]:
    writer = LedgerWriter(post.context, CommandKind.DAMAGE, reading.note)
    standing = map(post.context.in_play, who.everyone(post, reading.names()))
    return [gauges.replayed(x, writer.move(x, Tally.HP, Step(Move.SET, 0))) for x in standing]


def _heal(post: RunningPost, reading: Reading) -> list[Result]:
    if isinstance(amount := reading.given["amount"], str):
        return rolled_for_all(post, reading, Purpose.CARE, amount)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    _, wiped_out = gauges.without_fallen(post, reading.names())
    return [*wiped_out, *heal(post.context, ids, amount, reading.note, batched)]


def _damage_examples(hp: Label, rulebook: Rulebook) -> Iterator[Example]:
    armour, always = rulebook.armour, rulebook.armour_always_counts
    if armour:
        yield example(
            "A blow, less {ac}",
            "[damage Kaël | {raw}12]",
            ac=armour.name,
            raw="" if always else phrase("raw "),
        )
    yield example(
        "{hp} lost as they are",
        "[damage Kaël, Mira | {net}12]",
        hp=hp,
        net="net " if always else "",
    )
    yield example("Rolled", "[damage Mira | 2d6]")


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.hp is None:
        return
    hp = rulebook.hp.name
    yield TagDefinition(
        keyword=phrase("damage"),
        other_keywords=("dommages", "dmg", "dgt", "blessure", "points de dégâts"),
        title=phrase("Damage"),
        examples=tuple(_damage_examples(hp, rulebook)),
        required=(WHO, _amount(rulebook)),
        optional=(_VERB, NOTE, *((RAW, NET) if rulebook.armour else ())),
        effect=_damage,
    )
    yield TagDefinition(
        keyword=phrase("heal"),
        other_keywords=("soigner", "soigné", "guérison", "guérir", "heals"),
        title=phrase("Care"),
        examples=(
            example("Give 10 {hp} back", "[heal Kaël | 10]", hp=hp),
            example("Heal in full", "[heal Kaël | all]"),
            example("Rolled", "[heal Kaël | 1d4+1]"),
        ),
        required=(WHO, _amount(rulebook, "all little? hp?")),
        optional=(replace(_VERB, forms=("gains|on",)), NOTE),
        effect=_heal,
        implied_by=(frozenset((WHO.name, _VERB.name, "all")),),
    )
    yield TagDefinition(
        keyword=phrase_for("health", "down"),
        other_keywords=("ko", "hors de combat", "dead"),
        title=phrase("Taking someone down"),
        examples=(example("To 0 {hp}", "[down Mira]", hp=hp),),
        required=(WHO,),
        optional=(NOTE,),
        effect=_strike_down,
    )
