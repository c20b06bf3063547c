"""The form that corrects a roll, and the one that looks for rolls."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from flask_babel import lazy_gettext
from wtforms import BooleanField, SelectChoice, SelectField, SelectMultipleField, StringField

from forumbridge.admin.web import context
from forumbridge.admin.web.fields import (
    PickField,
    key_field,
    number_field,
    offer_characters,
    recent_topics,
    word_field,
)
from forumbridge.admin.web.forms import VERBATIM, AdminForm
from forumbridge.admin.web.translation import say
from forumbridge.folding import fold
from forumbridge.game.errors import GameError
from forumbridge.game.features.rolls.orders import RollOrder, order_of
from forumbridge.game.features.rolls.tags import aimed
from forumbridge.game.limits import MAX_AMOUNT, MAX_TAG_LENGTH
from forumbridge.game.tags.numbers import A_DIE, dice_in, whole_number
from forumbridge.game.vocabulary import OUTCOMES, bonus_label
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, joined, phrase, phrase_for, signed
from rules.rulebook import Rulebook, Thing
from storage.roll_terms import Purpose, Terms

_MOST_BONUSES_LISTED = 100
_AS_SENT = (
    *("character_id", "rank", "check", "skill", "attribute", "difficulty", "bonus", "modifier"),
    *("threshold", "target_id", "raw"),
)


def _by_name(things: Iterable[Thing], prefix: str = "") -> dict[str, Text]:
    ordered = sorted(things, key=lambda thing: fold(say(thing.name)))
    return {prefix + thing.key: as_text(thing.name) for thing in ordered}


def _rollable(rulebook: Rulebook) -> dict[str, Text]:
    return _by_name(ability for ability in rulebook.abilities.values() if ability.check)


def _skills(form: "OrderForm") -> dict[str, Text]:
    rulebook = form.rulebook
    is_optional = any("rank" not in check.uses() for check in rulebook.checks.values())
    none = {"": phrase_for("roll forms", "None")} if is_optional or form.may_name_no_skill else {}
    return _rollable(rulebook) | none


def _checks(form: "OrderForm") -> dict[str, Text]:
    usual = {"": phrase("The skill's own")}
    checks = {key: as_text(check.name) for key, check in form.rulebook.checks.items()}
    return (usual if _rollable(form.rulebook) else {}) | checks


def _attributes(form: "OrderForm") -> dict[str, Text]:
    usual = {"": phrase("The skill's own")}
    return usual | _by_name(form.rulebook.attributes.values())


def _difficulties(form: "OrderForm") -> dict[str, Text]:
    return difficulty_labels(form.rulebook)


def difficulty_labels(rulebook: Rulebook) -> dict[str, Text]:
    """Label the difficulties.

    One that is added to a roll shows its sign, and a number to reach does not.
    """
    levels = rulebook.difficulties
    are_added = any(level.value <= 0 for level in levels.values())
    return {
        key: joined("", [level.name, " (", signed(level.value) if are_added else level.value, ")"])
        for key, level in levels.items()
    }


def _bonuses(form: "OrderForm", _field: SelectField) -> list[SelectChoice]:
    most = min(form.rulebook.bonus.max if form.rulebook.bonus else 0, _MOST_BONUSES_LISTED)
    return [SelectChoice(str(bonus), f"+{bonus}") for bonus in range(most + 1)]


class OrderForm(AdminForm):
    """Its fields are named after those of ``RollOrder``. ``offers`` says which the game has."""

    character_id = PickField(lazy_gettext("Character"), lazy_gettext("Someone with no sheet"))
    name = StringField(lazy_gettext("Their name"), render_kw={"autocomplete": "off"})
    rank = number_field(lazy_gettext("Their rank"))
    check = key_field(lazy_gettext("Kind of roll"), _checks)
    skill = key_field(lazy_gettext("Skill"), _skills)
    attribute = key_field(lazy_gettext("Attribute beside the skill"), _attributes)
    difficulty = key_field(lazy_gettext("Difficulty"), _difficulties)
    bonus = SelectField(choices=_bonuses, coerce=int, default=0)
    modifier = number_field(lazy_gettext("Other modifier"), signed=True)
    threshold = number_field(lazy_gettext("Final threshold, if you set it"), signed=True)
    target_id = PickField(lazy_gettext("Target or patient"), lazy_gettext("Nobody"))
    more_target_ids = SelectMultipleField(
        lazy_gettext("Other targets"), coerce=int, validate_choice=False
    )
    damage = StringField(lazy_gettext("Damage on a success"), render_kw=VERBATIM)
    dice = StringField(lazy_gettext("Dice"), render_kw=VERBATIM)
    raw = BooleanField(lazy_gettext("Raw damage: take the target's armour off"))
    note = StringField(lazy_gettext("Note, shown with the roll"))

    def __init__(self, *arguments: Any, corrects: Terms, **options: Any) -> None:
        """It starts from its roll's terms, and is under that roll's rulebook."""
        self.rulebook, self.more_targets = corrects.rulebook, corrects.more_targets
        self._corrected = order = order_of(corrects)
        self.may_name_no_skill = corrects.skill is None
        data = vars(order) | {
            "difficulty": order.difficulty or self.rulebook.default_difficulty,
            "damage": order.damage_dice or ("" if order.damage is None else str(order.damage)),
            "raw": corrects.raw
            if corrects.weapon or corrects.dice
            else self.rulebook.armour_always_counts,
        }
        super().__init__(*arguments, data=data | options.pop("data", {}), **options)
        self.bonus.label.text = say(capitalised(bonus_label(self.rulebook)))

    def offers(self, field: str) -> bool:
        rulebook, used, corrected = self.rulebook, self.rulebook.used_by_checks, self._corrected
        if corrected.purpose is not Purpose.CHECK:
            own = {Purpose.FREE: ("character_id", "name"), Purpose.CARE: ("target_id",)}
            own[Purpose.INITIATIVE] = ("character_id",)
            return field in ("dice", "note", *own.get(corrected.purpose, ("target_id", "raw")))
        checks = rulebook.checks.values()
        wounds = rulebook.gauges and any(r.takes_weapon for c in checks for r in c.outcomes)
        has: dict[str, object] = {
            "rank": "rank" in used,
            "check": len(checks) > 1,
            "skill": _rollable(rulebook),
            "attribute": "attribute" in used and rulebook.attributes,
            "difficulty": "difficulty" in used and rulebook.difficulties,
            "bonus": "bonus" in used and rulebook.bonus,
            "modifier": "mod" in used,
            "threshold": any(check.reads_threshold for check in checks),
            "damage": wounds,
            "raw": wounds and rulebook.armour,
            "dice": False,
        }
        return bool(has.get(field, True))

    def offer_characters(self, topic_id: int | None = None) -> None:
        offer_characters(self.character_id, self.target_id, npcs_of=recent_topics(topic_id))

    def order(self) -> RollOrder:
        """Read the form, or raise ``GameError`` for dice or damage that cannot be read."""
        given = {name: self[name].data for name in _AS_SENT if self.offers(name)}
        order, kept = replace(self._corrected, **given), self.more_target_ids.data or ()
        aimed_at = [order.target_id, *(x.id for x in self.more_targets if x.id in kept)]
        nobody = replace(order, target_id=None, more_target_ids=())
        order = aimed(nobody, list(dict.fromkeys(filter(None, aimed_at))))
        is_usual = order.difficulty == self.rulebook.default_difficulty
        order = replace(
            order,
            name="" if order.character_id else self.name.data or "",
            difficulty=None if is_usual else order.difficulty,
            modifier=order.modifier or 0,
            note=self.note.data or "",
        )
        if self.offers("dice") and (dice := self._dice("dice")):
            return replace(order, dice=dice)
        check = self.rulebook.checks.get(order.check or "")
        if (
            check
            and "rank" not in check.uses()
            and check is not self.rulebook.check_for(order.skill)
        ):
            # The list of skills always has one chosen.
            order = replace(order, skill=None)
        return self._with_damage(order)

    def _dice(self, field: str) -> str:
        typed = (self[field].data or "").strip()[:MAX_TAG_LENGTH]
        try:
            if typed and not A_DIE.search(fold(typed)):
                raise GameError(phrase("This takes dice, such as 2d6."))
            return dice_in(typed, self.rulebook) if typed else ""
        except GameError as error:
            raise error.about(field) from error

    def _with_damage(self, order: RollOrder) -> RollOrder:
        typed = (self.damage.data or "").strip()
        if A_DIE.search(fold(typed[:MAX_TAG_LENGTH])):
            return replace(order, damage=None, damage_dice=self._dice("damage"))
        try:
            number = whole_number(typed, MAX_AMOUNT) if typed else None
        except GameError as error:
            raise error.about("damage") from error
        return replace(order, damage=number, damage_dice="", raw=order.raw and number is not None)


def _filters(_form: "FilterForm") -> dict[str, Text]:
    """A roll that names no skill is found by its check."""
    rulebook = context.rulebook()
    plain = (check for check in rulebook.checks.values() if "rank" not in check.uses())
    return {"": phrase_for("roll forms", "Any")} | _rollable(rulebook) | _by_name(plain, "check:")


class FilterForm(AdminForm):
    """What the GM and players alike can filter by."""

    skill = key_field(lazy_gettext("Skill or kind of roll"), _filters)
    outcome = word_field(lazy_gettext("Outcome"), OUTCOMES, blank=lazy_gettext("Any"))
    up_to = number_field(lazy_gettext("Up to roll no."))

    @property
    def before(self) -> int | None:
        return None if self.up_to.data is None else self.up_to.data + 1
