"""The whole campaign as JSON. It is the GM's: secret rolls and notes are in it.

Every key is written out here, so that renaming a field in the code cannot change the format.
"""

from collections import defaultdict
from datetime import datetime
from enum import Enum

from forumbridge.game.text.vocabulary import SKILLS
from rules.sheet import Tally
from rules.skills import Attribute, Skill
from storage import characters, ledger, loans, rolls
from storage.characters import Character
from storage.database import Database, snapshot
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


def _character(character: Character) -> dict[str, object]:
    sheet = character.sheet
    tallies = ("xp", "credits", "hp", "ac", "skill_points", "attribute_points")
    return {
        **_keys(character, "id name aliases kind owner_id faction grade note archived"),
        **_keys(sheet, "level max_hp"),
        **{tally: sheet[Tally(tally)] for tally in tallies},
        "attributes": {attribute.value: sheet[attribute] for attribute in Attribute},
        "skills": {SKILLS[skill].fr: sheet[skill] for skill in Skill},
    }


def _version(version: Version) -> dict[str, object]:
    terms = version.terms
    return {
        **_keys(terms, "character_id character"),
        "skill": SKILLS[terms.skill].fr,
        **_keys(terms, "rank rank_given difficulty bonus penalty modifier"),
        **_keys(terms, "target_id target target_ac damage raw note secret threshold"),
        **_keys(version, "outcome void hidden"),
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


def _ledger(db: Database) -> list[dict[str, object]]:
    entries = defaultdict(list)
    for entry in ledger.all_entries(db):
        change = _keys(entry.change, "field asked applied old new")
        change |= _keys(entry.change, "loan_id cause reverses takes_back")
        entries[entry.command_id].append(_keys(entry, "id character_id") | change)
    return [
        {
            **_keys(command, "id kind reason undoes roll_number"),
            **_origin(command.origin),
            "entries": entries[command.id],
        }
        for command in ledger.all_commands(db)
    ]


def _loan(loan: Loan) -> dict[str, object]:
    terms = _keys(loan, "id character_id character principal rate_percent owed")
    return terms | _keys(loan, "made_at due_at post_id topic_id")


def campaign_json(db: Database) -> dict[str, object]:
    with snapshot(db):
        return {
            "format": FORMAT,
            "characters": [_character(character) for character in characters.all_sheets(db)],
            "rolls": [_roll(roll) for roll in rolls.all_rolls(db)],
            "ledger": _ledger(db),
            "loans": [_loan(loan) for loan in loans.all_loans(db)],
            "topic_npcs": [
                {**_character(npc), "topic_id": npc.topic_id}
                for npc in characters.all_topic_npcs(db)
            ],
        }
