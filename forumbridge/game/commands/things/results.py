"""What became of items, as data."""

from dataclasses import dataclass

from forumbridge.game.commands.results import Result, WithEffects
from rules.rulebook import Label
from storage.sheets.characters import Character


@dataclass(frozen=True)
class ItemsChanged(WithEffects):
    """Given or taken; with a ``price``, bought or sold."""

    character: Character
    item: Label
    count: int
    reason: str
    price: int | None = None  # of them all


@dataclass(frozen=True)
class ItemsHandedOver(WithEffects):
    giver: Character
    receiver: Character
    item: Label
    count: int
    reason: str


@dataclass(frozen=True)
class ItemUsed(WithEffects):
    user: str
    item: Label
    target: str  # empty if it is the user
    is_spent: bool
    reason: str


@dataclass(frozen=True)
class InventoryShown(Result):
    character: Character
