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
from rules.gauges import FOLLOWING, Level, Move, Step, gauges_of, is_a_gauge, level_of, resizing
from rules.sheet import Sheet, Stat
from storage import characters, gauge_steps, ledger
from storage.characters import Character, Detail, DetailValue
from storage.database import Database
from storage.gauge_steps import GaugeStep, Moment
from storage.ledger import AMENDMENTS, Change, CommandKind, Entry, Field

_RECORD_THEIR_OWN_STEPS = (*AMENDMENTS, CommandKind.RULEBOOK, CommandKind.SIDE_STORY)


def clean_reason(reason: str) -> str:
    check_length(reason, MAX_TAG_LENGTH, "reason")
    return tidy(reason)


def distinct(character_ids: Sequence[int]) -> list[int]:
    if not character_ids:
        error = refusal("Choose at least one character.")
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
        reached = _taken(db, due, level)
        gauge_steps.add(db, moment, due, reached)
        return reached

    def move(
        self, character: Character, gauge: Stat, step: Step, cause: str | None = None
    ) -> Character:
        """Take one step on a gauge, as the character's sheet shows it."""
        character = self.entered(character)
        key, level = character.sheet.key(gauge), level_of(character.sheet, gauge)
        applied = self.record(GaugeStep(character.id, key, step), level, cause).value - level.value
        asked = step.amount if step.move is Move.ADD else applied
        return self.write(character, [Change(key, asked, applied, cause=cause)])

    def entered(self, character: Character) -> Character:
        """Open the gauges that a character does not yet have in a topic apart.

        That is a line of its own, which stays when the first wound there is undone.
        """
        sheet = character.sheet
        new = [x for x in sheet.rulebook.gauges if sheet.apart and sheet.key(x) not in sheet.values]
        if not new:
            return character
        writer = LedgerWriter(self.context, CommandKind.SIDE_STORY)
        values = {key: writer.resize(character, key, Level()) for key in map(sheet.key, new)}
        return writer.write(character, [change_by(key, value) for key, value in values.items()])

    def resize(self, character: Character, gauge: Stat, level: Level) -> int:
        """Record the step from this level to the sheet's maximum, and return the value reached."""
        is_new = gauge_steps.settled(self.context.db, character.id, gauge) is None
        step = resizing(gauge, level, character.sheet)
        level = self.record(GaugeStep(character.id, gauge, step), level)
        if is_new:
            self.record(GaugeStep(character.id, gauge, Step(Move.SET, level.value)), level)
        return level.value

    def write_and_follow(self, character: Character, changes: Sequence[Change]) -> Character:
        """Apply these changes, and those of the gauges whose maximum they move."""
        stored = character.seen_from(0)
        gauges = followed(self.context.db, stored, with_changes(stored, changes).sheet)
        return self.write(character, [*changes, *changes_to_reach(stored, {}, gauges)])

    def _record_all(self, before: Character, after: Character, steps: Mapping[Stat, Step]) -> None:
        is_new, old, new = not before.version, before.sheet, after.sheet
        resized = [x for x in new.rulebook.gauges if is_new or old.maximum(x) != new.maximum(x)]
        for stat in gauges_of(new) if resized else steps:
            level = Level() if is_new else level_of(old, stat)
            if (step := resizing(stat, level, new)).amount:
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

        ``steps`` is what was asked of its gauges. One that only follows its maximum has none.
        """
        if not changes:
            return character
        db, apart, character = self.context.db, character.sheet.apart, character.seen_from(0)
        after = replace(with_changes(character, changes), version=character.version + 1)
        check_item_kinds(character.sheet, after.sheet)
        if not character.version:
            self.context.newcomers.add(character.id)
        if any(kind_of(change.field).affects_names for change in changes):
            rename(db, after, self.context.newcomers)
            if names_of(after) != names_of(character):
                self.context.renamed.add(character.id)
        if self.kind not in _RECORD_THEIR_OWN_STEPS:
            self._record_all(character, after, steps or {})
        for change in changes:
            ledger.add_entry(db, self.id, character.id, change)
            kind_of(change.field).store(self.context, change)
        characters.save(db, after, key_of(after.name))
        return after.seen_from(apart)


def with_changes(character: Character, changes: Iterable[Change]) -> Character:
    for change in changes:
        character = kind_of(change.field).apply(character, change)
    return character


def change_by(field: Field, amount: int, loan_id: int | None = None) -> Change:
    return Change(field, amount, amount, loan_id=loan_id)


def _taken(db: Database, due: GaugeStep, level: Level) -> Level:
    follows = due.step.move in FOLLOWING
    settled = gauge_steps.settled(db, due.character_id, due.gauge) if follows else None
    return due.step.taken_from(level, settled)


def followed(db: Database, character: Character, new: Sheet) -> dict[Stat, int]:
    """Return where each gauge is, once it has followed its maximum to this new sheet's."""
    reached = {}
    for gauge in gauges_of(character.sheet):
        level = level_of(character.sheet, gauge)
        if (step := resizing(gauge, level, new)).amount:
            level = _taken(db, GaugeStep(character.id, gauge, step), level)
        reached[gauge] = level.value
    return reached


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
    if gauge in character.sheet.rulebook.abilities:
        # A later rulebook has given its key to a skill.
        return 0
    level = gauge_steps.replay(db, character.id, gauge)
    # Where a maximum is no plain sum, an undo may leave it elsewhere than its steps do.
    due = GaugeStep(character.id, gauge, resizing(gauge, level, character.sheet))
    if due.step.amount and is_a_gauge(gauge, character.sheet.rulebook):
        level = _taken(db, due, level)
        gauge_steps.add(db, gauge_steps.add_moment(db, None, None), due, level)
    return level.value - character.sheet[gauge]
