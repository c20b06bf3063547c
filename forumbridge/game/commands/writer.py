"""The only way to change a sheet: each change is written to the ledger at the same time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_TAG_LENGTH, check_length
from forumbridge.game.names.roster import names_of
from forumbridge.game.text.folding import key_of, tidy
from rules.sheet import Sheet, Stat, Tally
from storage import characters, ledger, names
from storage.characters import Character, Detail, DetailValue
from storage.ledger import Change, CommandKind, Entry, Field


def clean_reason(reason: str) -> str:
    check_length(reason, MAX_TAG_LENGTH, "reason")
    return tidy(reason)


def distinct(character_ids: Sequence[int]) -> list[int]:
    if not character_ids:
        error = refusal("Choisissez au moins un personnage.", "Choose at least one character.")
        raise error.about("character_ids")
    return list(dict.fromkeys(character_ids))


class LedgerWriter:
    """One command being written. It enters the ledger with its first change."""

    def __init__(
        self,
        context: CommandContext,
        kind: CommandKind,
        reason: str = "",
        *,
        undoes: int | None = None,
        roll_number: int | None = None,
    ) -> None:
        self.context = context
        self.reason = clean_reason(reason)
        self._columns = (context.origin, kind, self.reason, undoes, roll_number)

    @cached_property
    def id(self) -> int:
        return ledger.add_command(self.context.db, *self._columns)

    def write(self, character: Character, changes: Sequence[Change]) -> Character:
        """``character`` must be freshly read. Returns it as changed."""
        if not changes:
            return character
        db = self.context.db
        for change in changes:
            ledger.add_entry(db, self.id, character.id, change)
            kind_of(change.field).store(self.context, change)
        character = replace(with_changes(character, changes), version=character.version + 1)
        characters.save(db, character, key_of(character.name))
        if any(kind_of(change.field).affects_names for change in changes):
            names.replace_all(db, character.id, character.topic_id, names_of(character))
        return character


def with_changes(character: Character, changes: Iterable[Change]) -> Character:
    for change in changes:
        character = kind_of(change.field).apply(character, change)
    return character


def change_by(field: Field, amount: int, loan_id: int | None = None) -> Change:
    return Change(field, amount, amount, loan_id=loan_id)


def hp_change(sheet: Sheet, asked: int, cause: str | None = None) -> Change:
    return Change(Tally.HP, asked, kind_of(Tally.HP).clamp(sheet, asked), cause=cause)


def changes_to_reach(
    character: Character, details: dict[Detail, DetailValue], stats: dict[Stat, int]
) -> list[Change]:
    """The changes that give these values, where they differ from the present ones."""
    old_details = {detail: getattr(character, detail) for detail in details}
    return [
        Change(detail, old=old_details[detail], new=new)
        for detail, new in details.items()
        if new != old_details[detail]
    ] + [
        change_by(stat, value - character.sheet[stat])
        for stat, value in stats.items()
        if value != character.sheet[stat]
    ]


def reversal(entry: Entry, sheet: Sheet) -> Change:
    """Takes back what was applied, as far as the field can go."""
    change = entry.change
    return replace(
        change,
        asked=-change.applied,
        applied=kind_of(change.field).clamp(sheet, -change.applied),
        old=change.new,
        new=change.old,
        reverses=entry.id,
        takes_back=not change.takes_back,
    )
