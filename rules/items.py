"""Items are values of a sheet: the count of each kind, under a key that starts with ``item:``.

What follows is the item's key in the rulebook, or a plain item's name as it was first typed.
"""

from rules.rulebook import Item, Label, Rulebook

_PREFIX = "item:"


def item_stat(key_or_name: str) -> str:
    return _PREFIX + key_or_name


def is_item(stat: str) -> bool:
    return stat.startswith(_PREFIX)


def item_of(stat: str, rulebook: Rulebook) -> Item:
    """A plain item has only its name, until the rulebook gains an item that is so called."""
    name = stat.removeprefix(_PREFIX)
    listed = rulebook.items.get(name) or rulebook.items_by_spelling.get(name.casefold())
    return listed or Item(name, Label(name, name))
