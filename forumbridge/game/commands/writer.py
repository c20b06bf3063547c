"""The only way to change a sheet: along with its ledger."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from forumbridge.game.errors import GameError
from forumbridge.game.game import Table
from forumbridge.game.limits import MAX_TAG_LENGTH, check_length
from forumbridge.game.names.roster import names_of
from forumbridge.game.text.folding import key_of, tidy
from forumbridge.game.text.phrases import phrase
from forumbridge.language import Text
from rules.health import within_range
from rules.sheet import Sheet, Stat, Tally
from storage import characters, ledger, loans, names
from storage.characters import Character, Detail, DetailValue, Kind
from storage.database import Database
from storage.ledger import Change, CommandKind, Entry, Field, LoanField
from storage.loans import Loan
from storage.origins import Origin


@dataclass(frozen=True)
class Books:
    """The campaign, opened by one author for one post or one form."""

    table: Table
    origin: Origin

    @property
    def db(self) -> Database:
        return self.table.db

    def character(self, character_id: int) -> Character:
        found = characters.get(self.db, character_id)
        if found is None:
            raise GameError(
                Text("Ce personnage n'existe pas.", "There is no such character."), "character_id"
            )
        return found

    def in_play(self, character_id: int) -> Character:
        character = self.character(character_id)
        if character.archived:
            raise GameError(
                phrase(
                    "La fiche de {name} est archivée. Réactivez-la sur la page d'administration.",
                    "{name}'s sheet is archived. Bring it back on the admin page.",
                    name=character.name,
                ),
                "character_id",
            )
        return character

    def with_sheet(self, character_id: int) -> Character:
        """For XP and money, which the NPCs of a topic do not have."""
        character = self.in_play(character_id)
        if character.topic_id is not None:
            raise GameError(
                phrase(
                    "{name} est un PNJ de ce sujet, sans fiche : il n'a ni XP ni crédits.",
                    "{name} is an NPC of this topic, with no sheet: it has no XP or credits.",
                    name=character.name,
                ),
                "character_id",
            )
        return character

    def loan(self, loan_id: int | None) -> Loan:
        found = None if loan_id is None else loans.get(self.db, loan_id)
        if found is None:
            raise GameError(Text("Ce prêt n'existe pas.", "There is no such loan."), "loan_id")
        return found


def clean_reason(reason: str) -> str:
    check_length(reason, MAX_TAG_LENGTH, "reason")
    return tidy(reason)


def distinct(character_ids: Sequence[int]) -> list[int]:
    if not character_ids:
        raise GameError(
            Text("Choisissez au moins un personnage.", "Choose at least one character."),
            "character_ids",
        )
    return list(dict.fromkeys(character_ids))


class Writing:
    """One command being written. It enters the ledger with its first change."""

    def __init__(
        self,
        books: Books,
        kind: CommandKind,
        reason: str = "",
        *,
        undoes: int | None = None,
        roll_number: int | None = None,
    ) -> None:
        self.books = books
        self.reason = clean_reason(reason)
        self._columns = (books.origin, kind, self.reason, undoes, roll_number)

    @cached_property
    def id(self) -> int:
        return ledger.add_command(self.books.db, *self._columns)

    def write(self, character: Character, changes: Sequence[Change]) -> Character:
        """``character`` must be freshly read. Returns it as changed."""
        if not changes:
            return character
        db = self.books.db
        for change in changes:
            ledger.add_entry(db, self.id, character.id, change)
            if isinstance(change.field, LoanField):
                loans.save(db, _changed_loan(self.books.loan(change.loan_id), change))
        character = replace(changed(character, changes), version=character.version + 1)
        characters.save(db, character, key_of(character.name))
        if any(isinstance(change.field, Detail) for change in changes):
            names.replace_all(db, character.id, character.topic_id, names_of(character))
        return character


def changed(character: Character, changes: Iterable[Change]) -> Character:
    for change in changes:
        if isinstance(change.field, Detail):
            value: Any = Kind(str(change.new)) if change.field is Detail.KIND else change.new
            character = replace(character, **{change.field.value: value})
        elif not isinstance(change.field, LoanField):
            character = replace(character, sheet=character.sheet.plus(change.field, change.applied))
    return character


def _changed_loan(loan: Loan, change: Change) -> Loan:
    if change.field is LoanField.DEBT:
        return replace(loan, owed=loan.owed + change.applied)
    return replace(loan, due_at=loan.due_at + timedelta(seconds=change.applied))


def by(field: Field, amount: int, loan_id: int | None = None) -> Change:
    return Change(field, amount, amount, loan_id=loan_id)


def hp_by(sheet: Sheet, asked: int, cause: str | None = None) -> Change:
    applied = within_range(sheet.hp + asked, sheet.max_hp) - sheet.hp
    return Change(Tally.HP, asked, applied, cause=cause)


def setting(
    character: Character, details: dict[Detail, DetailValue], stats: dict[Stat, int]
) -> list[Change]:
    """The changes that give these values, where they differ from the present ones."""
    old_details = {detail: getattr(character, detail) for detail in details}
    return [
        Change(detail, old=old_details[detail], new=new)
        for detail, new in details.items()
        if new != old_details[detail]
    ] + [
        by(stat, value - character.sheet[stat])
        for stat, value in stats.items()
        if value != character.sheet[stat]
    ]


def reversal(entry: Entry, sheet: Sheet) -> Change:
    """Takes back what was applied, as far as hit points and XP can go."""
    change = entry.change
    applied = asked = -change.applied
    if change.field is Tally.HP:
        applied = hp_by(sheet, asked).applied
    elif change.field is Tally.XP:
        applied = max(asked, -sheet[Tally.XP])
    return replace(
        change,
        asked=asked,
        applied=applied,
        old=change.new,
        new=change.old,
        reverses=entry.id,
        takes_back=not change.takes_back,
    )
