"""The numbers on a character's sheet, and what its rulebook makes of them.

An item is a value like any other: its count, under a key that starts with ``item:``. What follows
is the item's key in the rulebook, or a plain item's name as it was first typed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from rules.rulebook import HP, Item, Label, Rulebook, State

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


WANTED = "wanted:price"
"""The price on a character's head."""


def grant_of(gauge: str) -> str:
    """Name the value that is 1 for those to whom the GM has given this gauge."""
    return f"granted:{gauge}"


def rank_put_aside(key: str) -> str:
    """Name the value that keeps a rank while a gauge has taken its key."""
    return f"rank:{key}"


def kept_apart(gauge: str, topic_id: int) -> str:
    """Name the value that holds this gauge for a topic apart. Topic 0 is the sheet itself."""
    return f"{gauge}@{topic_id}" if topic_id else gauge


def gauge_and_topic(stat: str) -> tuple[str, int]:
    """Undo ``kept_apart``. Any other value comes back as it is, with 0."""
    gauge, _, topic_id = stat.partition("@")
    return (gauge, int(topic_id)) if topic_id and not is_item(stat) else (stat, 0)


class Tally(StrEnum):
    XP = "xp"
    CREDITS = "credits"
    HP = "hp"
    AC = "ac"
    SKILL_POINTS = "skill_points"
    ATTRIBUTE_POINTS = "attribute_points"


Stat = str
"""A tally, or the key of an attribute, a skill or a gauge."""


class Injury(StrEnum):
    UNHURT = "unhurt"
    GRAZED = "grazed"
    WOUNDED = "wounded"
    BADLY_WOUNDED = "badly_wounded"
    UNCONSCIOUS = "unconscious"


_INJURIES = {-2: Injury.WOUNDED, -4: Injury.BADLY_WOUNDED}


def stats_of(rulebook: Rulebook) -> list[Stat]:
    """Return those that a sheet shows in this game."""
    has_points = rulebook.levels is not None
    present = {
        Tally.XP: rulebook.levels,
        Tally.CREDITS: rulebook.money,
        **rulebook.gauges,
        Tally.AC: rulebook.armour,
        Tally.SKILL_POINTS: has_points and rulebook.skills,
        Tally.ATTRIBUTE_POINTS: has_points and rulebook.attributes,
        **rulebook.abilities,
    }
    return [key for key, part in present.items() if part]


@dataclass(frozen=True)
class Sheet:
    """``sheet[stat]`` is 0 until something changes it. It keeps what its game has dropped."""

    values: Mapping[Stat, int] = field(default_factory=dict)
    declared_max_hp: int | None = None
    rulebook: Rulebook = field(kw_only=True, compare=False, repr=False)
    # The topic apart whose gauges it shows in the place of its own, or 0.
    apart: int = field(default=0, kw_only=True, compare=False)

    def __getitem__(self, stat: Stat) -> int:
        if self.apart and stat in self.rulebook.gauges:
            return self.values.get(self.key(stat), self.at_first(stat))
        return self.values.get(stat, 0)

    def key(self, gauge: Stat) -> Stat:
        """Return where this gauge is kept."""
        return kept_apart(gauge, self.apart)

    def at_first(self, gauge: Stat) -> int:
        return 0 if self.rulebook.gauges[gauge].starts_empty else self.maximum(gauge)

    def has(self, stat: Stat) -> bool:
        """Tell whether the character has this value. Everyone does, unless the GM grants it."""
        gauge, skill = self.rulebook.gauges.get(stat), self.rulebook.skills.get(stat)
        if gauge and gauge.granted:
            return bool(self[grant_of(stat)])
        return not (skill and skill.granted) or self[stat] > 0

    @cached_property
    def gauges(self) -> Sequence[Stat]:
        """List the gauges that this character has."""
        return list(filter(self.has, self.rulebook.gauges))

    def plus(self, stat: Stat, amount: int) -> "Sheet":
        values = {**self.values, stat: self.values.get(stat, 0) + amount}
        # In a topic apart, a gauge that is absent is one that nothing has touched.
        if not (values[stat] or gauge_and_topic(stat)[1]):
            del values[stat]
        return replace(self, values=values)

    def under(self, rulebook: Rulebook) -> "Sheet":
        return self if rulebook is self.rulebook else replace(self, rulebook=rulebook)

    def names(self, wanted: Iterable[str]) -> dict[str, int]:
        """Return what these names of an expression are worth."""
        return {name: self._worth(name) for name in wanted}

    def _worth(self, name: str) -> int:
        if name == "level":
            return self.level
        return self.ac if name == Tally.AC else self[name]

    @cached_property
    def items(self) -> Mapping[Stat, int]:
        """Return the count of each kind of item held."""
        return {stat: count for stat, count in self.values.items() if count and is_item(stat)}

    @property
    def ac(self) -> int:
        """Add the best armour among the items held to the sheet's own."""
        worn = (item_of(stat, self.rulebook).armour for stat in self.items)
        return self[Tally.AC] + max(worn, default=0)

    def maximum(self, stat: Stat) -> int:
        """A gauge that the game does not have stays where it is."""
        gauge = gauge_and_topic(stat)[0]
        if gauge not in self.rulebook.gauges:
            return self[stat]
        if gauge == HP and self.declared_max_hp:
            return self.declared_max_hp
        highest = self.rulebook.gauges[gauge].max
        return self.has(gauge) * max(int(gauge == HP), highest.value(self.names(highest.names)))

    def state(self, gauge: str) -> State | None:
        """Return the first of the gauge's states that fits."""
        own = {"value": self[gauge], "max": self.maximum(gauge)}
        states = self.rulebook.gauges[gauge].states if gauge in self.gauges else ()
        return next((s for s in states if s.when.holds(self.names(s.when.names) | own)), None)

    @property
    def hp(self) -> int:
        return self[Tally.HP]

    @property
    def max_hp(self) -> int:
        return self.maximum(HP)

    @property
    def is_down(self) -> bool:
        return self.rulebook.hp is not None and self.hp == 0

    @property
    def level(self) -> int:
        levels = self.rulebook.levels
        return levels.level_at(self[Tally.XP]) if levels else 1

    @property
    def condition(self) -> Injury:
        if self.is_down:
            return Injury.UNCONSCIOUS
        if (state := self.state(HP)) and state.wound < 0:
            return _INJURIES.get(state.wound, Injury.WOUNDED)
        return Injury.UNHURT if self.hp == self.max_hp else Injury.GRAZED

    @cached_property
    def penalty(self) -> int:
        return sum(state.wound for gauge in self.gauges if (state := self.state(gauge)))
