"""Giving, taking, buying, selling and handing over items."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from forumbridge.folding import fold
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.gauges import WithEffects, gauges_moved
from forumbridge.game.features.inventory import (
    INVENTORY_TITLE,
    check_holds,
    count_held,
    give,
    inventory_text,
    item_change,
    item_named,
    known_item,
    some,
)
from forumbridge.game.features.item_fields import (
    COUNT,
    Lot,
    item_field,
    lots_of,
    only_lot,
    price_field,
)
from forumbridge.game.features.money import PAYEE, amount_of_money, balance, check_funds
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.game.results import Lines, Result, remark, strong
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import OWNERS_TOO, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter, change_by, with_gauges_following
from forumbridge.language import Text
from forumbridge.phrases import as_text, joined, labelled, phrase
from rules.rulebook import Item, Label, Rulebook
from rules.sheet import Tally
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

    def lines(self) -> Lines:
        character, gains = self.character, self.count > 0
        if self.price is None:
            verb = Text("reçoit", "gets") if gains else Text("perd", "loses")
        else:
            verb = Text("achète", "buys") if gains else Text("vend", "sells")
        text = labelled(joined(" ", [character.name, verb]), some(self.item, abs(self.count)))
        held = _now_held(character, self.item, self.count)
        if self.price is None:
            return [[text, held], *remark(self.reason)]
        price = phrase(
            ", pour {x}", ", for {x}", x=amount_of_money(self.price, character.sheet.rulebook)
        )
        return [[text, held, price], *remark(self.reason), [balance(character)]]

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
            "{giver} donne à {receiver} : {item}",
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
        listed = (
            inventory_text(character.sheet) if character.sheet.items else Text("Rien.", "Nothing.")
        )
        has_money = character.topic_id is None and character.sheet.rulebook.money
        title = strong(joined(" · ", [character.name, INVENTORY_TITLE]))
        lines: Lines = [[title], [listed]]
        return [*lines, [balance(character)]] if has_money else lines


def _now_held(character: Character, item: Label, moved: int) -> Text | str:
    """Say how many are now held, unless that is plain already. What an NPC has left is not told."""
    held = count_held(character, Item(item.fr, item))
    if character.kind is CharacterKind.NPC or held in (0, moved):
        return ""
    if moved > 0:
        return phrase(" ({n} en tout)", " ({n} in all)", n=held)
    return phrase(" (reste {n})", " ({n} left)", n=held)


def check_count(count: int) -> None:
    check_range(count, 1, MAX_AMOUNT, Text("Quantité", "Count"), "count")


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
    check_range(price, 0, MAX_AMOUNT, Text("Prix", "Price"), "price")
    before, paid = context.with_sheet(character_id), price if count > 0 else -price
    try:
        check_funds(before, paid)
    except GameError as error:
        # To offer it for whatever the buyer has would be no mending.
        raise error.about("price") from error
    changes = [item_change(before, item, count), change_by(Tally.CREDITS, -paid)]
    writer = LedgerWriter(context, CommandKind.BUY if count > 0 else CommandKind.SELL, reason)
    after = writer.write(before, with_gauges_following(before, changes), steps={})
    return ItemsChanged(gauges_moved(before, after), after, item.name, count, writer.reason, price)


def hand_over(
    context: CommandContext, giver_id: int, receiver_id: int, item: Item, count: int, reason: str
) -> ItemsHandedOver:
    check_count(count)
    if giver_id == receiver_id:
        raise refusal(
            "Un transfert se fait entre deux personnages différents.",
            "A transfer is between two different characters.",
        ).about("payee_id")
    writer = LedgerWriter(context, CommandKind.TRANSFER, reason)
    before = context.in_play(giver_id), context.in_play(receiver_id)
    after = give(writer, before[0], item, -count), give(writer, before[1], item, count)
    moved = (*gauges_moved(before[0], after[0]), *gauges_moved(before[1], after[1]))
    return ItemsHandedOver(moved, *after, item.name, count, writer.reason)


def typed_item(post: RunningPost, character_id: int, typed: str, needed: int = 0) -> Item:
    """Return the item that this character's tag names. They must hold ``needed`` of it."""
    character = post.context.in_play(character_id)
    item = item_named(typed, character.sheet, is_held=needed > 0)
    check_holds(character, item, needed)
    return item


def _each_lot(
    post: RunningPost, reading: Reading, effect: Callable[[RunningPost, Reading, Lot], list[Result]]
) -> list[Result]:
    lots = lots_of(reading)
    try:
        return [result for lot in lots for result in effect(post, reading, lot)]
    except GameError as error:
        # A suggestion would go in the place of the first item, whichever is at fault.
        raise error if len(lots) == 1 else error.about(None) from None


def _change(post: RunningPost, reading: Reading, lot: Lot) -> list[Result]:
    typed, count = lot
    if sign := fold(typed)[0] if fold(typed)[0] in "+-" else "":
        typed, count = typed[1:].strip(), -abs(count) if sign == "-" else count
    ids = who.everyone(post, reading.names())
    try:
        items = {id_: typed_item(post, id_, typed, -count) for id_ in ids}
    except GameError as error:
        raise error.about(error.field, error.fix and sign + error.fix) from error
    return [*change_items(post.context, items, count, reading.note)]


