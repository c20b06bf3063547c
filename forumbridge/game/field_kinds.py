"""The kinds of field that the ledger holds. Each applies, checks and describes its own changes."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import stat_range
from forumbridge.game.vocabulary import KINDS, label_of
from forumbridge.language import Text
from forumbridge.phrases import Value, counted, joined, labelled, phrase, quoted, signed
from rules.gauges import is_a_gauge, within_range
from rules.rulebook import Rulebook
from rules.sheet import Sheet, Stat, Tally
from storage import loans
from storage.characters import Character, CharacterKind, Detail, DetailValue
from storage.ledger import Change, Field, LoanField


class FieldKind:
    """A new kind overrides what it needs, and lists its fields in ``_KINDS``."""

    affects_names = False
    told_on_undo = True  # in the notice of an undo, which players may read

    def apply(self, character: Character, change: Change) -> Character:
        return character

    def store(self, context: CommandContext, change: Change) -> None:
        """Write whatever is kept outside the character's own row."""

    def clamp(self, sheet: Sheet, amount: int) -> int:
        """Return how much of this amount the field can take."""
        return amount

    def check_undo(self, context: CommandContext, character: Character, change: Change) -> None:
        """Refuse a change that takes back an earlier one, if what came since forbids it."""

    def describe(self, change: Change, rulebook: Rulebook) -> Text:
        text = joined(" ", [label_of(change.field, rulebook), signed(change.applied)])
        if change.asked == change.applied:
            return text
        return text + phrase("(instead of {n})", n=signed(change.asked))


class _Stat(FieldKind):
    def apply(self, character: Character, change: Change) -> Character:
        sheet = character.sheet.plus(change.field, change.applied)
        return replace(character, sheet=sheet)

    def check_undo(self, context: CommandContext, character: Character, change: Change) -> None:
        stat = change.field
        low, high = stat_range(stat, character.sheet.rulebook)
        # A new rulebook may have left it above its maximum.
        value, high = character.sheet[stat] + change.applied, max(high, character.sheet[stat])
        if not min(low, character.sheet[stat]) <= value <= high:
            raise _out_of_range(character, stat, value)


class _Gauge(_Stat):
    """An undo replays it, so it never refuses."""

    told_on_undo = False  # it has a line of its own, which hides an NPC's

    def __init__(self, stat: Stat) -> None:
        self._stat = stat

    def clamp(self, sheet: Sheet, amount: int) -> int:
        value = sheet[self._stat]
        return within_range(value + amount, sheet.maximum(self._stat)) - value


class _Experience(_Stat):
    def clamp(self, sheet: Sheet, amount: int) -> int:
        return max(amount, -sheet[Tally.XP])


class _Debt(FieldKind):
    def store(self, context: CommandContext, change: Change) -> None:
        loan = context.loan(change.loan_id)
        loans.save(context.db, replace(loan, owed=loan.owed + change.applied))

    def check_undo(self, context: CommandContext, character: Character, change: Change) -> None:
        if (owed := context.loan(change.loan_id).owed + change.applied) < 0:
            raise _out_of_range(character, change.field, owed)


class _Deadline(FieldKind):
    def store(self, context: CommandContext, change: Change) -> None:
        loan, delay = context.loan(change.loan_id), timedelta(seconds=change.applied)
        loans.save(context.db, replace(loan, due_at=loan.due_at + delay))

    def describe(self, change: Change, rulebook: Rulebook) -> Text:
        days = round(timedelta(seconds=change.applied) / timedelta(days=1))
        delay = counted(days, phrase("day"), phrase("days"))
        return joined("", [label_of(change.field, rulebook), " +" if days > 0 else " ", delay])


class _Detail(FieldKind):
    """No number: it goes from ``old`` to ``new``."""

    affects_names = True
    told_on_undo = False

    def apply(self, character: Character, change: Change) -> Character:
        value: Any = CharacterKind(str(change.new)) if change.field is Detail.KIND else change.new
        return replace(character, **{str(change.field): value})

    def check_undo(self, context: CommandContext, character: Character, change: Change) -> None:
        if getattr(character, change.field) != change.old:
            raise changed_since(character, change.field)

    def describe(self, change: Change, rulebook: Rulebook) -> Text:
        values = [_shown(change.field, value) for value in (change.old, change.new)]
        return labelled(label_of(change.field, rulebook), joined(" → ", values))


_KINDS: dict[Field, FieldKind] = {
    **dict.fromkeys(Detail, _Detail()),
    Tally.HP: _Gauge(Tally.HP),
    Tally.XP: _Experience(),
    LoanField.DEBT: _Debt(),
    LoanField.DELAY: _Deadline(),
}


def kind_of(field: Field, rulebook: Rulebook | None = None) -> FieldKind:
    """Only the rulebook knows which of its keys are gauges."""
    is_gauge = rulebook is not None and is_a_gauge(field, rulebook)
    return _KINDS.get(field) or (_Gauge(field) if is_gauge else _Stat())


def _shown(field: Field, value: DetailValue) -> Value:
    if field is Detail.ARCHIVED:
        return phrase("yes") if value else phrase("no")
    if field is Detail.KIND:
        return KINDS[CharacterKind(str(value))]
    if not value:
        return "—"
    return quoted(", ".join(value) if isinstance(value, tuple) else str(value))


def _out_of_range(character: Character, field: Field, value: int) -> GameError:
    return refusal(
        "Not possible: {name} would be left at {value} ({field}). Undo what came after first.",
        name=character.name,
        value=value,
        field=label_of(field, character.sheet.rulebook),
    )


def changed_since(character: Character, field: Field) -> GameError:
    return refusal(
        "{name}'s field “{field}” has changed since: edit the sheet instead.",
        field=label_of(field, character.sheet.rulebook),
        name=character.name,
    )
