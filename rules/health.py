"""Hit points, wounds, armour and care."""

from enum import StrEnum

from rules.house import HouseRules

BASE_HP = 30
HP_PER_STRENGTH = 5


class Condition(StrEnum):
    UNHURT = "unhurt"
    GRAZED = "grazed"
    WOUNDED = "wounded"
    BADLY_WOUNDED = "badly_wounded"
    UNCONSCIOUS = "unconscious"


WOUNDS = {-2: Condition.WOUNDED, -4: Condition.BADLY_WOUNDED}


def maximum_hp(strength: int) -> int:
    return BASE_HP + HP_PER_STRENGTH * strength


def within_range(hp: int, max_hp: int) -> int:
    return max(0, min(hp, max_hp))


def wound_penalty(hp: int, max_hp: int) -> int:
    """-2 once half of the hit points are gone; -4 instead once three quarters are."""
    if 4 * hp <= max_hp:
        return -4
    return -2 if 2 * hp <= max_hp else 0


def condition(hp: int, max_hp: int) -> Condition:
    if hp == 0:
        return Condition.UNCONSCIOUS
    if hp == max_hp:
        return Condition.UNHURT
    return WOUNDS.get(wound_penalty(hp, max_hp), Condition.GRAZED)


def armour(ac: int, resisting: bool) -> int:
    return 2 * ac if resisting else ac


def damage_through(raw_damage: int, armour: int) -> int:
    return max(0, raw_damage - armour)


def first_aid_hp(healer_rank: int) -> int:
    return 2 * healer_rank


def first_aid_helps(patient_hp: int, house: HouseRules) -> bool:
    return patient_hp > 0 or house.first_aid_revives


def hp_with_strength(hp: int, old_strength: int, new_strength: int) -> int:
    """Strength gained brings its hit points along, but wakes nobody."""
    gained = max(0, new_strength - old_strength) if hp else 0
    return within_range(hp + HP_PER_STRENGTH * gained, maximum_hp(new_strength))
