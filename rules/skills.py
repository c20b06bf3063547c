"""What a character is good at."""

from enum import StrEnum

MAX_RANK = 18


class Attribute(StrEnum):
    DEXTERITY = "dex"
    STRENGTH = "for"
    WISDOM = "sag"


class Skill(StrEnum):
    ACROBATICS = "acrobatics"
    MELEE_WEAPONS = "melee_weapons"
    RANGED_WEAPONS = "ranged_weapons"
    ATHLETICS = "athletics"
    KNOWLEDGE = "knowledge"
    DEMOLITION = "demolition"
    STEALTH = "stealth"
    ANIMAL_HANDLING = "animal_handling"
    SLEIGHT_OF_HAND = "sleight_of_hand"
    COMPUTERS = "computers"
    INTIMIDATION = "intimidation"
    THROWING = "throwing"
    MECHANICS = "mechanics"
    PILOTING = "piloting"
    FIRST_AID = "first_aid"
    INVESTIGATION = "investigation"
    RESISTANCE = "resistance"
    SURVIVAL = "survival"
    DECEPTION = "deception"
    VIGILANCE = "vigilance"
