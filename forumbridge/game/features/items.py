"""Giving, taking, buying, selling and handing over items."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from forumbridge.folding import fold
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.gauges import WithEffects, gauges_moved
from forumbridge.game.features.inventory import (
    INVENTORY_TITLE,
    check_holds,
    count_held,
    give,
    held_item,
    inventory_text,
    item_change,
    item_named,
    lot_in,
    some,
)
from forumbridge.game.features.money import (
    PAYEE,
    TRANSFER_WORDS,
    amount_of_money,
    balance_after,
    balance_lines,
    check_funds,
)
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.game.names.roster import Roster
from forumbridge.game.results import Lines, Part, Result, Styled, heading, ornament, remark, strong
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import OWNERS_TOO, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import DIRECTION, NOTE, WHO, Field
from forumbridge.game.tags.reading import Reading, directed
from forumbridge.game.writer import LedgerWriter, change_by
from forumbridge.language import Text
from forumbridge.message import Style
from forumbridge.phrases import as_text, joined, labelled, phrase
from rules.rulebook import Item, Label, Rulebook
from rules.sheet import Sheet, Tally
from storage import characters, rulebooks
from storage.characters import Character, CharacterKind
from storage.ledger import CommandKind


@dataclass(frozen=True)
class ItemsChanged(WithEffects):
    """Given or taken; with a ``price``, bought or sold."""

    character: Character
    item: Label
    count: int
    reason: str
    price: int | None = None  # of them all
    is_a_row = True

    def lines(self) -> Lines:
        character, gains = self.character, self.count > 0
        if self.price is None:
            verb = phrase("gets") if gains else phrase("loses")
        else:
            verb = phrase("buys") if gains else phrase("sells")
        text: list[Part] = [
            labelled(joined(" ", [character.name, verb]), ""),
            strong(some(self.item, abs(self.count))),
        ]
        held = _now_held(character, self.item, self.count)
        if self.price is None:
            return [[*text, held], *remark(self.reason)]
        price = phrase(", for {x}", x=amount_of_money(self.price, character.sheet.rulebook))
        return [[*text, held, price, *balance_after(character)], *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return self.effects, self.count, self.price


@dataclass(frozen=True)
class ItemsHandedOver(WithEffects):
    giver: Character
    receiver: Character
    item: Label
    count: int
    reason: str

    def lines(self) -> Lines:
        text = phrase(
            "{giver} gives {receiver}: {item}",
            giver=self.giver.name,
            receiver=self.receiver.name,
            item=some(self.item, self.count),
        )
        return [[text], *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return self.effects, self.count


@dataclass(frozen=True)
class InventoryShown(Result):
    character: Character

    def lines(self) -> Lines:
        character = self.character
        listed = inventory_text(character.sheet) if character.sheet.items else phrase("Nothing.")
        has_money = character.topic_id is None and character.sheet.rulebook.money
        lines: Lines = [heading(joined(" · ", [character.name, INVENTORY_TITLE])), [listed]]
        return [*lines, *balance_lines(character)] if has_money else lines


@dataclass(frozen=True)
class ShopShown(Result):
    rulebook: Rulebook

    def lines(self) -> Lines:
        return [heading(SHOP_TITLE), *(self.row(item) for item in for_sale(self.rulebook))]

    def row(self, item: Item, data: str = "") -> list[Part]:
        price = amount_of_money(item.price or 0, self.rulebook)
        bullet = Styled("•", Style.QUIET, is_ornament=True, data=data)
        return [
            bullet,
            ornament("\N{NO-BREAK SPACE}", Style.PLAIN),
            strong(item.name),
            labelled("", price),
        ]


SHOP_TITLE = phrase("Shop")


def for_sale(rulebook: Rulebook) -> list[Item]:
    priced = (item for item in rulebook.items.values() if item.price is not None)
    return sorted(priced, key=lambda item: fold(item.name.fr)) if rulebook.money else []


def _now_held(character: Character, item: Label, moved: int) -> Text | str:
    """Say how many are now held, unless that is plain already. What an NPC has left is not told."""
    held = count_held(character, Item(item.fr, item))
    if character.kind is CharacterKind.NPC or held in (0, moved):
        return ""
    if moved > 0:
        return phrase(" ({n} in all)", n=held)
    return phrase(" ({n} left)", n=held)


def check_count(count: int) -> None:
    check_range(count, 1, MAX_AMOUNT, phrase("Count"), "count")


def change_items(
    context: CommandContext, items: Mapping[int, Item], count: int, reason: str
) -> list[ItemsChanged]:
    """``items`` is by character: a plain item keeps the spelling of each one's sheet."""
    check_count(abs(count))
    writer, results = LedgerWriter(context, CommandKind.ITEM, reason), []
    for id_, item in items.items():
        before = context.in_play(id_)
        after = give(writer, before, item, count)
        moved = gauges_moved(before, after)
        results.append(ItemsChanged(moved, after, item.name, count, writer.reason))
    return results


