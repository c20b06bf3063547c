"""Every change to a sheet, grouped by the command that made it. Append-only."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlite_utils import Database

from rules.sheet import Stat
from storage.characters import PAGE_SIZE, Detail, DetailValue
from storage.origins import Origin
from storage.records import Row, append, from_row, marks, select, to_columns


class CommandKind(StrEnum):
    CREATE = "create"
    EDIT = "edit"
    DECLARE = "declare"
    DAMAGE = "damage"
    HEAL = "heal"
    ROLL = "roll"
    FIGHT = "fight"  # it has steps in ``fight_steps``, and no entry
    CORRECT = "correct"
    VOID = "void"
    XP = "xp"
    TRAIN = "train"
    CREDITS = "credits"
    TRANSFER = "transfer"
    LOAN = "loan"
    REPAY = "repay"
    EXTEND = "extend"
    WRITE_OFF = "write_off"
    UNDO = "undo"
    RULEBOOK = "rulebook"
    ITEM = "item"
    BUY = "buy"
    SELL = "sell"
    USE = "use"
    REWARD = "reward"
    WANTED = "wanted"
    CAPTURE = "capture"
    SIDE_STORY = "side_story"  # it opens a character's gauges in a topic apart


AMENDMENTS = (CommandKind.CORRECT, CommandKind.VOID, CommandKind.UNDO)
SETTING_OUTRIGHT = (CommandKind.EDIT, CommandKind.WANTED)
_SPENT = "spent:"


class LoanField(StrEnum):
    DEBT = "debt"
    DELAY = "delay_seconds"


Field = Stat | Detail | LoanField
_FIELDS: dict[str, Field] = {f.value: f for kind in (Detail, LoanField) for f in kind}


@dataclass(frozen=True)
class Change:
    """A number moves by ``applied``; a detail goes from ``old`` to ``new``."""

    field: Field
    asked: int = 0
    applied: int = 0
    old: DetailValue = None
    new: DetailValue = None
    loan_id: int | None = None
    cause: str | None = None  # the roll or blow that it must follow when that is corrected
    reverses: int | None = None
    takes_back: bool = False  # true of an undo, false again of the undo of an undo


@dataclass(frozen=True)
class Entry:
    id: int
    command_id: int
    character_id: int
    change: Change
    reversed: bool


@dataclass(frozen=True)
class Command:
    id: int
    origin: Origin
    kind: CommandKind
    reason: str
    undoes: int | None
    roll_number: int | None
    roll_version: int | None = None  # the one that a correction or a void made


@dataclass(frozen=True)
class UndoChain:
    """A command, its undo, the undo of that undo, and so on."""

    commands: tuple[Command, ...]

    @property
    def first(self) -> Command:
        return self.commands[0]

    @property
    def last(self) -> Command:
        return self.commands[-1]

    def depth(self, command_id: int) -> int:
        return [command.id for command in self.commands].index(command_id)

    def command(self, command_id: int) -> Command:
        return self.commands[self.depth(command_id)]

    def is_undone(self, command_id: int) -> bool:
        return (self.depth(self.last.id) - self.depth(command_id)) % 2 == 1


@dataclass(frozen=True)
class HistoryItem:
    """One command, as it touched one sheet."""

    command: Command
    changes: tuple[Change, ...]
    undone: bool
    counterpart: str | None  # the other side of a transfer
    chain: UndoChain | None = None


@dataclass(frozen=True)
class HistoryPage:
    items: tuple[HistoryItem, ...]
    next_before: int | None


def add_command(
    db: Database,
    origin: Origin,
    kind: CommandKind,
    reason: str,
    undoes: int | None,
    roll_number: int | None,
    roll_version: int | None = None,
) -> int:
    values = {"kind": kind, "reason": reason, "undoes": undoes, "roll_number": roll_number}
    return append(db, "commands", {**origin.columns(), **values, "roll_version": roll_version})


def add_entry(db: Database, command_id: int, character_id: int, change: Change) -> None:
    values = {"command_id": command_id, "character_id": character_id, **to_columns(change)}
    if isinstance(change.field, Detail):
        values |= {"old": json.dumps(change.old), "new": json.dumps(change.new)}
    append(db, "ledger", values)


def _detail(stored: str | None) -> DetailValue:
    value = None if stored is None else json.loads(stored)
    return tuple(value) if isinstance(value, list) else value


def _entries(db: Database, clause: str, values: Sequence[object] = ()) -> list[Entry]:
    rows = select(
        db,
        "SELECT *, EXISTS (SELECT 1 FROM ledger later WHERE later.reverses = ledger.id) AS reversed"
        f" FROM ledger WHERE {clause}",
        values,
    )
    return sorted(map(_entry, rows), key=lambda entry: entry.id)


def _entry(row: Row) -> Entry:
    old, new = _detail(row["old"]), _detail(row["new"])
    change = from_row(Change, row, field=_FIELDS.get(row["field"], row["field"]), old=old, new=new)
    return from_row(Entry, row, change=change)


def get_command(db: Database, command_id: int) -> Command | None:
    rows = select(db, "SELECT * FROM commands WHERE id = ?", [command_id])
    return from_row(Command, rows[0]) if rows else None


def _undo_chains(db: Database, command_ids: Sequence[int]) -> dict[int, UndoChain]:
    """Return the chain that each of these commands belongs to."""
    rows = select(
        db,
        f"""WITH RECURSIVE chain (id) AS (
            SELECT id FROM commands WHERE id IN ({marks(command_ids)})
            UNION SELECT undoes FROM commands JOIN chain USING (id)
            UNION SELECT commands.id FROM commands JOIN chain ON undoes = chain.id
        ) SELECT * FROM commands WHERE id IN chain ORDER BY id""",
        command_ids,
    )
    links: dict[int, list[Command]] = {}
    for command in (from_row(Command, row) for row in rows):
        links[command.id] = links[command.undoes] if command.undoes else []
        links[command.id].append(command)
    return {id_: UndoChain(tuple(commands)) for id_, commands in links.items()}


def undo_chain(db: Database, command_id: int) -> UndoChain | None:
    """Return the whole chain, from any of its commands."""
    return _undo_chains(db, [command_id]).get(command_id)


def is_undone(db: Database, command_id: int) -> bool:
    chain = undo_chain(db, command_id)
    return chain is not None and chain.is_undone(command_id)


def spending_cause(roll_number: int) -> str:
    """Name the cause of the entries by which a roll spends an item, or gives it back."""
    return f"{_SPENT}{roll_number}"


def spending_roll(entry: Entry) -> int:
    """Return the number of the roll, for an entry that ``is_spending``."""
    return int((entry.change.cause or "").removeprefix(_SPENT))


def is_spending(entry: Entry) -> bool:
    return (entry.change.cause or "").startswith(_SPENT)


def applied_by(db: Database, cause: str) -> int:
    return sum(entry.change.applied for entry in _entries(db, "cause = ?", [cause]))


def _is_given_back(db: Database, spent: Entry) -> bool:
    clause, change = "cause = ? AND character_id = ? AND field = ?", spent.change
    same = _entries(db, clause, [change.cause, spent.character_id, change.field])
    return same[0].id == spent.id and not sum(entry.change.applied for entry in same)


def overruled(db: Database, entries: Sequence[Entry]) -> set[int]:
    """Return the entries whose roll has since been voided, or corrected to miss their sheet."""
    ids = [entry.id for entry in entries if entry.change.cause and not is_spending(entry)]
    # The plus keeps SQLite from going through all of the character's steps.
    rows = select(
        db,
        f"""SELECT ledger.id FROM ledger JOIN commands ON commands.id = command_id
        WHERE ledger.id IN ({marks(ids)}) AND kind = 'roll' AND NOT EXISTS (
            SELECT 1 FROM moments JOIN gauge_steps step ON moment_id = moments.id
            WHERE moments.cause = ledger.cause AND +step.character_id = ledger.character_id
        )""",
        ids,
    )
    given_back = {e.id for e in entries if is_spending(e) and _is_given_back(db, e)}
    return {row["id"] for row in rows} | given_back


def all_commands(db: Database) -> list[Command]:
    return [from_row(Command, row) for row in select(db, "SELECT * FROM commands ORDER BY id")]


def all_entries(db: Database) -> list[Entry]:
    return _entries(db, "1")


def entries_of(db: Database, command_id: int) -> list[Entry]:
    return _entries(db, "command_id = ?", [command_id])


def entries_in_effect(db: Database, cause: str) -> list[Entry]:
    """Return what a roll or a blow has done that nothing has taken back."""
    return _entries(db, "cause = ? AND NOT takes_back AND NOT reversed", [cause])


def first_command_on(db: Database, character_id: int) -> int:
    """Return the command that created the character."""
    sql = "SELECT coalesce(min(command_id), 0) FROM ledger WHERE character_id = ?"
    return int(select(db, sql, [character_id])[0][0])


def applied_since(db: Database, character_id: int, field: Field, command_id: int) -> int:
    sql = """SELECT coalesce(sum(applied), 0) FROM ledger JOIN commands ON commands.id = command_id
        WHERE character_id = ? AND command_id > ? AND field = ? AND kind != 'side_story'"""
    return int(select(db, sql, [character_id, command_id, field])[0][0])


def armour_entries(db: Database, character_id: int) -> list[tuple[int, int, Stat, int]]:
    """Return each change to the armour or the items: its command, the command that its chain of
    undos began with, the field and the amount.
    """
    clause = "character_id = ? AND (field = 'ac' OR field GLOB 'item:*')"
    entries = _entries(db, clause, [character_id])
    chains = _undo_chains(db, list({x.command_id for x in entries if x.change.reverses}))
    return [
        (
            x.command_id,
            chains[x.command_id].first.id if x.command_id in chains else x.command_id,
            x.change.field,
            x.change.applied,
        )
        for x in entries
    ]


def settings_since(db: Database, entry: Entry) -> list[int]:
    """Return the later commands that gave this entry's field a value outright."""
    sql = f"""SELECT command_id FROM ledger JOIN commands ON commands.id = command_id
        WHERE character_id = ? AND command_id > ? AND field = ?
        AND kind IN ({marks(SETTING_OUTRIGHT)})"""
    values = [entry.character_id, entry.command_id, entry.change.field, *SETTING_OUTRIGHT]
    return [row[0] for row in db.execute(sql, values)]


