"""The numbers on a character's sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from rules import health
from rules.progression import level_at
from rules.skills import Attribute, Skill


class Tally(StrEnum):
    XP = "xp"
    CREDITS = "credits"
    HP = "hp"
    AC = "ac"
    SKILL_POINTS = "skill_points"
    ATTRIBUTE_POINTS = "attribute_points"


Stat = Tally | Attribute | Skill
STATS: dict[str, Stat] = {stat.value: stat for kind in (Tally, Attribute, Skill) for stat in kind}


@dataclass(frozen=True)
class Sheet:
    """``sheet[stat]`` is 0 until something changes it."""

    values: Mapping[Stat, int] = field(default_factory=dict)
    declared_max_hp: int | None = None

    def __getitem__(self, stat: Stat) -> int:
        return self.values.get(stat, 0)

    def plus(self, stat: Stat, amount: int) -> "Sheet":
        values = {**self.values, stat: self[stat] + amount}
        return replace(self, values={key: value for key, value in values.items() if value})

    @property
    def hp(self) -> int:
        return self[Tally.HP]

    @property
    def max_hp(self) -> int:
        return self.declared_max_hp or health.maximum_hp(self[Attribute.STRENGTH])

    @property
    def level(self) -> int:
        return level_at(self[Tally.XP])

    @property
    def condition(self) -> health.Condition:
        return health.condition(self.hp, self.max_hp)

    @property
    def penalty(self) -> int:
        return health.wound_penalty(self.hp, self.max_hp)
