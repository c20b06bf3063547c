"""All that is known of a roll before its dice, with the rulebook that it is made under."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from rules.dice.expressions import Expression
from rules.dice.parsing import parse_expression
from rules.rulebook import Ability, Check, Item, Rulebook


class Purpose(StrEnum):
    """What a roll's own dice are for."""

    CHECK = "check"
    FREE = "free"
    DAMAGE = "damage"
    CARE = "care"
    INITIATIVE = "initiative"


class Target(NamedTuple):
    id: int
    name: str
    ac: int


class Opposer(NamedTuple):
    id: int
    place: int  # of their roll, under the same key. There is none there if they were down.


@dataclass(frozen=True)
class Terms:
    """What it takes from sheets is copied, so that a correction finds it as it was."""

    character_id: int | None  # None for a name with no sheet
    character: str  # empty for dice that are nobody's
    skill: str | None  # or the attribute that is rolled
    rank: int
    rank_given: bool  # by the GM, rather than read from a sheet
    difficulty: str | None
    bonus: int
    penalty: int
    modifier: int
    target_id: int | None
    target: str
    target_ac: int
    damage: int | None
    raw: bool
    note: str
    secret: bool  # stays true once revealed
    rulebook: Rulebook = field(compare=False, repr=False)
    check_key: str | None
    purpose: Purpose = Purpose.CHECK
    dice: str = ""  # of a roll that is no check
    attribute: str | None = None  # the one that counts beside the skill
    given_threshold: int | None = None
    damage_dice: str = ""  # in the place of ``damage``
    values: tuple[tuple[str, int], ...] = ()  # of the other names that its expressions use
    more_targets: tuple[Target, ...] = ()
    item_key: str | None = None
    states: tuple[tuple[str, int], ...] = ()  # the roller's named states, each with its ``mod``
    opposers: tuple[Opposer, ...] = ()
    defends: bool = False  # then it only opposes another roll, and has no effect of its own
    label: str = ""
    goal: str = ""
    apart: int = 0  # the topic apart whose gauges it reads and moves

    @property
    def cost(self) -> dict[str, int]:
        """Return what it takes of each of its roller's gauges."""
        parts = (self.check, self.ability) if self.check and self.character_id else ()
        costs = (Counter(dict(part.cost)) for part in parts if part and part.cost)
        return dict(sum(costs, Counter[str]()))

    @property
    def item(self) -> Item | None:
        return self.rulebook.items[self.item_key] if self.item_key else None

    @cached_property
    def check(self) -> Check | None:
        return self.rulebook.checks[self.check_key] if self.check_key else None

    @property
    def ability(self) -> Ability | None:
        return self.rulebook.abilities[self.skill] if self.skill else None

    @property
    def expression(self) -> Expression:
        return self.check.dice if self.check else parse_expression(self.dice, dice=True)

    @property
    def weapon(self) -> Expression | None:
        text = self.damage_dice if self.damage is None else str(self.damage)
        return parse_expression(text, dice=True) if text else None

    @property
    def targets(self) -> tuple[Target, ...]:
        if self.target_id is None:
            return ()
        return (Target(self.target_id, self.target, self.target_ac), *self.more_targets)

    @property
    def names(self) -> dict[str, int]:
        """Return what each name of its expressions is worth."""
        values, difficulties = dict(self.values), self.rulebook.difficulties
        return values | {
            "rank": self.rank,
            "attribute": values.get(self.attribute or "", 0),
            "difficulty": difficulties[self.difficulty].value if self.difficulty else 0,
            "bonus": self.bonus,
            "wound": self.penalty,
            "mod": self.modifier + sum(modifier for _, modifier in self.states),
        }

    @cached_property
    def threshold(self) -> int | None:
        if self.given_threshold is None and self.check and self.check.threshold:
            return self.check.threshold.value(self.names)
        return self.given_threshold
