"""Each section of a rulebook: its keys, and the names that its expressions may use."""

import re
from itertools import pairwise

from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.rulebook.table import MAX_NUMBER, Table
from rules.dice.parsing import NAME, parse_condition, parse_expression, reads_as_dice
from rules.rulebook import (
    HP,
    Ability,
    Bonus,
    Check,
    DifficultyLevel,
    Gauge,
    Item,
    Label,
    Levels,
    NpcTemplate,
    Outcome,
    OutcomeRow,
    Rulebook,
    State,
    Thing,
)

FORMAT = 1
MOST = {
    "attributes": 50,
    "skills": 200,
    "gauges": 20,
    "difficulties": 50,
    "checks": 100,
    "items": 500,
    "npcs": 500,
}
MAX_ROWS = 100
MAX_WORDS = 50
MAX_KEY_LENGTH = 40
MAX_TEXT_LENGTH = 500
DEFAULT_MAX = 1_000
MAX_RANK = 10_000
_LEVELS_CHECKED = 1_000

ROLLED = ("rank", "attribute")
OF_A_CHECK = (*ROLLED, "difficulty", "bonus", "mod", "wound", "tie_succeeds")
OF_AN_OUTCOME = (*OF_A_CHECK, "die", "total", "threshold", "margin")
BUILT_IN_NAMES = frozenset(
    (*OF_AN_OUTCOME, "level", "ac", "weapon", "value", "max", "min", "and", "or")
)
# What the ledger already keeps of a character, beside the rulebook's own values.
STORED_KEYS = frozenset(
    (
        "xp",
        "credits",
        HP,
        "portrait_url",
        "skill_points",
        "attribute_points",
        "debt",
        "delay_seconds",
        "max_hp",
    )
) | frozenset(("name", "aliases", "kind", "owner_id", "faction", "grade", "note", "archived"))

_ZERO, _ONE = parse_expression("0"), parse_expression("1")
_NEVER = parse_condition("0 = 1")
_NO_NAME = Label("", "")


