"""A rulebook in a GM's words, thing by thing, and how two of them differ."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import singledispatch

from flask_babel import gettext, ngettext

from forumbridge.admin.views.rulebook.formulas import condition_in_words, in_words
from forumbridge.admin.views.rulebook.kinds import GAME
from forumbridge.admin.web import context
from forumbridge.admin.web.translation import language, say
from forumbridge.game.features.rolls.examples import check_tag, sample_ability
from forumbridge.game.vocabulary import OUTCOMES
from forumbridge.phrases import as_text
from forumbridge.rulebook.faces import face_counts
from forumbridge.rulebook.schema import DEFAULT_MAX
from rules.dice.expressions import Expression
from rules.rulebook import (
    Ability,
    Bonus,
    Check,
    DifficultyLevel,
    Gauge,
    Item,
    Levels,
    NpcTemplate,
    OutcomeRow,
    Rulebook,
    Thing,
)

_SHARE = re.compile(r"([0-9]+) *\* *value *<= *max")


@dataclass(frozen=True)
class Line:
    text: str
    picture: str | None = None


@dataclass(frozen=True)
class Entry:
    path: str  # its dotted key
    name: str
    facts: tuple[str, ...]
    rows: tuple[Line, ...]  # a check's outcomes, or a gauge's states
    source: object  # equal as long as the thing is the same
    tag: str = ""  # how to roll a die with named faces

    @property
    def section(self) -> str:
        return self.path.partition(".")[0]

    @property
    def lines(self) -> list[Line]:
        return [*map(Line, self.facts), *self.rows]


@dataclass(frozen=True)
class Differences:
    added: list[Entry]
    removed: list[Entry]
    changed: list[tuple[Entry, Entry]]

    @property
    def paths(self) -> set[str]:
        """Return the paths of what is new or changed."""
        return {entry.path for entry in (*self.added, *(new for _, new in self.changed))}


def chapters() -> list[tuple[str, tuple[str, ...]]]:
    """Return each title, with the sections of the file that stand under it."""
    return [
        (gettext("Rolls and dice"), ("checks",)),
        (gettext("Difficulties"), ("difficulties",)),
        (gettext("Attributes"), ("attributes",)),
        (gettext("Skills"), ("skills",)),
        (gettext("Gauges"), ("gauges",)),
        (gettext("Items"), ("items",)),
        (gettext("NPCs"), ("npcs",)),
        (gettext("The rest of the game"), ("bonus", "armour", "money", "levels", GAME)),
    ]


def entries(rulebook: Rulebook) -> Mapping[str, Entry]:
    ties = context.game().house_rules.tie_succeeds
    found = [
        Entry(
            path,
            say(thing.name),
            (*_purpose(path), *_facts(thing, rulebook), *_words(thing)),
            tuple(_rows(thing, rulebook, ties)),
            thing,
            _tag(thing, rulebook),
        )
        for path, thing in rulebook.things()
    ]
    if levels := rulebook.levels:
        rows = tuple(map(Line, _levels(levels, rulebook)))
        found.append(Entry("levels", gettext("Levels"), (), rows, levels))
    source = (rulebook.name, rulebook.initiative, rulebook.anyone_rolls_free_dice)
    found.append(Entry(GAME, gettext("In general"), tuple(_game(rulebook)), (), source))
    return {entry.path: entry for entry in found}


def differences(old_rulebook: Rulebook, new_rulebook: Rulebook) -> Differences:
    old, new = entries(old_rulebook), entries(new_rulebook)
    return Differences(
        [entry for path, entry in new.items() if path not in old],
        [entry for path, entry in old.items() if path not in new],
        [(old[path], e) for path, e in new.items() if path in old and old[path].source != e.source],
    )


def _fact(label: str, value: Expression | str | int | None, rulebook: Rulebook) -> Iterator[str]:
    if value is not None:
        shown = in_words(value.text, rulebook) if isinstance(value, Expression) else value
        yield gettext("%(label)s: %(value)s", label=label, value=say(as_text(shown)))


def _purpose(path: str) -> list[str]:
    purposes = {
        "armour": gettext("The armour, which lessens a blow"),
        "money": gettext("The game's money"),
        "bonus": gettext("The bonus that you give to a roll"),
    }
    return [purposes[path]] if path in purposes else []


def _tag(thing: Thing, rulebook: Rulebook) -> str:
    if isinstance(thing, Check) and face_counts(thing):
        return check_tag(rulebook, thing, sample_ability(rulebook)).say(language())
    return ""


def _words(thing: Thing) -> list[str]:
    return [gettext("Also: %(words)s", words=", ".join(thing.words))] if thing.words else []


@singledispatch
def _facts(_thing: Thing, _rulebook: Rulebook) -> Iterator[str]:
    yield from ()


@_facts.register
def _ability(ability: Ability, rulebook: Rulebook) -> Iterator[str]:
    if ability.max != DEFAULT_MAX:
        yield gettext("Up to %(most)d", most=ability.max)
    if ability.attribute:
        name = say(rulebook.attributes[ability.attribute].name)
        yield gettext("With %(name)s", name=name)
    is_plain_skill = ability.key in rulebook.skills and ability.check == rulebook.first_check.key
    if ability.check and not is_plain_skill:
        yield gettext("Rolled with %(name)s", name=say(rulebook.checks[ability.check].name))
    if ability.min:
        yield gettext("Down to %(least)s", least=say(as_text(ability.min)))
    if ability.granted:
        yield gettext("Granted by the GM")
    yield from _cost(ability.cost, rulebook)
    yield from _fact(gettext("Heals"), ability.heals, rulebook)
    yield from _fact(gettext("Armour against the next blow"), ability.armour, rulebook)


@_facts.register
def _gauge(gauge: Gauge | Bonus, rulebook: Rulebook) -> Iterator[str]:
    yield from _fact(gettext("Maximum"), gauge.max, rulebook)
    if isinstance(gauge, Gauge) and gauge.starts_empty:
        yield gettext("Starts empty")
    if isinstance(gauge, Gauge) and gauge.granted:
        yield gettext("Granted by the GM")


def _cost(cost: tuple[tuple[str, int], ...], rulebook: Rulebook) -> Iterator[str]:
    for key, amount in cost:
        yield gettext(
            "Costs %(amount)d %(gauge)s", amount=amount, gauge=say(rulebook.gauges[key].name)
        )


@_facts.register
def _difficulty(level: DifficultyLevel, rulebook: Rulebook) -> Iterator[str]:
    is_modifier = any(each.value < 0 for each in rulebook.difficulties.values())
    yield "+" * (is_modifier and level.value > 0) + say(as_text(level.value))
    if level.default:
        yield gettext("When a tag names none")


@_facts.register
def _check(check: Check, rulebook: Rulebook) -> Iterator[str]:
    if counts := face_counts(check):
        yield gettext("A die with %(sides)d faces", sides=sum(counts))
    else:
        yield from _fact(gettext("Dice"), check.dice, rulebook)
    yield from _fact(gettext("Threshold"), check.threshold, rulebook)
    yield from _cost(check.cost, rulebook)
    yield gettext("Players may roll it") if check.owner_may_roll else gettext("Rolled by the GM")


@_facts.register
def _item(item: Item, rulebook: Rulebook) -> Iterator[str]:
    yield from _fact(gettext("Price"), item.price, rulebook)
    yield from _fact(gettext("Damage"), item.damage, rulebook)
    if item.skill:
        yield gettext("With %(name)s", name=say(rulebook.abilities[item.skill].name))
    yield from _fact(gettext("Armour"), item.armour or None, rulebook)
    yield from _fact(gettext("Heals"), item.heals, rulebook)
    if item.consumed:
        yield gettext("It is gone once used")


@_facts.register
def _npc(npc: NpcTemplate, rulebook: Rulebook) -> Iterator[str]:
    stats = ((rulebook.abilities[key], rank) for key, rank in npc.stats.items())
    for thing, value in ((rulebook.hp, npc.hp), (rulebook.armour, npc.ac), *stats):
        if thing and value:
            yield f"{say(thing.name)} {value}"
    yield from (say(rulebook.items[key].name) for key in npc.items)


def _rows(thing: Thing, rulebook: Rulebook, ties: bool) -> Iterator[Line]:
    if isinstance(thing, Gauge):
        for state in thing.states:
            wound = f" ({say(as_text(state.wound))})" if state.wound else ""
            when = gettext("If %(condition)s", condition=in_words(state.when.text, rulebook))
            if share := _SHARE.fullmatch(state.when.text):
                when = gettext("At 1/%(share)s or less", share=share[1])
            yield from map(Line, _fact(when, say(state.name) + wound, rulebook))
    if isinstance(thing, Check):
        counts = face_counts(thing)
        for place, row in enumerate(thing.outcomes):
            when = gettext("Otherwise")
            if counts:
                when = ngettext("%(num)d face", "%(num)d faces", counts[place])
            elif row.when:
                condition = condition_in_words(row.when.text, thing, rulebook, ties)
                when = gettext("If %(condition)s", condition=condition)
            outcome = " · ".join(_outcome(row, rulebook))
            yield from (Line(text, row.picture) for text in _fact(when, outcome, rulebook))


def _outcome(row: OutcomeRow, rulebook: Rulebook) -> Iterator[str]:
    names = [say(name) for name in (row.name, OUTCOMES[row.result] if row.result else None) if name]
    yield from [f"{names[0]} ({names[1].lower()})"] if len(names) > 1 else names
    if row.damage and (gauge := rulebook.gauges.get(row.gauge)):
        amount = in_words(row.damage.text, rulebook)
        yield gettext("damage %(amount)s (%(gauge)s)", amount=amount, gauge=say(gauge.name))
    if row.text:
        yield gettext("“%(text)s”", text=say(row.text))


def _levels(levels: Levels, rulebook: Rulebook) -> Iterator[str]:
    needed = ", ".join(say(as_text(levels.xp_for(level))) for level in range(2, 6))
    yield from _fact(gettext("XP for levels 2 to 5"), needed, rulebook)
    for label, formula, name in (
        (gettext("Skill points at levels 2 to 5"), levels.skill_points, "level"),
        (gettext("Attribute points at levels 2 to 5"), levels.attribute_points, "level"),
        (gettext("Cost of ranks 2 to 5"), levels.rank_cost, "rank"),
    ):
        values = [max(0, formula.value({name: step})) for step in range(2, 6)]
        if set(formula.names) - {name}:
            yield from _fact(label, formula, rulebook)
        elif any(values) and (rulebook.skills or name == "level"):
            yield from _fact(label, ", ".join(map(str, values)), rulebook)


def _game(rulebook: Rulebook) -> Iterator[str]:
    yield from _fact(gettext("Name of the game"), say(rulebook.name), rulebook)
    yield from _fact(gettext("Initiative"), rulebook.initiative, rulebook)
    if rulebook.anyone_rolls_free_dice:
        yield gettext("Players may roll plain dice, such as 2d6")
