"""A game as one frozen value. ``docs/rulebook.md`` says what each part means."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from rules.dice.expressions import Condition, Expression, Names, value_of

HP = "hp"
"""The key of the gauge that damage takes."""
MAX_LEVELS_AT_ONCE = 10_000


class Outcome(StrEnum):
    CRITICAL_SUCCESS = "critical_success"
    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL_FAILURE = "critical_failure"

    @property
    def succeeded(self) -> bool:
        return self in (Outcome.CRITICAL_SUCCESS, Outcome.SUCCESS)


@dataclass(frozen=True)
class Label:
    """A name or a text of the rulebook, in French and in English."""

    fr: str
    en: str

    def say(self, language: str) -> str:
        return self.fr if language == "fr" else self.en


DEFAULT_HP_NAME = Label("PV", "HP")


@dataclass(frozen=True)
class Thing:
    """Whatever has a name that a GM may type."""

    key: str
    name: Label
    words: tuple[str, ...] = ()

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name.fr, self.name.en, *self.words)


@dataclass(frozen=True, kw_only=True)
class Ability(Thing):
    """A skill or an attribute."""

    max: int
    check: str | None = None  # None for an attribute that cannot be rolled
    attribute: str | None = None
    heals: Expression | None = None
    armour: Expression | None = None
    min: int = 0
    granted: bool = False  # then only the GM gives its first rank
    cost: tuple[tuple[str, int], ...] = ()  # what each roll takes of the roller's gauges


@dataclass(frozen=True)
class State:
    when: Condition
    name: Label
    wound: int = 0


@dataclass(frozen=True, kw_only=True)
class Gauge(Thing):
    max: Expression
    states: tuple[State, ...] = ()
    granted: bool = False  # then only those to whom the GM has given it have it
    starts_empty: bool = False


@dataclass(frozen=True, kw_only=True)
class Bonus(Thing):
    max: int


@dataclass(frozen=True, kw_only=True)
class DifficultyLevel(Thing):
    value: int
    default: bool = False


@dataclass(frozen=True)
class Levels:
    xp: Expression
    skill_points: Expression
    attribute_points: Expression
    rank_cost: Expression

    def xp_for(self, level: int) -> int:
        return value_of(self.xp.tree, {"level": level})

    def level_at(self, xp: int) -> int:
        """Find the level by doubling, then halving, since there is no last level."""
        beyond = 2
        while beyond <= xp + 2 and self.xp_for(beyond) <= xp:
            beyond *= 2
        return 1 + bisect_right(range(2, beyond), xp, key=self.xp_for)

    def cost(self, old_rank: int, new_rank: int, names: Names) -> int:
        return _summed(self.rank_cost, "rank", old_rank, new_rank, names)

    def points(self, old_level: int, new_level: int, names: Names) -> tuple[int, int]:
        """Return the skill points and the attribute points; negative when levels are lost."""
        return (
            _summed(self.skill_points, "level", old_level, new_level, names),
            _summed(self.attribute_points, "level", old_level, new_level, names),
        )


def _summed(each: Expression, name: str, old: int, new: int, names: Names) -> int:
    if new < old:
        return -_summed(each, name, new, old, names)
    used = {key: names.get(key, 0) for key in each.names}
    return sum(max(0, each.value({**used, name: step})) for step in range(old + 1, new + 1))


@dataclass(frozen=True)
class OutcomeRow:
    """One outcome of a check."""

    when: Condition | None = None  # None on the last row
    result: Outcome | None = None
    name: Label | None = None
    text: Label | None = None
    picture: str | None = None
    damage: Expression | None = None
    gauge: str = HP

    @property
    def succeeds(self) -> bool:
        return self.result is not None and self.result.succeeded

    @property
    def takes_weapon(self) -> bool:
        return "weapon" in self.damage.names if self.damage else self.succeeds


@dataclass(frozen=True, kw_only=True)
class Check(Thing):
    dice: Expression
    outcomes: tuple[OutcomeRow, ...]
    threshold: Expression | None = None
    low_is_better: bool = False
    owner_may_roll: bool = False
    cost: tuple[tuple[str, int], ...] = ()

    @cached_property
    def outcome_names(self) -> frozenset[str]:
        parts = (part for row in self.outcomes for part in (row.when, row.damage) if part)
        return frozenset(name for part in parts for name in part.names)

    @property
    def can_succeed(self) -> bool:
        """Tell whether the check can succeed or fail. A plain table does neither."""
        return any(row.result for row in self.outcomes)

    @property
    def needs_threshold(self) -> bool:
        """Tell whether the GM must give the threshold."""
        return self.threshold is None and "threshold" in self.outcome_names

    @cached_property
    def reads_threshold(self) -> bool:
        return not self.outcome_names.isdisjoint(("threshold", "margin"))

    def uses(self, threshold_given: bool = False) -> frozenset[str]:
        """Return the names that can change how it turns out."""
        threshold = self.threshold.names if self.threshold and not threshold_given else ()
        return self.outcome_names.union(self.dice.names, threshold)


@dataclass(frozen=True, kw_only=True)
class Item(Thing):
    price: int | None = None
    skill: str | None = None
    damage: Expression | None = None
    armour: int = 0
    heals: Expression | None = None
    consumed: bool = False


@dataclass(frozen=True, kw_only=True)
class NpcTemplate(Thing):
    hp: int | None = None
    ac: int = 0
    stats: Mapping[str, int] = field(default_factory=dict)
    items: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Rulebook:
    """What a game leaves out is None or empty.

    It is compared and hashed by identity, so that whatever is built from it is quick to find again.
    """

    name: Label
    checks: Mapping[str, Check]
    attributes: Mapping[str, Ability] = field(default_factory=dict)
    skills: Mapping[str, Ability] = field(default_factory=dict)
    gauges: Mapping[str, Gauge] = field(default_factory=dict)
    difficulties: Mapping[str, DifficultyLevel] = field(default_factory=dict)
    items: Mapping[str, Item] = field(default_factory=dict)
    npcs: Mapping[str, NpcTemplate] = field(default_factory=dict)
    armour: Thing | None = None
    # Damage meets it unless a tag says "net". Otherwise, only if the tag says "raw".
    armour_always_counts: bool = False
    money: Thing | None = None
    levels: Levels | None = None
    bonus: Bonus | None = None
    initiative: Expression | None = None
    anyone_rolls_free_dice: bool = False
    text: str = ""  # the file that it was read from

    @cached_property
    def abilities(self) -> Mapping[str, Ability]:
        return {**self.attributes, **self.skills}

    @cached_property
    def items_by_spelling(self) -> Mapping[str, Item]:
        """Index the items by each of their spellings, in lower case."""
        return {word.casefold(): item for item in self.items.values() for word in item.spellings}

    @property
    def hp(self) -> Gauge | None:
        return self.gauges.get(HP)

    @property
    def first_check(self) -> Check:
        return next(iter(self.checks.values()))

    @cached_property
    def default_difficulty(self) -> str | None:
        return next((key for key, each in self.difficulties.items() if each.default), None)

    @cached_property
    def used_by_checks(self) -> frozenset[str]:
        return frozenset(name for check in self.checks.values() for name in check.uses())

    @cached_property
    def players_roll(self) -> bool:
        return self.anyone_rolls_free_dice or any(c.owner_may_roll for c in self.checks.values())

    def is_on_sheets(self, name: str) -> bool:
        """Tell whether this name of an expression is read from a sheet."""
        return name in self.abilities or name in ("level", "ac")

    def check_for(self, ability: str | None) -> Check:
        """Return the check that a roll makes when it names none."""
        key = self.abilities[ability].check if ability and ability in self.abilities else None
        return self.checks[key] if key else self.first_check

    def things(self) -> Iterator[tuple[str, Thing]]:
        """Return all that has a name, each with its dotted key in the file."""
        for section in (
            "attributes",
            "skills",
            "gauges",
            "difficulties",
            "checks",
            "items",
            "npcs",
        ):
            for key, thing in getattr(self, section).items():
                yield f"{section}.{key}", thing
        for section in ("armour", "money", "bonus"):
            if thing := getattr(self, section):
                yield section, thing