def trade(
    context: CommandContext, character_id: int, item: Item, count: int, price: int, reason: str
) -> ItemsChanged:
    """Buy, or with a minus sell. ``price`` is for them all."""
    context.require(Tally.CREDITS)
    check_count(abs(count))
    check_range(price, 0, MAX_AMOUNT, phrase("Price"), "price")
    before, paid = context.with_sheet(character_id), price if count > 0 else -price
    try:
        check_funds(before, paid)
    except GameError as error:
        # To offer it for whatever the buyer has would be no mending.
        raise error.about("price") from error
    changes = [item_change(before, item, count), change_by(Tally.CREDITS, -paid)]
    writer = LedgerWriter(context, CommandKind.BUY if count > 0 else CommandKind.SELL, reason)
    after = writer.write_and_follow(before, changes)
    return ItemsChanged(gauges_moved(before, after), after, item.name, count, writer.reason, price)


def hand_over(
    context: CommandContext, giver_id: int, receiver_id: int, item: Item, count: int, reason: str
) -> ItemsHandedOver:
    check_count(count)
    if giver_id == receiver_id:
        raise refusal("A transfer is between two different characters.").about("payee_id")
    writer = LedgerWriter(context, CommandKind.TRANSFER, reason)
    before = context.in_play(giver_id), context.in_play(receiver_id)
    after = give(writer, before[0], item, -count), give(writer, before[1], item, count)
    moved = (*gauges_moved(before[0], after[0]), *gauges_moved(before[1], after[1]))
    return ItemsHandedOver(moved, *after, item.name, count, writer.reason)


def _is_known(roster: Roster, ids: list[int], typed: str) -> bool:
    sheets = [each.sheet for each in characters.several(roster.db, ids[:1])]
    sheet = sheets[0] if sheets else Sheet(rulebook=rulebooks.current(roster.db))
    return held_item(lot_in(typed, sheet).name, sheet) is not None


class Price(NamedTuple):
    amount: int
    is_total: bool


# Its meaning is as typed, since it takes the holder's sheet to find the item.
ITEM: Field[str] = Field(
    "item",
    phrase("the item"),
    (),
    lambda piece: piece.text,
    repeats=True,
    unless=("xp", "credits"),
    takes_any_words=True,
    is_familiar=_is_known,
)
COUNT: Field[int] = Field(
    "count",
    phrase("the count"),
    ("^ number|signed|times $",),
    lambda piece: piece.get("times") or piece.number,
)
# "prix 80" is for each, as in the rulebook. "pour 80" and "80 crédits" are for all.
PRICE = Field(
    "price",
    phrase("the price"),
    ("price|at|for equals? number money? each?", "number money each?"),
    lambda piece: Price(piece.number, not piece.get("price", "at", "each")),
)


def lots_of(post: RunningPost, reading: Reading) -> list[tuple[str, int]]:
    """Return each item as typed, with its count."""
    holder = characters.several(post.context.db, [x for each in reading.bearers for x in each.ids])
    sheet = holder[0].sheet if holder else Sheet(rulebook=post.rulebook)
    lots, count = [lot_in(text, sheet) for text in reading.all(ITEM)], reading.get(COUNT)
    if count is not None and (len(lots) > 1 or lots[0].number is not None):
        raise refusal("Write each count before its item, as in “2 ropes, 3 rations”.")
    numbers = (next(x for x in (lot.number, count, 1) if x is not None) for lot in lots)
    return [(lot.name, directed(reading, n)) for lot, n in zip(lots, numbers, strict=True)]


def only_lot(post: RunningPost, reading: Reading) -> tuple[str, int]:
    lot, *others = lots_of(post, reading)
    if others:
        raise refusal("Here this tag is for one item. Write one for each.")
    return lot


def typed_item(post: RunningPost, character_id: int, typed: str, needed: int = 0) -> Item:
    """Return the item that this character's tag names. They must hold ``needed`` of it."""
    character = post.context.in_play(character_id)
    item = item_named(typed, character.sheet, is_held=needed > 0)
    check_holds(character, item, needed)
    return item


def _each_lot(
    post: RunningPost,
    reading: Reading,
    effect: Callable[[RunningPost, Reading, tuple[str, int]], list[Result]],
) -> list[Result]:
    lots = lots_of(post, reading)
    try:
        return [result for lot in lots for result in effect(post, reading, lot)]
    except GameError as error:
        # A suggestion would go in the place of the first item, whichever is at fault.
        if len(lots) > 1:
            raise error.about(None) from None
        typed = reading.one(ITEM)
        fixes = (typed.replace(lots[0][0], fix) for fix in error.fixes)
        raise error.either(*fixes) if error.field == ITEM.name else error from None


def _change(post: RunningPost, reading: Reading, lot: tuple[str, int]) -> list[Result]:
    typed, count = lot
    items = {
        id_: typed_item(post, id_, typed, -count) for id_ in who.everyone(post, reading.names())
    }
    return [*change_items(post.context, items, count, reading.note)]


