"""Setting a sheet's values as given, from a form or from a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.writer import LedgerWriter, changes_to_reach
from forumbridge.game.errors import GameError, SeveralErrors, refusal
from forumbridge.game.limits import MAX_ALIASES, MAX_BALANCE, check_length, check_range, stat_range
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.text.folding import tidy
from forumbridge.game.text.vocabulary import FIELDS
from rules.gauges import GAUGES, Move, Step
from rules.health import hp_with_strength, maximum_hp
from rules.sheet import Stat, Tally
from rules.skills import Attribute
from storage import characters
from storage.characters import Character, Detail, DetailValue, Kind
from storage.ledger import Change, CommandKind

NO_OWNER = 0
_LONGEST = {Detail.FACTION: 100, Detail.GRADE: 100, Detail.NOTE: 5_000}


@dataclass(frozen=True)
class SheetEdit:
    """What is None, or absent from ``stats``, stays as it is. XP set here grants no points."""

    name: str | None = None
    aliases: tuple[str, ...] | None = None
    kind: Kind | None = None
    owner_id: int | None = None  # NO_OWNER takes the owner away
    faction: str | None = None
    grade: str | None = None
    note: str | None = None
    archived: bool | None = None
    stats: Mapping[Stat, int] = field(default_factory=dict)


def split_aliases(text: str) -> tuple[str, ...]:
    """From one cell or form field, where commas, semicolons or bars part them."""
    parts = text.replace(";", ",").replace("|", ",").replace("\n", ",").split(",")
    return tuple(alias for part in parts if (alias := tidy(part)))


def _details(edit: SheetEdit) -> dict[Detail, DetailValue]:
    details = {d: value for d in Detail if (value := getattr(edit, d)) is not None}
    for detail in {Detail.NAME, Detail.FACTION, Detail.GRADE} & details.keys():
        details[detail] = tidy(details[detail])
    if edit.note is not None:
        details[Detail.NOTE] = "\n".join(map(tidy, edit.note.splitlines())).strip()
    if edit.aliases is not None:
        details[Detail.ALIASES] = tuple(dict.fromkeys(filter(None, map(tidy, edit.aliases))))
    if edit.owner_id == NO_OWNER:
        details[Detail.OWNER] = None
    return details


def _check_aliases(aliases: tuple[str, ...]) -> None:
    if len(aliases) > MAX_ALIASES:
        error = refusal("{most} alias au plus.", "{most} aliases at most.", most=MAX_ALIASES)
        raise error.about(Detail.ALIASES)
    for alias in filter(None, map(tidy, aliases)):
        check_spelling(alias, Detail.ALIASES)


def faults_in(edit: SheetEdit, strength_now: int = 0) -> list[GameError]:
    """All but the clashes between names, which show once the sheet is written."""
    checks: list[Callable[[], None]] = [
        partial(_check_aliases, edit.aliases or ()),
        partial(
            check_range, edit.owner_id or 0, 0, MAX_BALANCE, FIELDS[Detail.OWNER], Detail.OWNER
        ),
    ]
    if edit.name is not None:
        checks.insert(0, partial(check_spelling, tidy(edit.name), Detail.NAME))
    checks += [partial(check_length, getattr(edit, d) or "", n, d) for d, n in _LONGEST.items()]
    max_hp = maximum_hp(max(0, edit.stats.get(Attribute.STRENGTH, strength_now)))
    for stat, value in edit.stats.items():
        low, high = (0, max_hp) if stat is Tally.HP else stat_range(stat)
        checks.append(partial(check_range, value, low, high, FIELDS[stat], stat))
    faults = []
    for check in checks:
        try:
            check()
        except GameError as error:
            faults.append(error)
    return faults


def refuse(faults: list[GameError]) -> None:
    if faults:
        raise SeveralErrors(faults)


def create(context: CommandContext, edit: SheetEdit) -> Character:
    """With full hit points and 0 elsewhere, unless the edit says otherwise."""
    refuse(faults_in(edit if edit.name is not None else SheetEdit(name="")))
    blank = characters.add_blank(context.db)
    stats = {Tally.HP: maximum_hp(edit.stats.get(Attribute.STRENGTH, 0)), **edit.stats}
    changes = changes_to_reach(blank, {Detail.ARCHIVED: False, **_details(edit)}, stats)
    steps = {gauge: Step(Move.SET, stats[gauge]) for gauge in GAUGES}
    return LedgerWriter(context, CommandKind.CREATE).write(blank, changes, steps)


def update(
    context: CommandContext, character: Character, edit: SheetEdit, reason: str = ""
) -> tuple[Character, list[Change]]:
    strength = character.sheet[Attribute.STRENGTH]
    refuse(faults_in(edit, strength))
    new_strength = edit.stats.get(Attribute.STRENGTH, strength)
    unset: dict[Stat, int] = {
        Tally.HP: hp_with_strength(character.sheet.hp, strength, new_strength)
    }
    stats = {**unset, **edit.stats}
    # A file that repeats a gauge's value does not set it.
    steps = {g: Step(Move.SET, stats[g]) for g in GAUGES if stats[g] != unset[g]}
    changes = changes_to_reach(character, _details(edit), stats)
    writer = LedgerWriter(context, CommandKind.EDIT, reason)
    return writer.write(character, changes, steps), changes
