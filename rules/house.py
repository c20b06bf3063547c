"""The readings of the rule book that a GM may change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HouseRules:
    tie_succeeds: bool = False
    first_aid_revives: bool = False