def first_command_by(db: Database, cause: str) -> int | None:
    found: int | None = select(db, "SELECT min(command_id) FROM ledger WHERE cause = ?", [cause])[
        0
    ][0]
    return found


def causes_since(db: Database, character_id: int, command_id: int) -> list[str]:
    """Return the rolls and blows that have touched the character since that command."""
    sql = """SELECT DISTINCT cause FROM ledger
        WHERE character_id = ? AND command_id > ? AND +cause IS NOT NULL"""
    return [row[0] for row in select(db, sql, [character_id, command_id])]


def last_change(
    db: Database, character_id: int, field: Field, up_to: int | None = None
) -> Command | None:
    """Return the last command that changed this field."""
    sql = """SELECT command_id FROM ledger WHERE character_id = ? AND field = ?
        AND command_id <= coalesce(?, 1e18) ORDER BY command_id DESC LIMIT 1"""
    rows = select(db, sql, [character_id, field, up_to])
    return get_command(db, rows[0][0]) if rows else None


def played_in(db: Database, topic_id: int, after: int = 0) -> list[tuple[CommandKind, Entry]]:
    """Return what the topic's commands changed, less what was undone since."""
    sql = "SELECT id FROM commands WHERE topic_id = ? AND id > ? AND kind != 'undo'"
    chains = _undo_chains(db, [row[0] for row in select(db, sql, [topic_id, after])])
    entries = _entries(db, f"command_id IN ({sql})", [topic_id, after])
    return [
        (chains[x.command_id].first.kind, x)
        for x in entries
        if not chains[x.command_id].is_undone(x.command_id)
    ]


