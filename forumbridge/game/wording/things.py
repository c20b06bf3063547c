"""Items, and what became of them."""

from forumbridge.game.commands.things import results
from forumbridge.game.commands.things.inventory import count_held, holdings
from forumbridge.game.text.phrases import as_text, joined, labelled, phrase
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, lines_of, remark, strong
from forumbridge.game.wording.money import balance, money
from forumbridge.language import Text
from rules.rulebook import Item, Label
from rules.sheet import Sheet
from storage.sheets.characters import Character, Kind

INVENTORY = Text("Inventaire", "Inventory")


def some(item: Label, count: int) -> Text:
    """A rulebook gives neither the plural nor the gender of an item."""
    return as_text(item) if count == 1 else joined(" ×", [item, count])


def inventory(sheet: Sheet) -> Text:
    return joined(", ", [some(item.name, count) for item, count in holdings(sheet)])


def _now_held(character: Character, item: Label, moved: int) -> Text | str:
    """Told where it is not plain already. What an NPC has left is the GM's to know."""
    held = count_held(character, Item(item.fr, item))
    if character.kind is Kind.NPC or held in (0, moved):
        return ""
    if moved > 0:
        return phrase(" ({n} en tout)", " ({n} in all)", n=held)
    return phrase(" (reste {n})", " ({n} left)", n=held)


@lines_of.register
def _items_changed(result: results.ItemsChanged) -> Lines:
    character, gains = result.character, result.count > 0
    if result.price is None:
        verb = Text("reçoit", "gets") if gains else Text("perd", "loses")
    else:
        verb = Text("achète", "buys") if gains else Text("vend", "sells")
    text = labelled(joined(" ", [character.name, verb]), some(result.item, abs(result.count)))
    held = _now_held(character, result.item, result.count)
    if result.price is None:
        return [[text, held], *remark(result.reason)]
    price = phrase(", pour {x}", ", for {x}", x=money(result.price, character.sheet.rulebook))
    return [[text, held, price], *remark(result.reason), [balance(character)]]


@lines_of.register
def _handed_over(result: results.ItemsHandedOver) -> Lines:
    text = phrase(
        "{giver} donne à {receiver} : {item}",
        "{giver} gives {receiver}: {item}",
        giver=result.giver.name,
        receiver=result.receiver.name,
        item=some(result.item, result.count),
    )
    return [[text], *remark(result.reason)]


@lines_of.register
def _used(result: results.ItemUsed) -> Lines:
    text = phrase(
        "{name} utilise : {item}", "{name} uses: {item}", name=result.user, item=result.item
    )
    target = phrase(", sur {name}", ", on {name}", name=result.target) if result.target else ""
    spent = Text(" (−1 à l'inventaire)", " (−1 in the inventory)") if result.is_spent else ""
    return [[text, target, spent], *remark(result.reason), *effect_lines(result.effects)]


@lines_of.register
def _shown(result: results.InventoryShown) -> Lines:
    character = result.character
    listed = inventory(character.sheet) if character.sheet.items else Text("Rien.", "Nothing.")
    has_money = character.topic_id is None and character.sheet.rulebook.money
    title = strong(joined(" · ", [character.name, INVENTORY]))
    lines: Lines = [[title], [listed]]
    return [*lines, [balance(character)]] if has_money else lines