class Sections:
    def __init__(self, top: Table) -> None:
        self._top = top
        self._stat_keys: dict[str, str] = {}
        self._entries = {section: self._keyed(section) for section in MOST}
        self._abilities = [*self._entries["attributes"], *self._entries["skills"]]
        self._sheet = [*self._abilities, "level", "ac"]

    def rulebook(self) -> Rulebook:
        top, entries = self._top, self._entries
        if top.number("format", required=True) not in (None, FORMAT):
            cause = phrase("This version of Forumbridge reads only “format = 1”.")
            top.fault("format", cause)
        armour, money, levels, bonus, fight = map(
            top.table, ("armour", "money", "levels", "bonus", "fight")
        )
        attributes = {key: self._attribute(key, t) for key, t in entries["attributes"].items()}
        skills = {key: self._skill(key, t) for key, t in entries["skills"].items()}
        return Rulebook(
            name=top.label("name", required=True) or _NO_NAME,
            attributes=attributes,
            skills=skills,
            gauges={key: self._gauge(key, t) for key, t in entries["gauges"].items()},
            armour=Thing(*_named("ac", armour)) if armour else None,
            armour_always_counts=bool(armour and armour.get("always_counts", bool)),
            money=Thing(*_named("credits", money)) if money else None,
            levels=self._levels(levels) if levels else None,
            bonus=_bonus(bonus) if bonus else None,
            difficulties=self._difficulties(),
            checks={key: self._check(key, t) for key, t in entries["checks"].items()},
            initiative=fight.expression("initiative", self._sheet, dice=True) if fight else None,
            items={key: self._item(key, t) for key, t in entries["items"].items()},
            npcs={
                key: self._npc(key, t, attributes | skills) for key, t in entries["npcs"].items()
            },
            anyone_rolls_free_dice=top.one_of("free_dice", ("gm", "anyone")) == "anyone",
        )

    def _keyed(self, name: str) -> dict[str, Table]:
        section = self._top.table(name)
        if name == "checks" and not self._top.values.get(name):
            cause = phrase("At least one check is required, such as [checks.test].")
            self._top.fault(name, cause)
        if section is None:
            return {}
        self._top.check_count(name, len(section.values), MOST[name])
        section.values = dict(list(section.values.items())[: MOST[name]])
        found = {key: table for key in section.values if (table := section.table(key))}
        for key in found:
            if fault := self._key_fault(name, key):
                section.fault(key, fault)
        return found

    def _key_fault(self, section: str, key: str) -> Text | None:
        if len(key) > MAX_KEY_LENGTH or not re.fullmatch(NAME, key) or key.startswith("_"):
            return phrase(
                "A key starts with a letter, and holds only unaccented letters, digits and _ "
                "({max_key_length} at most).",
                max_key_length=MAX_KEY_LENGTH,
            )
        if reads_as_dice(key):
            return phrase("This key reads as dice: choose another.")
        on_sheets = section in ("attributes", "skills", "gauges")
        stored = on_sheets and key in STORED_KEYS and (section, key) != ("gauges", HP)
        if key in BUILT_IN_NAMES or stored:
            return phrase("This key is reserved: choose another.")
        if on_sheets and (first := self._stat_keys.setdefault(key, section)) != section:
            return phrase("This key is already in {first}.", first=first)
        return None

    def _check_hp(self, table: Table, *keys: str) -> None:
        for key in keys:
            if key in table.values and HP not in self._entries["gauges"]:
                cause = phrase("This game has no hit points: add [gauges.hp].")
                table.fault(key, cause)

    def _check_armour(self, table: Table, key: str) -> None:
        if table.values.get(key) and "armour" not in self._top.values:
            cause = phrase("This game has no armour: add [armour].")
            table.fault(key, cause)

    def _attribute(self, key: str, table: Table) -> Ability:
        return Ability(
            *_named(key, table),
            max=table.number("max", 1, MAX_NUMBER) or DEFAULT_MAX,
            check=table.one_of("check", self._entries["checks"]),
            min=table.number("min", -MAX_NUMBER, 0) or 0,
        )

    def _skill(self, key: str, table: Table) -> Ability:
        checks, names = self._entries["checks"], [*ROLLED, *self._sheet]
        self._check_hp(table, "heals")
        self._check_armour(table, "armour")
        return Ability(
            *_named(key, table),
            max=table.number("max", 1, MAX_RANK) or DEFAULT_MAX,
            check=table.one_of("check", checks) or next(iter(checks), None),
            attribute=table.one_of("attribute", self._entries["attributes"]),
            heals=table.expression("heals", names, dice=True),
            armour=table.expression("armour", names),
            granted=bool(table.get("granted", bool)),
            cost=self._cost(table),
        )

    def _cost(self, table: Table) -> tuple[tuple[str, int], ...]:
        cost = table.table("cost")
        if cost is None:
            return ()
        gauges = self._entries["gauges"]
        for key in cost.values.keys() - gauges.keys():
            cost.get(key, int)
            cost.fault(key, phrase("This game has no such gauge."))
        return tuple((key, amount) for key in gauges if (amount := cost.number(key)))

    def _gauge(self, key: str, table: Table) -> Gauge:
        states = tuple(
            State(
                row.condition("when", ["value", "max", *self._sheet], required=True) or _NEVER,
                row.label("name", required=True) or _NO_NAME,
                row.number("wound", -MAX_NUMBER) or 0,
            )
            for row in table.rows("states", MAX_ROWS)
        )
        highest = table.expression("max", self._sheet, required=True) or _ONE
        granted, starts_empty = bool(table.get("granted", bool)), table.number("start", 0, 0) == 0
        if key == HP and (granted or starts_empty):
            cause = phrase("Everyone has hit points, and they start full.")
            table.fault("granted" if granted else "start", cause)
        return Gauge(
            *_named(key, table),
            max=highest,
            states=states,
            granted=granted,
            starts_empty=starts_empty,
        )

    def _levels(self, table: Table) -> Levels:
        xp = table.expression("xp", ["level"], required=True)
        levels = Levels(
            xp or _ZERO,
            table.expression("skill_points", self._sheet) or _ZERO,
            table.expression("attribute_points", self._sheet) or _ZERO,
            table.expression("rank_cost", ["rank", *self._sheet]) or _ONE,
        )
        if xp and xp.names in ((), ("level",)) and (level := _first_level_not_rising(levels)):
            cause = phrase(
                "XP must rise with each level, and does not at level {level}.", level=str(level)
            )
            table.fault("xp", cause)
        return levels

    def _difficulties(self) -> dict[str, DifficultyLevel]:
        found = {
            key: DifficultyLevel(
                *_named(key, table),
                value=table.number("value", -MAX_NUMBER, required=True) or 0,
                default=bool(table.get("default", bool)),
            )
            for key, table in self._entries["difficulties"].items()
        }
        if found and sum(each.default for each in found.values()) != 1:
            cause = phrase("One difficulty, and only one, must have “default = true”.")
            self._top.fault("difficulties", cause)
        return found

    def _check(self, key: str, table: Table) -> Check:
        names = [*OF_A_CHECK, *self._sheet]
        dice = table.expression("dice", names, dice=True, required=True)
        if dice and not dice.dice:
            cause = phrase("This needs a die, such as 1d20.")
            table.fault("dice", cause)
        rows = table.rows("outcomes", MAX_ROWS, required=True)
        if table.values.get("outcomes") == [] or (rows and "when" in rows[-1].values):
            cause = phrase("There must be a last row with no “when”, for all other cases.")
            table.fault("outcomes", cause)
        return Check(
            *_named(key, table),
            dice=dice or _ZERO,
            threshold=table.expression("threshold", names),
            low_is_better=table.one_of("better", ("high", "low")) == "low",
            owner_may_roll=table.one_of("who", ("gm", "owner")) == "owner",
            outcomes=tuple(self._outcome(row, row is rows[-1]) for row in rows),
            cost=self._cost(table),
        )

    def _outcome(self, row: Table, is_last: bool) -> OutcomeRow:
        names = [*OF_AN_OUTCOME, *self._sheet]
        if "gauge" not in row.values:
            self._check_hp(row, "damage")
        result = row.one_of("result", [outcome.value for outcome in Outcome])
        return OutcomeRow(
            when=row.condition("when", names, required=not is_last),
            result=Outcome(result) if result else None,
            name=row.label("name", required=not {"result", "text", "picture"} & row.values.keys()),
            text=row.label("text", MAX_TEXT_LENGTH),
            picture=row.picture("picture"),
            damage=row.expression("damage", ["weapon", *names], dice=True),
            gauge=row.one_of("gauge", self._entries["gauges"]) or HP,
        )

    def _item(self, key: str, table: Table) -> Item:
        names = [*ROLLED, *self._sheet]
        self._check_hp(table, "heals")
        self._check_armour(table, "armour")
        return Item(
            *_named(key, table),
            price=table.number("price"),
            skill=table.one_of("skill", self._abilities),
            damage=table.expression("damage", names, dice=True),
            armour=table.number("armour") or 0,
            heals=table.expression("heals", names, dice=True),
            consumed=bool(table.get("consumed", bool)),
        )

    def _npc(self, key: str, table: Table, abilities: dict[str, Ability]) -> NpcTemplate:
        self._check_hp(table, "hp")
        self._check_armour(table, "ac")
        stats = table.table("stats")
        ranks = (
            {n: stats.number(n, each.min, each.max) for n, each in abilities.items()}
            if stats
            else {}
        )
        ranks |= {n: stats.number(n) for n in self._entries["gauges"] if stats and n != HP}
        items = table.lines("items", MAX_ROWS)
        return NpcTemplate(
            key,
            table.label("name", required=True) or _NO_NAME,
            hp=table.number("hp", 1),
            ac=table.number("ac") or 0,
            stats={name: rank for name, rank in ranks.items() if rank},
            items=tuple(n for n in items if table.is_known("items", n, self._entries["items"])),
        )


def _named(key: str, table: Table) -> tuple[str, Label, tuple[str, ...]]:
    return key, table.label("name", required=True) or _NO_NAME, table.lines("words", MAX_WORDS)


def _bonus(table: Table) -> Bonus:
    name = table.label("name", required=True) or _NO_NAME
    return Bonus("bonus", name, max=table.number("max", 1, required=True) or 1)


def _first_level_not_rising(levels: Levels) -> int | None:
    """Past what one tag can award, a curve may stop at the largest number."""
    needed = map(levels.xp_for, range(1, _LEVELS_CHECKED + 1))
    steps = enumerate(pairwise(needed), 2)
    return next((level for level, (old, new) in steps if new <= old < MAX_NUMBER), None)
