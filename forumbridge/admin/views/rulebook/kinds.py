"""The fields of each kind of thing that a rulebook holds. Each is named after its key in the file.

What a game leaves out, such as money or armour, has no field.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import mode
from typing import Any

from flask_babel import gettext, lazy_gettext
from wtforms.validators import DataRequired, InputRequired

from forumbridge.admin.views.rulebook.fields import (
    FormulaField,
    KeyField,
    KeysField,
    LabelField,
    NumberField,
    TickField,
    WordsField,
    names_of,
)
from forumbridge.admin.web.translation import say
from forumbridge.folding import fold
from forumbridge.phrases import as_text
from forumbridge.rulebook.schema import ROLLED
from rules.rulebook import HP, Rulebook

Fields = Iterator[tuple[str, Any]]


def _name() -> Fields:
    yield "name", LabelField(gettext("Name"), [DataRequired()], render_kw={"autocomplete": "off"})


def _name_and_words(_rulebook: Rulebook | None = None) -> Fields:
    yield from _name()
    hint = gettext("Other ways to write it in a tag, with commas between them.")
    yield "words", WordsField(gettext("Other words (optional)"), description=hint)


def _formula_hint(rulebook: Rulebook, start: str) -> str:
    """Its example uses an attribute of this very game."""
    attribute = next((say(each.name) for each in rulebook.attributes.values()), "2")
    example = f"{start} + {attribute}"
    return str(gettext("A number or a sum, such as %(example)s.", example=example))


def _heals(rulebook: Rulebook, label: str) -> Fields:
    if rulebook.hp:
        hint = _formula_hint(rulebook, "1d4")
        yield "heals", FormulaField(label, rulebook, ROLLED, description=hint)


def _costs(rulebook: Rulebook) -> Fields:
    """A game that has only hit points is offered no cost."""
    for gauge in rulebook.gauges.values() if rulebook.gauges.keys() - {HP} else ():
        label = gettext("Each roll costs, in %(gauge)s", gauge=say(gauge.name))
        yield f"cost-{gauge.key}", NumberField(label)


def _granted() -> Fields:
    hint = gettext("The others do not see it on their sheet, and no player can buy it.")
    yield "granted", TickField(gettext("Only those to whom you give it have it"), description=hint)


def _skill(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    yield "max", NumberField(gettext("Highest rank"))
    if rulebook.attributes and "attribute" in rulebook.used_by_checks:
        names = {"": gettext("None")} | names_of(rulebook.attributes.values())
        yield "attribute", KeyField(gettext("Attribute that goes with it"), names)
    if len(rulebook.checks) > 1:
        names = {"": gettext("The game's main roll")} | names_of(rulebook.checks.values())
        yield "check", KeyField(gettext("It is rolled with"), names)
    yield from _heals(rulebook, gettext("A success heals the target by"))
    if rulebook.armour:
        label = gettext("A success gives, against the next blow, an armour of")
        yield "armour", FormulaField(label, rulebook, ROLLED, dice=False)
    yield from _granted()
    yield from _costs(rulebook)


def _attribute(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    yield "max", NumberField(gettext("Highest value (optional)"))
    yield "min", NumberField(gettext("Lowest value, if it is below 0"), signed=True)
    names = {"": gettext("It is not rolled")} | names_of(rulebook.checks.values())
    yield "check", KeyField(gettext("It is rolled with"), names)


def _gauge(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    label, hint = gettext("Maximum"), _formula_hint(rulebook, "10")
    required = [DataRequired()]
    yield "max", FormulaField(label, rulebook, dice=False, validators=required, description=hint)
    yield "start", TickField(gettext("It starts empty, like a dark side"), 0)
    yield from _granted()


def _difficulty(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    others = ", ".join(
        f"{say(each.name)} {say(as_text(each.value))}" for each in rulebook.difficulties.values()
    )
    hint = gettext("To compare: %(others)s.", others=others) if others else ""
    yield "value", NumberField(gettext("Value"), [InputRequired()], signed=True, description=hint)
    if rulebook.difficulties:
        yield "default", TickField(gettext("Use it when a tag names no difficulty"))


def _check(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    label = gettext("Players may roll it for their own character")
    yield "who", TickField(label, "owner", description=gettext("You always may."))
    yield from _costs(rulebook)


def _item(rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    if rulebook.money:
        yield "price", NumberField(gettext("Price (optional)"))
    if rulebook.gauges:
        hint = _formula_hint(rulebook, "1d8")
        label = gettext("Damage (optional)")
        yield "damage", FormulaField(label, rulebook, ROLLED, description=hint)
    if rulebook.abilities:
        names = {"": gettext("None")} | names_of(rulebook.abilities.values())
        yield "skill", KeyField(gettext("Skill that it is used with"), names)
    if rulebook.armour:
        yield "armour", NumberField(gettext("Armour that it gives (optional)"))
    yield from _heals(rulebook, gettext("It heals by (optional)"))
    yield "consumed", TickField(gettext("It is gone once used"))


def _npc(rulebook: Rulebook) -> Fields:
    yield from _name()
    if rulebook.hp:
        yield "hp", NumberField(say(rulebook.hp.name))
    if rulebook.armour:
        yield "ac", NumberField(say(rulebook.armour.name))
    skills = sorted(rulebook.skills.values(), key=lambda skill: fold(say(skill.name)))
    for ability in (*rulebook.attributes.values(), *skills):
        yield f"stats-{ability.key}", NumberField(say(ability.name))
    for gauge in (each for each in rulebook.gauges.values() if each.granted):
        yield f"stats-{gauge.key}", NumberField(say(gauge.name))
    if rulebook.items:
        yield "items", KeysField(gettext("Items"), names_of(rulebook.items.values()))


def _armour(_rulebook: Rulebook) -> Fields:
    yield from _name_and_words()
    hint = gettext("Otherwise it only counts when a tag says “raw”.")
    yield "always_counts", TickField(gettext("It lessens all damage"), description=hint)


def _bonus(_rulebook: Rulebook) -> Fields:
    yield from _name()
    yield "max", NumberField(gettext("Maximum"), [InputRequired()])


def _game(rulebook: Rulebook) -> Fields:
    yield from _name()
    yield "free_dice", TickField(gettext("Players may roll plain dice, such as 2d6"), "anyone")
    label, hint = gettext("Initiative (optional)"), _formula_hint(rulebook, "1d20")
    yield "fight-initiative", FormulaField(label, rulebook, description=hint)


@dataclass(frozen=True)
class PartKind:
    fields: Callable[[Rulebook], Fields]
    one: str = ""  # only for what a game may have several of
    purpose: str = ""
    rare: tuple[str, ...] = ()  # the fields that stay folded away until they are used


GAME = "game"
"""Stands for the keys at the top of the file."""

KINDS = {
    "skills": PartKind(
        _skill,
        lazy_gettext("A skill"),
        lazy_gettext("Each character has a rank in it, and you can ask for a roll of it."),
        rare=("check", "heals", "armour", "granted", "cost"),
    ),
    "checks": PartKind(
        _check,
        lazy_gettext("A die with named faces"),
        lazy_gettext("The bot draws a face, and answers with its name, its text and its picture."),
        rare=("words", "cost"),
    ),
    "difficulties": PartKind(_difficulty, lazy_gettext("A difficulty")),
    "attributes": PartKind(
        _attribute,
        lazy_gettext("An attribute"),
        lazy_gettext("A value on every sheet, which gauges and damage can build on."),
        rare=("min",),
    ),
    "gauges": PartKind(
        _gauge,
        lazy_gettext("A gauge"),
        lazy_gettext("A reserve on every sheet, such as mana. It starts full."),
        rare=("start", "granted"),
    ),
    "items": PartKind(
        _item, lazy_gettext("An item"), lazy_gettext("A weapon, an armour, a potion or any object.")
    ),
    "npcs": PartKind(
        _npc,
        lazy_gettext("An NPC"),
        lazy_gettext("An opponent that you describe once, for all the scenes that need one."),
    ),
    "armour": PartKind(_armour),
    "money": PartKind(_name_and_words),
    "bonus": PartKind(_bonus),
    GAME: PartKind(_game),
}


def usual_values(section: str, rulebook: Rulebook) -> dict[str, object]:
    """Return what the form of a new thing starts on: what those of its kind have."""
    others = list(getattr(rulebook, section).values())
    if section not in ("skills", "attributes") or not others:
        return {}
    usual: dict[str, object] = {"max": mode(each.max for each in others)}
    return usual | ({"check": mode(e.check for e in others)} if section == "attributes" else {})
