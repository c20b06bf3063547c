"""The whole campaign as JSON. It is the GM's: secret rolls and notes are in it.

Every key is written out here, so that renaming a field in the code cannot change the format.
"""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from enum import Enum
from typing import BinaryIO

from forumbridge.game.features.fight_state import Fighter, fight_in
from forumbridge.game.features.inventory import holdings
from forumbridge.game.features.rolls.wording import outcome_name
from rules.gauges import gauges_of
from rules.sheet import WANTED, Sheet, Tally, gauge_and_topic
from storage import characters, fight_steps, ledger, loans, rolls, rulebooks
from storage.characters import Character
from storage.database import Database, snapshot
from storage.ledger import Command, Entry
from storage.loans import Loan
from storage.origins import Origin
from storage.rolls import Roll, Version

FORMAT = 1


def _keys(record: object, names: str) -> dict[str, object]:
    return {name: _json(getattr(record, name)) for name in names.split()}


def _json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, tuple):
        return list(value)
    return value.value if isinstance(value, Enum) else value


def _origin(origin: Origin) -> dict[str, object]:
    return _keys(origin, "at author source post_id topic_id")


def _items(sheet: Sheet) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for item, count in holdings(sheet):
        counts[item.name.fr] += count
    return dict(counts)


def _side_stories(sheet: Sheet) -> dict[str, dict[str, int]]:
    """Return the gauges of each topic apart, by the topic's id."""
    found: dict[str, dict[str, int]] = {}
    for stat in gauges_of(sheet):
        gauge, topic_id = gauge_and_topic(stat)
        if topic_id and sheet.has(gauge):
            found.setdefault(str(topic_id), {})[gauge] = sheet[stat]
    return found


def _character(character: Character) -> dict[str, object]:
    sheet = character.sheet
    tallies = ("xp", "credits", "hp", "ac", "skill_points", "attribute_points")
    return {
        **_keys(character, "id name aliases kind owner_id faction grade note archived"),
        **_keys(sheet, "level max_hp"),
        **{tally: sheet[Tally(tally)] for tally in tallies},
        "attributes": {key: sheet[key] for key in sheet.rulebook.attributes},
        "skills": {skill.name.fr: sheet[key] for key, skill in sheet.rulebook.skills.items()},
        "gauges": {key: sheet[key] for key in sheet.gauges if key != Tally.HP},
        "side_stories": _side_stories(sheet),
        "wanted": sheet[WANTED],
        "portrait_url": character.portrait_url,
        "items": _items(sheet),
    }


def _version(version: Version) -> dict[str, object]:
    terms, name = version.terms, outcome_name(version)
    return {
        **_keys(terms, "character_id character"),
        "skill": terms.ability.name.fr if terms.ability else None,
        **_keys(terms, "rank rank_given difficulty bonus penalty modifier"),
        **_keys(terms, "target_id target target_ac damage raw note secret"),
        **_keys(version.judged, "threshold"),
        **_keys(version, "outcome void hidden"),
        "check": terms.check_key,
        "dice": terms.expression.text,
        "attribute": terms.attribute,
        "faces": [die.face for die in version.judged.dice],
        **_keys(version.judged, "total margin"),
        "outcome_name": name.fr if name else None,
        "targets": [target.name for target in terms.targets],
        "damage_dice": terms.damage_dice or None,
        "effect_faces": [die.face for die in version.effect_dice],
        "amount": version.amount,
        "item": terms.item.name.fr if terms.item else None,
        "states": [{"name": state, "modifier": modifier} for state, modifier in terms.states],
        "opposed_by": [opposer.id for opposer in terms.opposers],
        "defends": terms.defends,
        "side_story": terms.apart or None,
    }


def _roll(roll: Roll) -> dict[str, object]:
    amended = roll.versions if len(roll.versions) > 1 else ()
    return {
        "number": roll.number,
        **_origin(roll.origin),
        "die": roll.die,
        **_version(roll.present),
        "versions": [_keys(v, "event reason") | _origin(v.origin) | _version(v) for v in amended],
    }


def _entry(entry: Entry) -> dict[str, object]:
    change = _keys(entry.change, "field asked applied old new loan_id cause reverses takes_back")
    return _keys(entry, "id character_id") | change


def _command(db: Database, command: Command) -> dict[str, object]:
    return {
        **_keys(command, "id kind reason undoes roll_number"),
        **_origin(command.origin),
        "entries": [_entry(entry) for entry in ledger.entries_of(db, command.id)],
    }


def _loan(loan: Loan) -> dict[str, object]:
    terms = _keys(loan, "id character_id character principal rate_percent owed")
    return terms | _keys(loan, "made_at due_at post_id topic_id")


def _fighter(fighter: Fighter) -> dict[str, object]:
    return {
        "character_id": fighter.character.id,
        "character": fighter.character.name,
        **_keys(fighter, "initiative roll_number"),
        "states": [_keys(state, "name rounds_left modifier") for state in fighter.states],
    }


def _fight(db: Database, topic_id: int) -> dict[str, object]:
    fight = fight_in(db, topic_id)
    step_keys = "command_id action character_id roll_number state rounds modifier undone"
    return {
        "topic_id": topic_id,
        "round": fight.round,
        "is_side_story": bool(fight_steps.apart(db, topic_id)),
        "order": [_fighter(fighter) for fighter in fight.order],
        "others": [_fighter(fighter) for fighter in fight.others],
        "steps": [_keys(step, step_keys) for step in fight_steps.in_topic(db, topic_id)],
    }


def _parts(db: Database) -> dict[str, object]:
    """Each list is an iterator, so that a long history is never in memory at once."""
    # Commands are numbered from 1, without gaps.
    every_roll = (rolls.get(db, number) for number in rolls.numbers(db))
    commands = (ledger.get_command(db, n + 1) for n in range(ledger.last_command_id(db)))
    return {
        "format": FORMAT,
        "rulebook": rulebooks.current(db).text,
        "characters": map(_character, characters.all_sheets(db)),
        "rolls": (_roll(roll) for roll in every_roll if roll),
        "ledger": (_command(db, command) for command in commands if command),
        "loans": map(_loan, loans.all_loans(db)),
        "topic_npcs": (
            {**_character(npc), "topic_id": npc.topic_id} for npc in characters.all_topic_npcs(db)
        ),
        "fights": (_fight(db, topic_id) for topic_id in fight_steps.topic_ids(db)),
    }


def campaign_json(db: Database) -> dict[str, object]:
    with snapshot(db):
        parts = _parts(db).items()
        return {key: list(part) if isinstance(part, Iterator) else part for key, part in parts}


def write_campaign_json(db: Database, output: BinaryIO) -> None:
    """Write ``campaign_json`` as UTF-8, indented by two spaces, an item at a time."""
    with snapshot(db):
        for index, (key, part) in enumerate(_parts(db).items()):
            output.write(f'{"," if index else "{"}\n  "{key}": '.encode())
            output.writelines(_list(part) if isinstance(part, Iterator) else [_indented(part, 2)])
        output.write(b"\n}\n")


def _list(items: Iterator[object]) -> Iterator[bytes]:
    count = 0
    for count, item in enumerate(items, 1):
        yield (b"[" if count == 1 else b",") + b"\n    " + _indented(item, 4)
    yield b"\n  ]" if count else b"[]"


def _indented(value: object, spaces: int) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return text.replace("\n", "\n" + " " * spaces).encode()
