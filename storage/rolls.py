"""Rolls: dice that never change, and the versions of all that surrounds them. Append-only.

Damage that is dealt without a roll is kept beside them, as a blow, to be worked out again.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from sqlite_utils import Database

from rules.checks import Judged
from rules.dice.throwing import Die
from rules.rulebook import Outcome, OutcomeRow
from storage import rulebooks
from storage.origins import Origin
from storage.records import Row, append, from_row, select
from storage.roll_terms import Opposer, Purpose, Target, Terms

_LAST_NUMBER = "SELECT coalesce(max(number), 0) FROM rolls"
_UNJUDGED = Judged((), 0, 0)
_DEFAULTS = {each.name: each.default for each in fields(Terms)}
_NAMES = list(_DEFAULTS)
# The terms that have a column each. The others share one, where they differ from their default.
_COLUMNS = [*_NAMES[: _NAMES.index("rulebook")], "check_key"]
_MORE = [name for name in _NAMES if name not in (*_COLUMNS, "rulebook")]


class Event(StrEnum):
    ROLLED = "rolled"
    CORRECTED = "corrected"
    VOIDED = "voided"
    REVEALED = "revealed"
    RESTORED = "restored"  # a correction or a void was undone, or that undo was


@dataclass(frozen=True)
class Version:
    origin: Origin
    event: Event
    reason: str
    terms: Terms
    outcome: Outcome | None
    void: bool
    hidden: bool  # secret, and not revealed yet
    judged: Judged = _UNJUDGED
    effect_dice: tuple[Die, ...] = ()
    amount: int | None = None  # of its damage, before armour, or of its care

    @property
    def row(self) -> OutcomeRow | None:
        check, row = self.terms.check, self.judged.row
        return None if check is None or row is None else check.outcomes[row]


@dataclass(frozen=True)
class Roll:
    number: int
    key: str
    place: int
    die: int  # what the dice alone gave, as the roll now stands
    versions: tuple[Version, ...]  # oldest first

    @property
    def origin(self) -> Origin:
        return self.versions[0].origin

    @property
    def present(self) -> Version:
        return self.versions[-1]


def add(
    db: Database, key: str, place: int, die: int, version: Version, number: int | None = None
) -> Roll:
    """Add a roll, by default under the next number that neither the log nor the board has."""
    taken = "SELECT max(highest_shown_roll, highest_possible_roll) FROM progress"
    unused = f"SELECT max(({_LAST_NUMBER}), coalesce(({taken}), 0)) + 1"
    number = number or select(db, unused)[0][0]
    sql = "INSERT INTO rolls (number, key, place, die, topic_id) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, [number, key, place, die, version.origin.topic_id])
    return add_version(db, Roll(number, key, place, die, ()), version)


def add_version(db: Database, roll: Roll, version: Version) -> Roll:
    append(db, "roll_versions", {"number": roll.number, **_columns(version)})
    versions = (*roll.versions, version)
    now, before = _shown(versions), _shown(roll.versions)
    for sides, face in (now[draw] for draw in now.keys() - before.keys()):
        db.execute(
            "INSERT INTO face_counts VALUES (?, ?, 1) "
            "ON CONFLICT (sides, face) DO UPDATE SET rolled = rolled + 1",
            [sides, face],
        )
    return Roll(roll.number, roll.key, roll.place, version.judged.die, versions)


def _shown(versions: Iterable[Version]) -> dict[object, tuple[int, int]]:
    """Return the sides and the face of each throw that everyone has seen, by which throw it is."""
    return {
        (is_effect, die.sides, die.group, die.number, again): (die.sides, face)
        for version in versions
        if not version.hidden
        for is_effect, dice in enumerate((version.judged.dice, version.effect_dice))
        for die in dice
        for again, face in enumerate(die.throws)
    }


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _columns(version: Version) -> dict[str, object]:
    terms, judged = vars(version.terms), version.judged
    return {
        **version.origin.columns(),
        **{
            name: getattr(version, name) for name in ("event", "reason", "void", "hidden", "amount")
        },
        **{name: terms[name] for name in _COLUMNS},
        **{name: terms[name] or "" for name in ("skill", "difficulty")},
        **{name: getattr(judged, name) for name in ("total", "threshold", "margin")},
        "outcome": version.outcome or "",
        "rulebook": rulebooks.digest(version.terms.rulebook),
        "more_terms": _json(
            {name: terms[name] for name in _MORE if terms[name] != _DEFAULTS[name]}
        ),
        "faces": _faces(judged.dice),
        "dice_gave": judged.die,
        "outcome_row": judged.row,
        "effect_faces": _faces(version.effect_dice),
    }


def _faces(dice: Iterable[Die]) -> str:
    return _json([die if die.is_rerolled else die[:-1] for die in dice])


def _dice(stored: str) -> tuple[Die, ...]:
    found = json.loads(stored)
    return tuple(
        Die(sides, group, n, tuple(throws), *marks) for sides, group, n, throws, *marks in found
    )


def _terms(db: Database, row: Row) -> Terms:
    terms: dict[str, Any] = {name: row[name] for name in _COLUMNS} | json.loads(row["more_terms"])
    terms |= {name: bool(row[name]) for name in ("rank_given", "raw", "secret")}
    terms |= {
        "rulebook": rulebooks.with_digest(db, row["rulebook"]),
        "skill": row["skill"] or None,
        "difficulty": row["difficulty"] or None,
        "purpose": Purpose(terms.get("purpose", Purpose.CHECK)),
        "values": tuple(map(tuple, terms.get("values", ()))),
        "more_targets": tuple(Target(*each) for each in terms.get("more_targets", ())),
        "states": tuple(map(tuple, terms.get("states", ()))),
        "opposers": tuple(Opposer(*each) for each in terms.get("opposers", ())),
    }
    return Terms(**terms)


def _version(db: Database, row: Row) -> Version:
    figures = (row[name] for name in ("dice_gave", "total", "threshold", "margin", "outcome_row"))
    return from_row(
        Version,
        row,
        terms=_terms(db, row),
        outcome=Outcome(row["outcome"]) if row["outcome"] else None,
        judged=Judged(_dice(row["faces"]), *figures),
        effect_dice=_dice(row["effect_faces"]),
    )


def where(db: Database, clause: str, values: Sequence[object] = ()) -> list[Roll]:
    """Select rolls, oldest first. It takes SQL, so it is for the other modules of this package."""
    rows = select(
        db,
        "SELECT key, place, roll_versions.* FROM rolls JOIN roll_versions USING (number) "
        f"WHERE {clause} ORDER BY number, id",
        values,
    )
    versions = defaultdict(list)
    for row in rows:
        versions[row["number"], row["key"], row["place"]].append(_version(db, row))
    return [Roll(*roll, found[-1].judged.die, tuple(found)) for roll, found in versions.items()]


def get(db: Database, number: int) -> Roll | None:
    return next(iter(where(db, "number = ?", [number])), None)


def with_key(db: Database, key: str) -> list[Roll]:
    return where(db, "key = ?", [key])


def all_rolls(db: Database) -> list[Roll]:
    return where(db, "1")


def last_number(db: Database) -> int:
    return int(select(db, _LAST_NUMBER)[0][0])


@dataclass(frozen=True)
class Blow:
    id: int
    after_roll: int
    target_id: int
    target_ac: int
    damage: int
    apart: int  # the topic apart whose gauges it takes, or 0


def add_blow(
    db: Database, key: str, target_id: int, target_ac: int, damage: int, apart: int
) -> Blow:
    values = {
        "after_roll": last_number(db),
        "target_id": target_id,
        "target_ac": target_ac,
        "damage": damage,
        "apart": apart,
    }
    return Blow(append(db, "blows", {"key": key, **values}), **values)


def blows_with_key(db: Database, key: str) -> list[Blow]:
    rows = select(db, "SELECT * FROM blows WHERE key = ? ORDER BY id", [key])
    return [from_row(Blow, row) for row in rows]


def numbers(db: Database, after: int = 0) -> list[int]:
    return [row[0] for row in select(db, "SELECT number FROM rolls WHERE number > ?", [after])]


def last_version_id(db: Database) -> int:
    return int(select(db, "SELECT coalesce(max(id), 0) FROM roll_versions")[0][0])


def key_of_blow(db: Database, blow_id: int) -> str:
    return str(select(db, "SELECT key FROM blows WHERE id = ?", [blow_id])[0][0])


def between(db: Database, after: int, last: int) -> list[Roll]:
    return where(db, "number > ? AND number <= ?", [after, last])


def in_topic(db: Database, topic_id: int) -> list[Roll]:
    return where(db, "number IN (SELECT number FROM roll_index WHERE topic_id = ?)", [topic_id])
