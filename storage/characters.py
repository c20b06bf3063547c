"""Sheets, and the NPCs that one topic declares."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from sqlite_utils import Database

from rules.rulebook import Rulebook
from rules.sheet import WANTED, Sheet
from storage import rulebooks
from storage.records import Row, append, from_row, marks, select

PAGE_SIZE = 50


class CharacterKind(StrEnum):
    PC = "pc"
    NPC = "npc"


class Detail(StrEnum):
    """What a sheet holds besides numbers. Each value names an attribute of ``Character``."""

    NAME = "name"
    ALIASES = "aliases"
    KIND = "kind"
    OWNER = "owner_id"
    FACTION = "faction"
    GRADE = "grade"
    NOTE = "note"
    ARCHIVED = "archived"
    PORTRAIT = "portrait_url"


DetailValue = str | int | tuple[str, ...] | None


@dataclass(frozen=True)
class Character:
    id: int
    name: str
    aliases: tuple[str, ...]
    kind: CharacterKind
    owner_id: int | None
    faction: str
    grade: str
    note: str  # for the GM's eyes only
    archived: bool
    sheet: Sheet
    version: int  # rises with every change
    topic_id: int | None  # set for an NPC known in that topic only
    batch: str  # "Trooper" for Trooper 2
    portrait_url: str = ""

    def seen_from(self, apart: int) -> "Character":
        """Show the gauges of that topic apart, or with 0 the sheet's. NPCs have only their own."""
        if self.topic_id is not None or apart == self.sheet.apart:
            return self
        return replace(self, sheet=replace(self.sheet, apart=apart))


@dataclass(frozen=True)
class PartyPage:
    characters: tuple[Character, ...]
    has_more: bool


@lru_cache(maxsize=1024)
def _character(row: Row, rulebook: Rulebook) -> Character:
    """An unchanged row gives the same sheet, which has worked out its formulas already."""
    sheet = Sheet(json.loads(row["stats"]), row["declared_max_hp"], rulebook=rulebook)
    return from_row(Character, row, sheet=sheet)


def _where(db: Database, clause: str, values: Sequence[object] = ()) -> list[Character]:
    sql = f"SELECT *, {rulebooks.IN_FORCE} AS rulebook FROM characters WHERE {clause}"
    return [
        _character(row, rulebooks.with_digest(db, row["rulebook"]))
        for row in select(db, sql, values)
    ]


def add_blank(
    db: Database, topic_id: int | None = None, batch: str = "", max_hp: int | None = None
) -> Character:
    """Add a nameless, archived character. The ledger gives it all the rest."""
    values = {"topic_id": topic_id, "batch": batch, "declared_max_hp": max_hp}
    return _where(db, "id = ?", [append(db, "characters", values)])[0]


def save(db: Database, character: Character, sort_key: str) -> None:
    """Save a character. Only whoever writes the matching ledger rows may call this."""
    values = {detail.value: getattr(character, detail) for detail in Detail} | {
        "aliases": json.dumps(character.aliases),
        "stats": json.dumps(character.sheet.values, sort_keys=True),
        "sort_key": sort_key,
        "version": character.version,
    }
    assignments = ", ".join(f"{column} = ?" for column in values)
    db.execute(
        f"UPDATE characters SET {assignments} WHERE id = ?", [*values.values(), character.id]
    )


def get(db: Database, character_id: int) -> Character | None:
    return next(iter(_where(db, "id = ?", [character_id])), None)


def several(db: Database, ids: Sequence[int]) -> list[Character]:
    return _where(db, f"id IN ({marks(ids)}) ORDER BY id", ids)


def all_sheets(db: Database) -> list[Character]:
    """Return every sheet, archived ones too, oldest first."""
    return _where(db, "topic_id IS NULL ORDER BY id")


def all_topic_npcs(db: Database) -> list[Character]:
    return _where(db, "topic_id IS NOT NULL ORDER BY id")


def party(
    db: Database, page: int = 1, *, archived: bool = False, kind: CharacterKind | None = None
) -> PartyPage:
    """Return one page of sheets, by name. The first page is 1."""
    found = _where(
        db,
        "topic_id IS NULL AND archived = ? AND kind = coalesce(?, kind) "
        "ORDER BY sort_key LIMIT ? OFFSET ?",
        [archived, kind, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE],
    )
    return PartyPage(tuple(found[:PAGE_SIZE]), len(found) > PAGE_SIZE)


def choices(db: Database) -> list[tuple[int, str]]:
    """Return the id and name of each sheet in play, for a list to pick from."""
    rows = select(
        db,
        "SELECT id, name FROM characters WHERE topic_id IS NULL AND archived = 0 ORDER BY sort_key",
    )
    return [(row["id"], row["name"]) for row in rows]


def npc_choices(db: Database, topic_ids: Sequence[int]) -> dict[int, list[tuple[int, str]]]:
    """Return the id and name of each topic's NPCs, for a list to pick from."""
    rows = select(
        db,
        "SELECT topic_id, id, name FROM characters "
        f"WHERE topic_id IN ({marks(topic_ids)}) AND archived = 0 ORDER BY id",
        topic_ids,
    )
    found = defaultdict(list)
    for row in rows:
        found[row["topic_id"]].append((row["id"], row["name"]))
    return dict(found)


def npcs_in(db: Database, topic_ids: Sequence[int]) -> list[Character]:
    return _where(db, f"topic_id IN ({marks(topic_ids)}) AND archived = 0 ORDER BY id", topic_ids)


def owned_by(db: Database, account_id: int | None) -> list[Character]:
    """Return the account's sheets in play."""
    return _where(
        db, "topic_id IS NULL AND archived = 0 AND owner_id = ? ORDER BY id", [account_id]
    )


def wanted(db: Database) -> list[Character]:
    """Return everyone with a price on their head, NPCs who have left their scene included."""
    return _where(
        db, "instr(stats, ?) AND NOT (archived AND topic_id IS NULL) ORDER BY id", [f'"{WANTED}":']
    )
