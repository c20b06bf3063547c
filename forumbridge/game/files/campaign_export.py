"""The whole campaign as JSON. It is the GM's: secret rolls and notes are in it."""

from collections import defaultdict
from datetime import datetime
from enum import Enum

from forumbridge.game.text.vocabulary import SKILLS
from rules.sheet import Tally
from rules.skills import Attribute, Skill
from storage import characters, ledger, loans, rolls
from storage.characters import Character, Detail
from storage.database import Database, snapshot
from storage.rolls import Roll, Version

FORMAT = 1


def _plain(record: object) -> dict[str, object]:
    return {name: _json(value) for name, value in vars(record).items()}


def _json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, tuple):
        return list(value)
    return value.value if isinstance(value, Enum) else value


def _character(character: Character) -> dict[str, object]:
    sheet = character.sheet
    return {
        "id": character.id,
        **{detail.value: _json(getattr(character, detail)) for detail in Detail},
        "level": sheet.level,
        "max_hp": sheet.max_hp,
        **{tally.value: sheet[tally] for tally in Tally},
        "attributes": {attribute.value: sheet[attribute] for attribute in Attribute},
        "skills": {SKILLS[skill].fr: sheet[skill] for skill in Skill},
    }


def _standing(version: Version) -> dict[str, object]:
    return {
        **_plain(version.terms),
        "skill": SKILLS[version.terms.skill].fr,
        "threshold": version.terms.threshold,
        "outcome": version.outcome.value,
        "void": version.void,
        "hidden": version.hidden,
    }


def _roll(roll: Roll) -> dict[str, object]:
    versions = [
        {"event": v.event.value, "reason": v.reason, **_plain(v.origin), **_standing(v)}
        for v in roll.versions
    ]
    return {
        "number": roll.number,
        **_plain(roll.origin),
        "die": roll.die,
        **_standing(roll.present),
        "versions": versions if len(versions) > 1 else [],
    }


def _ledger(db: Database) -> list[dict[str, object]]:
    entries = defaultdict(list)
    for entry in ledger.all_entries(db):
        row = {"id": entry.id, "character_id": entry.character_id, **_plain(entry.change)}
        entries[entry.command_id].append(row)
    return [
        {
            **{name: value for name, value in _plain(command).items() if name != "origin"},
            **_plain(command.origin),
            "entries": entries[command.id],
        }
        for command in ledger.all_commands(db)
    ]


def campaign_json(db: Database) -> dict[str, object]:
    with snapshot(db):
        return {
            "format": FORMAT,
            "characters": [_character(character) for character in characters.all_sheets(db)],
            "rolls": [_roll(roll) for roll in rolls.all_rolls(db)],
            "ledger": _ledger(db),
            "loans": [_plain(loan) for loan in loans.all_loans(db)],
            "topic_npcs": [
                {**_character(npc), "topic_id": npc.topic_id}
                for npc in characters.all_topic_npcs(db)
            ],
        }
