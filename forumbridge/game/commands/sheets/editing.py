"""Setting a sheet's values as given, from a form or from a file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.things.listing import counts_in
from forumbridge.game.commands.writer import LedgerWriter, changes_to_reach
from forumbridge.game.errors import GameError, SeveralErrors, refusal
from forumbridge.game.limits import MAX_ALIASES, MAX_BALANCE, check_length, check_range, stat_range
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.text.folding import tidy
from forumbridge.game.text.vocabulary import label_of
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from rules.gauges import Move, Step, followed
from rules.sheet import Sheet, Stat, stat_named
from rules.skills import Attribute
from storage.sheets import characters
from storage.sheets.characters import Character, Detail, DetailValue, Kind
from storage.sheets.ledger import Change, CommandKind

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
    items: str | None = None  # the whole inventory, as in "blaster, grenade x2"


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


def _stat_checks(edit: SheetEdit, sheet: Sheet) -> Iterator[Callable[[], None]]:
    """A value that stays is not judged again: a new rulebook may have left it past its maximum."""
    rulebook = sheet.rulebook
    edited = _edited(sheet, {stat: max(0, value) for stat, value in edit.stats.items()})
    for stat, value in edit.stats.items():
        if stat in rulebook.gauges:
            yield partial(
                check_range, value, 0, edited.maximum(stat), label_of(stat, rulebook), stat
            )
        elif value != sheet[stat]:
            low, high = stat_range(stat, rulebook)
            yield partial(check_range, value, low, high, label_of(stat, rulebook), stat)


def _all_stats(edit: SheetEdit, sheet: Sheet) -> dict[Stat, int]:
    return {**edit.stats, **({} if edit.items is None else counts_in(edit.items, sheet))}


def _edited(sheet: Sheet, stats: Mapping[Stat, int]) -> Sheet:
    return replace(sheet, values={**sheet.values, **stats})


def faults_in(
    edit: SheetEdit, strength_now: int = 0, sheet: Sheet | None = None
) -> list[GameError]:
    """All but the clashes between names, which show once the sheet is written.

    ``sheet`` is the one being edited: by default, one of the default game with this much Force.
    """
    sheet = sheet or Sheet({Attribute.STRENGTH: strength_now}, None, DEFAULT_RULEBOOK)
    checks: list[Callable[[], object]] = [
        partial(_check_aliases, edit.aliases or ()),
        partial(
            check_range,
            edit.owner_id or 0,
            0,
            MAX_BALANCE,
            label_of(Detail.OWNER, sheet.rulebook),
            Detail.OWNER,
        ),
    ]
    if edit.name is not None:
        checks.insert(0, partial(check_spelling, tidy(edit.name), Detail.NAME))
    checks += [partial(check_length, getattr(edit, d) or "", n, d) for d, n in _LONGEST.items()]
    checks += _stat_checks(edit, sheet)
    checks.append(partial(_all_stats, edit, sheet))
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


def with_full_gauges(blank: Sheet, stats: Mapping[Stat, int]) -> dict[Stat, int]:
    """The values of a new character: these, and each other gauge at its maximum."""
    sheet = _edited(blank, stats)
    return {**{stat_named(key): sheet.maximum(key) for key in sheet.rulebook.gauges}, **stats}


def first_steps(blank: Sheet, stats: Mapping[Stat, int]) -> dict[Stat, Step]:
    return {stat_named(key): Step(Move.SET, stats[key]) for key in blank.rulebook.gauges}


def create(context: CommandContext, edit: SheetEdit) -> Character:
    """With full gauges and 0 elsewhere, unless the edit says otherwise."""
    empty = Sheet(rulebook=context.rulebook)
    refuse(faults_in(edit if edit.name is not None else SheetEdit(name=""), sheet=empty))
    blank = characters.add_blank(context.db)
    stats = with_full_gauges(empty, _all_stats(edit, empty))
    changes = changes_to_reach(blank, {Detail.ARCHIVED: False, **_details(edit)}, stats)
    return LedgerWriter(context, CommandKind.CREATE).write(
        blank, changes, first_steps(empty, stats)
    )


def update(
    context: CommandContext, character: Character, edit: SheetEdit, reason: str = ""
) -> tuple[Character, list[Change]]:
    refuse(faults_in(edit, sheet=character.sheet))
    given = _all_stats(edit, character.sheet)
    unset = followed(character.sheet, _edited(character.sheet, given))
    stats = {**unset, **given}
    # A file that repeats a gauge's value does not set it.
    steps = {gauge: Step(Move.SET, stats[gauge]) for gauge in unset if stats[gauge] != unset[gauge]}
    changes = changes_to_reach(character, _details(edit), stats)
    writer = LedgerWriter(context, CommandKind.EDIT, reason)
    return writer.write(character, changes, steps), changes
