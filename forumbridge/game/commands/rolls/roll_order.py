"""A roll as the GM asks for it, in a tag or in a form."""

from dataclasses import dataclass

from storage.dice.roll_terms import Purpose


@dataclass(frozen=True)
class RollOrder:
    """By ``character_id``, by a ``name`` with no sheet, or by nobody.

    Skills, checks and the like are given by their keys. What is None follows from the rulebook.
    """

    skill: str | None = None  # or the attribute that is rolled
    character_id: int | None = None
    name: str = ""
    rank: int | None = None
    difficulty: str | None = None
    bonus: int = 0
    modifier: int = 0
    target_id: int | None = None
    damage: int | None = None
    raw: bool = False
    note: str = ""
    secret: bool = False
    check: str | None = None
    attribute: str | None = None  # beside the skill
    threshold: int | None = None  # the final one
    purpose: Purpose = Purpose.CHECK
    dice: str = ""  # for any purpose but a check
    damage_dice: str = ""  # in the place of ``damage``
    more_target_ids: tuple[int, ...] = ()
    item: str | None = None
    topic_id: int | None = None  # whose named states count; by default, where it is made

    @property
    def has_damage(self) -> bool:
        return self.damage is not None or bool(self.damage_dice)
