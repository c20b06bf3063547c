"""Levels, and the points that they give."""

from math import isqrt

SKILL_POINTS_PER_LEVEL = 3


def xp_for_level(level: int) -> int:
    return 50 * level * (level - 1)


def level_at(xp: int) -> int:
    """The inverse of ``xp_for_level``, with no loop since there is no last level."""
    return (1 + isqrt(1 + 4 * (xp // 50))) // 2


def skill_points_between(old_level: int, new_level: int) -> int:
    """Negative when levels are lost."""
    return SKILL_POINTS_PER_LEVEL * (new_level - old_level)


def attribute_points_between(old_level: int, new_level: int) -> int:
    """One for each even level; negative when levels are lost."""
    return new_level // 2 - old_level // 2


def rank_cost(old_rank: int, new_rank: int) -> int:
    """Ranks 1 to 4 cost a point each, 5 to 8 two each, and so on."""
    return sum((rank + 3) // 4 for rank in range(old_rank + 1, new_rank + 1))