def history(db: Database, character_id: int, before: int | None = None) -> HistoryPage:
    """Return a page of history, newest first.

    ``before`` is the ``next_before`` of the previous page.
    """
    rows = select(
        db,
        """SELECT *,
            CASE kind WHEN 'transfer' THEN (
                SELECT name FROM ledger JOIN characters ON characters.id = character_id
                WHERE command_id = commands.id AND character_id != ?
            ) END AS counterpart
        FROM commands WHERE id IN (
            SELECT DISTINCT command_id FROM ledger
            WHERE character_id = ? AND command_id < coalesce(?, 1e18)
            ORDER BY command_id DESC LIMIT ?
        ) ORDER BY id DESC""",
        [character_id, character_id, before, PAGE_SIZE + 1],
    )
    ids = [row["id"] for row in rows[:PAGE_SIZE]]
    entries = _entries(
        db, f"character_id = ? AND command_id IN ({marks(ids)})", [character_id, *ids]
    )
    items, chains, spent = [], _undo_chains(db, ids), overruled(db, entries)
    for row in rows[:PAGE_SIZE]:
        own = [entry for entry in entries if entry.command_id == row["id"]]
        command, chain = from_row(Command, row), chains[row["id"]]
        undone = chain.is_undone(command.id) or all(entry.id in spent for entry in own)
        changes = tuple(entry.change for entry in own)
        items.append(HistoryItem(command, changes, undone, row["counterpart"], chain))
    return HistoryPage(tuple(items), ids[-1] if len(rows) > PAGE_SIZE else None)


def made_on_the_page_after(db: Database, command_id: int) -> list[Command]:
    """Return the later commands that came from a form or a file, the latest first."""
    sql = (
        "SELECT * FROM commands WHERE id > ? AND source NOT IN ('post', 'pasted') ORDER BY id DESC"
    )
    return [from_row(Command, row) for row in select(db, sql, [command_id])]


def has_been_played(db: Database, character_id: int) -> bool:
    """Tell whether a post has changed this character, or any roll has been theirs."""
    sql = """SELECT 1 FROM ledger JOIN commands ON commands.id = command_id
        WHERE character_id = ?1 AND source IN ('post', 'pasted')
        UNION ALL SELECT 1 FROM roll_index WHERE character_id = ?1 LIMIT 1"""
    return bool(select(db, sql, [character_id]))


def last_command_id(db: Database) -> int:
    return int(select(db, "SELECT coalesce(max(id), 0) FROM commands")[0][0])