def _price(reading: Reading, item: Item, count: int, sells: bool) -> int:
    if price := reading.given.get("price"):
        only_lot(reading)
        return int(price.amount * (1 if price.is_total else count))
    if sells or item.price is None:
        raise refusal(
            "Il manque le prix de « {item} » : ajoutez par exemple « prix 80 ».",
            "The price of “{item}” is missing: add, for example, “price 80”.",
            item=item.name,
        )
    return item.price * count


def _trade(post: RunningPost, reading: Reading, lot: Lot, sells: bool) -> list[Result]:
    check_count(count := lot.number)
    results: list[Result] = []
    for id_ in who.everyone(post, reading.names()):
        item = item_named(lot.name, post.context.in_play(id_).sheet, is_held=sells)
        price, moved = _price(reading, item, count, sells), -count if sells else count
        results.append(trade(post.context, id_, item, moved, price, reading.note))
    return results


def _hand_over(post: RunningPost, reading: Reading, lot: Lot) -> list[Result]:
    giver, receiver = (who.only_one(post, reading.names(field)) for field in (WHO, PAYEE))
    item = typed_item(post, giver, lot.name, lot.number)
    return [hand_over(post.context, giver, receiver, item, lot.number, reading.note)]


def _is_of_an_item(post: RunningPost, reading: Reading, as_money: Reading) -> bool:
    """Tell whether a transfer is of an item.

    In ``500 | rançon`` the word is a reason, unless it is a known item.
    """
    if reading.faults or not reading.bearers or not (as_money.faults or as_money.note):
        return False
    typed, sheet = reading.given["item"][0], post.context.character(reading.bearers[0].ids[0]).sheet
    if not reading.all(COUNT) or known_item(typed, sheet):
        return True
    is_apart = reading.typed.text.rpartition(typed)[0].rstrip().endswith(("|", ";", ",", ":"))
    return not is_apart and typed[0].isalpha() and len(typed) > 2


def _show(post: RunningPost, reading: Reading) -> list[Result]:
    ids = who.everyone(post, reading.names())
    return [InventoryShown(post.context.in_play(id_)) for id_ in ids]


INVENTORY = TagDefinition(
    keyword=Text("inventaire", "inventory"),
    title=Text("Inventaire", "Inventory"),
    examples=(
        example("Lister ses objets", "List their items", "[inventaire Kaël]", "[inventory Kaël]"),
    ),
    required=(WHO,),
    optional=(),
    effect=_show,
    roles=OWNERS_TOO,
)


def _trades(rulebook: Rulebook, name: Text) -> Iterator[TagDefinition]:
    required, optional = (WHO, item_field(rulebook)), (price_field(rulebook), COUNT, NOTE)
    yield TagDefinition(
        keyword=Text("achat", "buy"),
        other_keywords=("acheter", "achète"),
        title=Text("Achat", "Buying"),
        examples=(
            example(
                "Payer et recevoir. Le prix est à l'unité, et par défaut celui des règles",
                "Pay and receive. The price is for each, and by default the rulebook's",
                "[achat Kaël | {x} | prix 5]",
                "[buy Kaël | {x} | price 5]",
                x=name,
            ),
        ),
        required=required,
        optional=optional,
        effect=partial(_each_lot, effect=partial(_trade, sells=False)),
    )
    yield TagDefinition(
        keyword=Text("vente", "sell"),
        other_keywords=("vendre",),
        title=Text("Vente", "Selling"),
        examples=(
            example(
                "Trouver un objet, puis le vendre au prix dit",
                "Find an item, then sell it at the price given",
                "[objet Kaël | {x}] [vente Kaël | {x} | prix 5]",
                "[item Kaël | {x}] [sell Kaël | {x} | price 5]",
                x=name,
            ),
        ),
        required=required,
        optional=optional,
        effect=partial(_each_lot, effect=partial(_trade, sells=True)),
    )


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    item = item_field(rulebook)
    name = as_text(item.sample or "")
    yield TagDefinition(
        keyword=Text("objet", "item"),
        title=Text("Objets", "Items"),
        examples=(
            example("Donner", "Give", "[objet Kaël | +2 | {x}]", "[item Kaël | +2 | {x}]", x=name),
            example(
                "Donner, puis retirer",
                "Give, then take",
                "[objet Kaël | {x}] [objet Kaël | -1 | {x}]",
                "[item Kaël | {x}] [item Kaël | -1 | {x}]",
                x=name,
            ),
        ),
        required=(WHO, item),
        optional=(COUNT, NOTE),
        effect=partial(_each_lot, effect=_change),
    )
    if rulebook.money:
        yield from _trades(rulebook, name)
    yield TagDefinition(
        keyword=Text("transfert", "transfer"),
        title=Text("Transfert d'un objet", "Handing over an item"),
        examples=(
            example(
                "Trouver un objet, puis le donner",
                "Find an item, then give it away",
                "[objet Kaël | {x}] [transfert Kaël | vers Mira | {x}]",
                "[item Kaël | {x}] [transfer Kaël | to Mira | {x}]",
                x=name,
            ),
        ),
        required=(WHO, PAYEE, item),
        optional=(COUNT, NOTE),
        effect=partial(_each_lot, effect=_hand_over),
        takes_over=_is_of_an_item,
    )
    yield INVENTORY