def _check_is_no_price(post: RunningPost, reading: Reading) -> None:
    """A bare number after the item may be its count, or its price."""
    count = next(iter(reading.pieces_of(COUNT)), None)
    is_last = count and count.span > reading.pieces_of(ITEM)[0].span
    if count and is_last and count.get("number") and not reading.has(PRICE):
        price = phrase("price").say(post.context.game.language)
        error = refusal("Is {n} the count, or the price?", n=count.text)
        raise error.either(f"x{count.text}", f"{price} {count.text}").at(count.span)


def _price(post: RunningPost, reading: Reading, item: Item, count: int, sells: bool) -> int:
    if price := reading.given.get("price"):
        only_lot(post, reading)
        return int(price.amount * (1 if price.is_total else count))
    if sells or item.price is None:
        raise refusal(
            "The price of “{item}” is missing: add, for example, “price 80”.", item=item.name
        )
    return item.price * count


def _trade(post: RunningPost, reading: Reading, lot: tuple[str, int], sells: bool) -> list[Result]:
    typed, count = lot
    _check_is_no_price(post, reading)
    check_count(count)
    results: list[Result] = []
    for id_ in who.everyone(post, reading.names()):
        item = item_named(typed, post.context.in_play(id_).sheet, is_held=sells)
        price, moved = _price(post, reading, item, count, sells), -count if sells else count
        results.append(trade(post.context, id_, item, moved, price, reading.note))
    return results


def _hand_over(post: RunningPost, reading: Reading, lot: tuple[str, int]) -> list[Result]:
    giver, receiver = (who.only_one(post, reading.names(field)) for field in (WHO, PAYEE))
    item = typed_item(post, giver, *lot)
    return [hand_over(post.context, giver, receiver, item, lot[1], reading.note)]


def _show(post: RunningPost, reading: Reading) -> list[Result]:
    ids = who.everyone(post, reading.names())
    return [InventoryShown(post.context.in_play(id_)) for id_ in ids]


INVENTORY = TagDefinition(
    keyword=phrase("inventory"),
    other_keywords=("inv",),
    title=phrase("Inventory"),
    examples=(example("List their items", "[inventory Kaël]"),),
    required=(WHO,),
    optional=(),
    effect=_show,
    roles=OWNERS_TOO,
)

SHOP = TagDefinition(
    keyword=phrase("shop"),
    title=SHOP_TITLE,
    examples=(example("The items that have a price", "[shop]"),),
    required=(),
    optional=(),
    effect=lambda post, _: [ShopShown(post.rulebook)],
    roles=OWNERS_TOO,
)


def _trades(name: Text) -> Iterator[TagDefinition]:
    required, optional = (WHO, ITEM), (PRICE, COUNT, NOTE)
    yield TagDefinition(
        keyword=phrase("buy"),
        other_keywords=("acheter", "achète", "achètent"),
        title=phrase("Buying"),
        examples=(
            example(
                "Pay and receive. The price is for each, and by default the rulebook's",
                "[buy Kaël | {x} | price 5]",
                x=name,
            ),
        ),
        required=required,
        optional=optional,
        effect=partial(_each_lot, effect=partial(_trade, sells=False)),
    )
    yield TagDefinition(
        keyword=phrase("sell"),
        other_keywords=("vendre", "vend", "revend"),
        title=phrase("Selling"),
        examples=(
            example(
                "Find an item, then sell it at the price given",
                "[item Kaël | {x}] [sell Kaël | {x} | price 5]",
                x=name,
            ),
        ),
        required=required,
        optional=optional,
        effect=partial(_each_lot, effect=partial(_trade, sells=True)),
    )


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    name = next((as_text(x.name) for x in rulebook.items.values()), phrase("rope"))
    yield TagDefinition(
        keyword=phrase("item"),
        other_keywords=(
            "butin",
            "loot",
            "reçoit",
            "obtient",
            "trouve",
            "ramasse",
            "perd",
            "gets",
            "finds",
            "loses",
            "ajouter",
            "retirer",
        ),
        title=phrase("Items"),
        examples=(
            example("Give", "[item Kaël | +2 | {x}]", x=name),
            example("Give, then take", "[item Kaël | {x}] [item Kaël | -1 | {x}]", x=name),
        ),
        required=(WHO, ITEM),
        optional=(COUNT, DIRECTION, NOTE),
        effect=partial(_each_lot, effect=_change),
    )
    if rulebook.money:
        yield from _trades(name)
    yield TagDefinition(
        keyword=phrase("transfer"),
        other_keywords=TRANSFER_WORDS,
        title=phrase("Handing over an item"),
        examples=(
            example(
                "Find an item, then give it away",
                "[item Kaël | {x}] [transfer Kaël | to Mira | {x}]",
                x=name,
            ),
        ),
        required=(WHO, PAYEE, ITEM),
        optional=(COUNT, NOTE),
        effect=partial(_each_lot, effect=_hand_over),
        has_one_name=True,
    )
    yield INVENTORY
    if for_sale(rulebook):
        yield SHOP
