"""What format 1 did not record, worked out from its tables: hit points' steps, and former names.

It reads the tables directly and knows only the game of that format, so later changes to the rest
of the package do not reach it.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from sqlite_utils import Database

from rules.gauges import Level, Move, Step

_Row = dict[str, Any]
_Steps = list[tuple[int, Step]]  # each with its character
_BASE_HP, _HP_PER_STRENGTH = 30, 5
_AMENDMENTS = ("undo", "correct", "void")
_CREATIONS = ("create", "declare")
_FULL_HEAL = re.compile(r"\[\W*(?:soins?|heals?)\b[^\]]*\b(?:tout|tous|all)\b", re.IGNORECASE)


class _Moment(NamedTuple):
    after_command: int
    cause: str | None
    command_id: int | None
    steps: _Steps


def recover_steps(db: Database) -> None:
    old = _OldLedger(db)
    # The sort is stable: a command's own steps come before the rolls that followed it.
    moments = sorted([*old.commands_moments(), *old.rolls_moments()], key=lambda m: m.after_command)
    stories: dict[int, list[tuple[int, Step, bool]]] = defaultdict(list)
    for number, (_, cause, line, steps) in enumerate(moments, 1):
        undone = line in old.undone and old.commands[line]["kind"] not in _CREATIONS
        db.execute("INSERT INTO moments VALUES (?, ?, ?, ?)", [number, cause, line, undone])
        for who, step in steps:
            stories[who].append((number, step, undone))
    today = len(moments) + 1
    if stories:
        db.execute("INSERT INTO moments VALUES (?, NULL, NULL, 0)", [today])
    for who, story in stories.items():
        # A roll may have been corrected to hit someone who came on the scene after it.
        born = next(number for number, step, _ in story if step.move is Move.RESIZE)
        level = Level()
        for number, step, undone in sorted(story, key=lambda told: told[0] != born):
            level = level if undone else step.taken_from(level)
            _insert(db, number, who, max(number, born), step, level)
        # Where an amendment left a figure that the replay does not give, that figure stays.
        if gap := old.totals[who, "hp"] - level.value:
            step = Step(Move.ADD, gap)
            _insert(db, today, who, today, step, step.taken_from(level))


def _insert(db: Database, moment: int, who: int, place: int, step: Step, level: Level) -> None:
    db.execute(
        "INSERT INTO gauge_steps VALUES (NULL, ?, ?, 'hp', ?, ?, ?, ?, ?, ?)",
        [moment, who, place, step.move, step.amount, step.unless_empty, *level],
    )


class _OldLedger:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.commands = {row["id"]: row for row in db.query("SELECT * FROM commands ORDER BY id")}
        self.undone: set[int] = set()
        for command in reversed(self.commands.values()):
            if command["undoes"] and command["id"] not in self.undone:
                self.undone.add(command["undoes"])
        self.declared = dict(db.execute("SELECT id, declared_max_hp FROM characters").fetchall())
        # With the name, since a sheet may be created at 0 in both.
        self.entries = list(
            db.query("SELECT * FROM ledger WHERE field IN ('hp', 'for', 'name') ORDER BY id")
        )
        self.reversed = {entry["reverses"] for entry in self.entries}
        self.by_cause: dict[str, list[_Row]] = defaultdict(list)
        self.totals: Counter[tuple[int, str]] = Counter()
        for entry in self.entries:
            who = entry["character_id"]
            entry["before"] = self.totals[who, "hp"], self.totals[who, "for"]
            self.totals[who, entry["field"]] += entry["applied"]
            if entry["cause"]:
                self.by_cause[entry["cause"]].append(entry)

    def commands_moments(self) -> Iterator[_Moment]:
        for (id_, who), group in groupby(
            self.entries, lambda e: (e["command_id"], e["character_id"])
        ):
            command, entries = self.commands[id_], list(group)
            cause = entries[0]["cause"]
            if command["kind"] in (*_AMENDMENTS, "roll"):
                continue
            if cause:
                yield self._caused(id_, cause, id_)
            elif steps := list(self._plain_steps(command, who, entries)):
                yield _Moment(id_, None, id_, [(who, step) for step in steps])

    def _plain_steps(self, command: _Row, who: int, entries: list[_Row]) -> Iterator[Step]:
        hp, strength = entries[0]["before"]
        moved = {entry["field"]: entry["applied"] for entry in entries}
        level = Level(hp, self.declared[who] or _BASE_HP + _HP_PER_STRENGTH * strength)
        if command["kind"] in ("damage", "heal"):
            asked = entries[0]["asked"]
            filled = command["kind"] == "heal" and hp + asked == level.maximum
            yield (
                Step(Move.FILL) if filled and self._may_be_full(command) else Step(Move.ADD, asked)
            )
            return
        growth = _HP_PER_STRENGTH * moved.get("for", 0)
        if command["kind"] in _CREATIONS:
            level, growth = Level(), level.maximum + growth
        resizing = Step(Move.RESIZE, growth, unless_empty=True)
        if growth:
            yield resizing
        if (reached := hp + moved.get("hp", 0)) != resizing.taken_from(level).value:
            yield Step(Move.SET, reached)

    def _may_be_full(self, command: _Row) -> bool:
        sql = "SELECT ran_tags FROM inbox WHERE id = ?"
        post = self.db.execute(sql, [command["post_id"]]).fetchone()
        return post is None or bool(_FULL_HEAL.search(unicodedata.normalize("NFKC", post[0])))

    def rolls_moments(self) -> Iterator[_Moment]:
        hits = {c["roll_number"]: c["id"] for c in self.commands.values() if c["kind"] == "roll"}
        blows = {
            self.by_cause[cause][0]["command_id"]: after_roll
            for cause, after_roll in self.db.execute("SELECT 'blow:' || id, after_roll FROM blows")
            if cause in self.by_cause
        }

        def came_before(command: _Row, roll: _Row) -> bool:
            if command["kind"] == "roll":
                return False
            if command["id"] in blows:
                return bool(blows[command["id"]] < roll["number"])
            return (command["at"], command["post_id"] or 0) < (roll["at"], roll["post_id"] or 0)

        place = 0
        sql = "SELECT number, at, post_id FROM roll_versions WHERE event = 'rolled' ORDER BY number"
        for roll in self.db.query(sql):
            hit = hits.get(roll["number"])
            place = hit or place
            while (
                not hit
                and place + 1 in self.commands
                and came_before(self.commands[place + 1], roll)
            ):
                place += 1
            yield self._caused(place, f"roll:{roll['number']}", hit, roll["number"])

    def _caused(self, place: int, cause: str, line: int | None, roll: int | None = None) -> _Moment:
        entries = self.by_cause.get(cause, [])
        standing = [e for e in entries if not e["takes_back"] and e["id"] not in self.reversed]
        if standing:
            # A correction may have brought back what was undone by hand.
            line = None if line in self.undone else line
        elif line in self.undone:
            standing = entries[:1]
        else:
            return _Moment(place, cause, line, [])
        # A correction asked for the difference between the new amount and what had been applied.
        last = standing[-1]
        amount = sum(entry["applied"] for entry in standing[:-1]) + last["asked"]
        if roll and (damage := self._plain_damage(roll, last["character_id"])) is not None:
            amount = -damage
        revived = last["before"][0] == 0 and last["applied"] > 0
        step = Step(Move.ADD, amount, unless_empty=amount > 0 and not revived)
        return _Moment(place, cause, line, [(last["character_id"], step)])

    def _plain_damage(self, roll: int, target: int) -> int | None:
        sql = "SELECT damage, raw, target_id FROM roll_versions WHERE number = ? ORDER BY id DESC"
        damage, raw, target_now = self.db.execute(sql + " LIMIT 1", [roll]).fetchone()
        return damage if target_now == target and not raw else None


_ATOM = re.compile(r"[^\W\d_]+|\d+|\S")


def recover_former_names(db: Database) -> None:
    """Note the first names of archived sheets, except those that another sheet has come to bear."""
    sql = "SELECT id, name, sort_key FROM characters WHERE archived AND topic_id IS NULL"
    for character_id, name, folded in db.execute(sql).fetchall():
        first, _, rest = name.partition(" ")
        key = " ".join(folded.split()[: len(_ATOM.findall(first))])
        if rest and not rest[0].isdigit():
            db.execute(
                "INSERT INTO names SELECT -1, ?, 'former', ?, ? WHERE NOT EXISTS "
                "(SELECT 1 FROM names WHERE scope = -1 AND key = ? AND usage != 'former')",
                [key, character_id, first, key],
            )
