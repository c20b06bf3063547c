"""``objet``, ``achat``, ``vente``, ``transfert`` of an item, and ``inventaire``."""

from collections.abc import Callable, Iterator
from functools import partial

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.things import trading
from forumbridge.game.commands.things.inventory import check_holds
from forumbridge.game.commands.things.naming import item_named, known_item
from forumbridge.game.commands.things.results import InventoryShown
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.item_fields import (
    COUNT,
    Lot,
    item_field,
    lots_of,
    only_lot,
    price_field,
)
from forumbridge.game.tags.definitions.money import PAYEE
from forumbridge.game.tags.grammar.fields import NOTE, WHO
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import OWNERS_TOO, TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import as_text
from forumbridge.language import Text
from rules.rulebook import Item, Rulebook


def item_of(post: RunningPost, character_id: int, typed: str, needed: int = 0) -> Item:
    """The item that this character's tag names. They must hold ``needed`` of it."""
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
        items = {id_: item_of(post, id_, typed, -count) for id_ in ids}
    except GameError as error:
        raise error.about(error.field, error.fix and sign + error.fix) from error
    return [*trading.change_items(post.context, items, count, reading.note)]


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
    trading.check_count(count := lot.number)
    results: list[Result] = []
    for id_ in who.everyone(post, reading.names()):
        item = item_named(lot.name, post.context.in_play(id_).sheet, is_held=sells)
        price, moved = _price(reading, item, count, sells), -count if sells else count
        results.append(trading.trade(post.context, id_, item, moved, price, reading.note))
    return results


def _hand_over(post: RunningPost, reading: Reading, lot: Lot) -> list[Result]:
    giver, receiver = (who.only_one(post, reading.names(field)) for field in (WHO, PAYEE))
    item = item_of(post, giver, lot.name, lot.number)
    return [trading.hand_over(post.context, giver, receiver, item, lot.number, reading.note)]


def _is_of_an_item(post: RunningPost, reading: Reading, as_money: Reading) -> bool:
    """Rather than of money: in ``500 | rançon``, the word is a reason unless it is a known item."""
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
