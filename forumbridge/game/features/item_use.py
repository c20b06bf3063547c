"""Using an item outside a check: ``utiliser``. Its care goes to its holder by default."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from forumbridge.folding import near_miss
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import gauges
from forumbridge.game.features.gauges import GaugeChanged, WithEffects, effect_lines, gauges_moved
from forumbridge.game.features.inventory import give, item_named
from forumbridge.game.features.items import ITEM, only_lot, typed_item
from forumbridge.game.features.rolls import rolling, spending
from forumbridge.game.features.rolls.fields import TARGET
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.names.ownership import why_absent
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.results import Lines, Result, remark
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.faults import did_you_mean
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter
from forumbridge.phrases import as_text, phrase
from rules.dice.expressions import Expression
from rules.dice.parsing import parse_expression
from rules.rulebook import Item, Label, Rulebook
from rules.sheet import Sheet
from storage.ledger import CommandKind
from storage.roll_terms import Purpose


@dataclass(frozen=True)
class ItemUsed(WithEffects):
    user: str
    item: Label
    target: str  # empty if it is the user
    is_spent: bool
    reason: str

    def lines(self) -> Lines:
        text = phrase("{name} uses: {item}", name=self.user, item=self.item)
        target = phrase(", on {name}", name=self.target) if self.target else ""
        spent = phrase(" (−1 in the inventory)") if self.is_spent else ""
        return [[text, target, spent], *remark(self.reason), *effect_lines(self.effects)]

    def figures(self) -> Iterable[object]:
        return self.effects, self.is_spent


def care_of(item: Item, sheet: Sheet) -> Expression | None:
    """Return the item's ``heals``, with the rank and the attribute of its skill on this sheet."""
    if item.heals is None:
        return None
    skill = sheet.rulebook.abilities.get(item.skill or "")
    values = {
        "rank": sheet[item.skill or ""],
        "attribute": sheet[(skill and skill.attribute) or ""],
    }
    text = re.sub(r"\b(?:rank|attribute)\b", lambda name: str(values[name[0]]), item.heals.text)
    return parse_expression(text, dice=True)


def use(
    context: CommandContext, user: int | str, item: Item, target_id: int, reason: str
) -> ItemUsed:
    """Use an item whose care, if any, has no dice. ``user`` is an id, or a name with no sheet."""
    holder = context.in_play(user) if isinstance(user, int) else None
    sheet = holder.sheet if holder else Sheet(rulebook=context.rulebook)
    target, writer = context.in_play(target_id), LedgerWriter(context, CommandKind.USE, reason)
    moved: list[GaugeChanged] = []
    if holder and item.consumed:
        moved += gauges_moved(holder, give(writer, holder, item, -1))
    if care := care_of(item, sheet):
        amount = max(0, care.value(sheet.names(care.names)))
        moved.append(gauges.apply_effect(writer, gauges.Effect(target_id, amount, is_care=True)))
    return ItemUsed(
        tuple(moved),
        holder.name if holder else str(user),
        item.name,
        "" if target_id == user else target.name,
        bool(holder and item.consumed),
        writer.reason,
    )


def _user(post: RunningPost, reading: Reading) -> int | str:
    """Return the user's id, or a name with no sheet. Refuse a slip for a name that has one."""
    named, *others = reading.names()
    if others or named.bearers or named.count is not None:
        return who.only_one(post, reading.names())
    if absent := why_absent(post.roster, named.spelling):
        raise absent
    if guess := near_miss(named.spelling, post.roster.resembling(named.spelling)):
        raise GameError(did_you_mean(named.spelling, guess), WHO.name, guess)
    check_spelling(named.spelling, WHO.name)
    return named.spelling


def _check_is_no_weapon(item: Item) -> None:
    if item.damage and not item.heals:
        raise refusal("“{item}” deals damage: write “roll” in place of “use”.", item=item.name)


def _rolled(post: RunningPost, order: RollOrder) -> Result:
    """Roll the item's care as a numbered roll, so that voiding it gives the item back.

    It works at 0 too.
    """
    (place,) = post.take_places(1)
    terms = rolling.checked_terms(post.context, order)
    if not post.draft:
        return rolling.roll(post.context, terms, post.key, place)
    if item := spending.consumed_by(terms):
        post.unspent += ((order.character_id or 0, item),)
    return rolling.plan(post.context, order)


def _use(post: RunningPost, reading: Reading) -> list[Result]:
    user, typed, targets = _user(post, reading), only_lot(post, reading)[0], reading.names(TARGET)
    holder_id = user if isinstance(user, int) else None
    if holder_id is None:
        sheet = Sheet(rulebook=post.rulebook)
        item = item_named(typed, sheet)
    else:
        item, sheet = typed_item(post, holder_id, typed, 1), post.context.character(holder_id).sheet
    _check_is_no_weapon(item)
    target_id = who.only_one(post, targets or reading.names(), anyone=True)
    care = care_of(item, sheet)
    if care is None or not care.dice:
        return [use(post.context, user, item, target_id, reading.note)]
    order = RollOrder(
        character_id=holder_id,
        name=user if isinstance(user, str) else "",
        target_id=target_id,
        note=reading.note,
        purpose=Purpose.CARE,
        dice=care.text,
        item=item.key,
    )
    return [_rolled(post, order)]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    healing = (as_text(each.name) for each in rulebook.items.values() if each.heals)
    yield TagDefinition(
        keyword=phrase("use"),
        other_keywords=("utilise",),
        title=phrase("Using an item"),
        examples=(
            example(
                "Find an item, then use it. If it heals, by default it heals its holder",
                "[item Mira | {x}] [use Mira | {x} | on Kaël]",
                x=next(healing, phrase("flashlight")),
            ),
        ),
        required=(WHO, ITEM),
        optional=(TARGET, NOTE),
        effect=_use,
        new_names_with=(TARGET.name,),
    )
