"""The only way to change a sheet: each change is written to the ledger at the same time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from forumbridge.folding import key_of, tidy
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.field_kinds import kind_of
from forumbridge.game.limits import MAX_TAG_LENGTH, check_item_kinds, check_length
from forumbridge.game.names.ownership import rename
from forumbridge.game.names.roster import names_of
from rules.gauges import Level, Move, Step, followed, gauges_of, level_of, resizing
from rules.sheet import Sheet, Stat
from storage import characters, gauge_steps, ledger
from storage.characters import Character, Detail, DetailValue
from storage.database import Database
from storage.gauge_steps import GaugeStep, Moment
from storage.ledger import AMENDMENTS, Change, CommandKind, Entry, Field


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
        roll_version: int | None = None,
    ) -> None:
        self.context = context
        self.kind = kind
        self.reason = clean_reason(reason)
        self._columns = (context.origin, kind, self.reason, undoes, roll_number, roll_version)

    @cached_property
    def id(self) -> int:
        return ledger.add_command(self.context.db, *self._columns)

    def open(self) -> int:
        """Enter the ledger now, with or without a change."""
        return self.id

    @cached_property
    def _moment(self) -> Moment:
        return gauge_steps.add_moment(self.context.db, None, self.id)

    def record(self, due: GaugeStep, level: Level, cause: str | None = None) -> Level:
        """Keep what is asked of a gauge, for the day when something before it is amended."""
        db, command_id = self.context.db, self.open()
        moment = gauge_steps.moment_of(db, cause) if cause else self._moment
        if cause:
            gauge_steps.tie(db, moment, command_id)
        reached = due.step.taken_from(level)
        gauge_steps.add(db, moment, due, reached)
        return reached

    def move(
        self, character: Character, gauge: Stat, step: Step, cause: str | None = None
    ) -> Character:
        """Take one step on a gauge."""
        level = level_of(character.sheet, gauge)
        applied = (
            self.record(GaugeStep(character.id, gauge, step), level, cause).value - level.value
        )
        asked = step.amount if step.move is Move.ADD else applied
        return self.write(character, [Change(gauge, asked, applied, cause=cause)], steps={})

    def _record_all(self, before: Character, after: Character, steps: Mapping[Stat, Step]) -> None:
        for stat in gauges_of(after.sheet):
            level = level_of(before.sheet, stat) if before.version else Level()
            if (step := resizing(stat, level, after.sheet)).amount:
                level = self.record(GaugeStep(before.id, stat, step), level)
            if stat in steps:
                self.record(GaugeStep(before.id, stat, steps[stat]), level)

    def write(
        self,
        character: Character,
        changes: Sequence[Change],
        steps: Mapping[Stat, Step] | None = None,
    ) -> Character:
        """Apply changes and return the character as changed. ``character`` must be freshly read.

        ``steps`` is what was asked of its gauges: by default, to add each change's amount. A gauge
        that only follows its maximum has none.
        """
        if not changes:
            return character
        db = self.context.db
        if steps is None:
            steps = {
                c.field: Step(Move.ADD, c.asked)
                for c in changes
                if c.field in character.sheet.rulebook.gauges
            }
        after = replace(with_changes(character, changes), version=character.version + 1)
        check_item_kinds(character.sheet, after.sheet)
        if not character.version:
            self.context.newcomers.add(character.id)
        if any(kind_of(change.field).affects_names for change in changes):
            rename(db, after, self.context.newcomers)
            if names_of(after) != names_of(character):
                self.context.renamed.add(character.id)
        if self.kind not in AMENDMENTS:
            self._record_all(character, after, steps)
        for change in changes:
            ledger.add_entry(db, self.id, character.id, change)
            kind_of(change.field).store(self.context, change)
        characters.save(db, after, key_of(after.name))
        return after


def with_changes(character: Character, changes: Iterable[Change]) -> Character:
    for change in changes:
        character = kind_of(change.field).apply(character, change)
    return character


def change_by(field: Field, amount: int, loan_id: int | None = None) -> Change:
    return Change(field, amount, amount, loan_id=loan_id)


def with_gauges_following(character: Character, changes: Sequence[Change]) -> list[Change]:
    """Return these changes, and those of the gauges whose maximum they move."""
    gauges = followed(character.sheet, with_changes(character, changes).sheet)
    return [*changes, *changes_to_reach(character, {}, gauges)]


def changes_to_reach(
    character: Character, details: dict[Detail, DetailValue], stats: dict[Stat, int]
) -> list[Change]:
    """Return the changes that give these values, where they differ from the present ones."""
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
    """Take back what was applied, as far as the field can go."""
    change = entry.change
    return replace(
        change,
        asked=-change.applied,
        applied=kind_of(change.field, sheet.rulebook).clamp(sheet, -change.applied),
        old=change.new,
        new=change.old,
        reverses=entry.id,
        takes_back=not change.takes_back,
    )


def replayed_shift(db: Database, character: Character, gauge: Stat) -> int:
    """Return how far the gauge must move to be where its replay ends."""
    level = gauge_steps.replay(db, character.id, gauge)
    # Where a maximum is no plain sum, an undo may leave it elsewhere than its steps do.
    step = resizing(gauge, level, character.sheet)
    if step.amount and gauge in character.sheet.rulebook.gauges:
        level = step.taken_from(level)
        moment = gauge_steps.add_moment(db, None, None)
        gauge_steps.add(db, moment, GaugeStep(character.id, gauge, step), level)
    return level.value - character.sheet[gauge]
