"""Showing a sheet, and setting its values from a form or a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from forumbridge.folding import tidy
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, SeveralErrors, refusal
from forumbridge.game.features.gauges import bar, gauge_state
from forumbridge.game.features.growth import POINTS, points_of, xp_progress
from forumbridge.game.features.inventory import INVENTORY_TITLE, counts_in, inventory_text
from forumbridge.game.features.loans import debt, loan_figures, overdue_debt
from forumbridge.game.features.money import amount_of_money
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_ALIASES, MAX_BALANCE, check_length, check_range, stat_range
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.results import Lines, Part, Result, Styled, heading, quiet, strong, verdict
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import OWNERS_TOO, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.game.vocabulary import label_of
from forumbridge.game.writer import LedgerWriter, changes_to_reach, followed
from forumbridge.language import Text
from forumbridge.message import PICTURE_ADDRESS, Style
from forumbridge.phrases import joined, labelled, phrase
from rules.gauges import Move, Step
from rules.rulebook import Rulebook
from rules.sheet import WANTED, Sheet, Stat, Tally, grant_of
from storage import characters, loans
from storage.characters import Character, CharacterKind, Detail, DetailValue
from storage.ledger import Change, CommandKind
from storage.loans import Loan


@dataclass(frozen=True)
class SheetShown(Result):
    character: Character
    loans: tuple[Loan, ...] = ()
    now: datetime | None = None

    def lines(self) -> Lines:
        character, sheet, rulebook = (
            self.character,
            self.character.sheet,
            self.character.sheet.rulebook,
        )
        level = phrase(" · level {n}", n=sheet.level) if rulebook.levels else ""
        allegiance = [text for text in (character.faction, character.grade) if text]
        lines: Lines = [[*heading(character.name), level]]
        if character.portrait_url:
            lines.append([Styled(character.portrait_url, Style.PICTURE)])
        if allegiance:
            lines.append([quiet(joined(" · ", allegiance))])
        for gauge in sheet.gauges:
            if state := gauge_state(character, gauge):
                lines.append([*bar(character, gauge), state])
        return lines + list(self._figures()) + list(self._troubles())

    def _figures(self) -> Iterator[list[Part]]:
        sheet, has_a_sheet = self.character.sheet, self.character.topic_id is None
        rulebook = sheet.rulebook
        if figures := [*rulebook.attributes, *([Tally.AC] if rulebook.armour else [])]:
            yield [_values(sheet, figures)]
        if skills := [skill for skill in rulebook.skills if sheet[skill]]:
            yield _entry(phrase("Skills"), _values(sheet, skills))
        if sheet.items:
            yield _entry(INVENTORY_TITLE, inventory_text(sheet))
        if has_a_sheet and rulebook.levels:
            yield _entry(phrase("Experience"), xp_progress(sheet))
        if has_a_sheet and rulebook.money:
            yield _entry(phrase("Balance"), amount_of_money(sheet[Tally.CREDITS], rulebook))
        if unspent := [points_of(x, sheet[x]) for x in POINTS if sheet[x] and rulebook.levels]:
            yield _entry(phrase("To spend"), joined(", ", unspent))

    def _troubles(self) -> Iterator[list[Part]]:
        sheet = self.character.sheet
        for loan in self.loans if sheet.rulebook.money else ():
            is_overdue = self.now is not None and loan.due_at < self.now
            yield [(overdue_debt if is_overdue else debt)(loan, sheet.rulebook)]
        if sheet[WANTED] and sheet.rulebook.money:
            price = amount_of_money(sheet[WANTED], sheet.rulebook)
            yield [verdict(labelled(label_of(WANTED, sheet.rulebook), price), good=False)]

    def figures(self) -> Iterable[object]:
        return map(loan_figures, self.loans)


def _entry(label: Text, value: Text) -> list[Part]:
    return [strong(label), labelled("", value)]


def shown(game: Game, character: Character) -> SheetShown:
    return SheetShown(character, tuple(loans.open_loans(game.db, character.id)), game.now)


def armour_of(sheet: Sheet) -> Text:
    """Write the armour's figure, and how much of it comes from an item."""
    worn = sheet.ac - sheet[Tally.AC]
    share = phrase(" ({n} from gear)", n=worn) if worn else ""
    return joined("", [label_of(Tally.AC, sheet.rulebook), "\N{NO-BREAK SPACE}", sheet.ac, share])


def _values(sheet: Sheet, stats: list[Stat]) -> Text:
    def value(stat: Stat) -> Text:
        label = label_of(stat, sheet.rulebook)
        return (
            armour_of(sheet)
            if stat == Tally.AC
            else joined("\N{NO-BREAK SPACE}", [label, sheet[stat]])
        )

    return joined(" · ", map(value, stats))


def _show(post: RunningPost, reading: Reading) -> list[Result]:
    ids = who.everyone(post, reading.names())
    return [shown(post.context.game, post.context.in_play(id_)) for id_ in ids]


SHEET = TagDefinition(
    keyword=phrase("sheet"),
    title=phrase("Sheet"),
    examples=(example("Show a sheet", "[sheet Kaël]"),),
    required=(WHO,),
    optional=(),
    effect=_show,
    roles=OWNERS_TOO,
)

NO_OWNER = 0

_LONGEST_ADDRESS = 300
_LONGEST = {Detail.FACTION: 100, Detail.GRADE: 100, Detail.NOTE: 5_000}


@dataclass(frozen=True)
class SheetEdit:
    """What is None, or absent from ``stats``, stays as it is. XP set here grants no points."""

    name: str | None = None
    aliases: tuple[str, ...] | None = None
    kind: CharacterKind | None = None
    owner_id: int | None = None  # NO_OWNER takes the owner away
    faction: str | None = None
    grade: str | None = None
    note: str | None = None
    archived: bool | None = None
    stats: Mapping[Stat, int] = field(default_factory=dict)
    items: str | None = None  # the whole inventory, as in "blaster, grenade x2"
    portrait_url: str | None = None


def split_aliases(text: str) -> tuple[str, ...]:
    """Split one cell or form field at its commas, semicolons and bars."""
    parts = text.replace(";", ",").replace("|", ",").replace("\n", ",").split(",")
    return tuple(alias for part in parts if (alias := tidy(part)))


def _details(edit: SheetEdit) -> dict[Detail, DetailValue]:
    details = {d: value for d in Detail if (value := getattr(edit, d)) is not None}
    for detail in {Detail.NAME, Detail.FACTION, Detail.GRADE, Detail.PORTRAIT} & details.keys():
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
        error = refusal("{most} aliases at most.", most=MAX_ALIASES)
        raise error.about(Detail.ALIASES)
    for alias in filter(None, map(tidy, aliases)):
        check_spelling(alias, Detail.ALIASES)


def is_a_portrait(address: str) -> bool:
    return len(address) <= _LONGEST_ADDRESS and bool(PICTURE_ADDRESS.fullmatch(address))


def _check_portrait(address: str) -> None:
    if address and not is_a_portrait(address):
        raise refusal(
            "This takes the address of a picture that is already online, which starts with "
            "https:// and has no space or special sign."
        ).about(Detail.PORTRAIT)


def _stat_checks(edit: SheetEdit, sheet: Sheet) -> Iterator[Callable[[], None]]:
    """A value that stays is not judged again: a new rulebook may have left it past its maximum."""
    rulebook = sheet.rulebook
    in_range = {x: max(stat_range(x, rulebook)[0], value) for x, value in edit.stats.items()}
    edited = _edited(sheet, with_grants(sheet, in_range))
    for stat, value in edit.stats.items():
        if stat in rulebook.gauges:
            yield partial(
                check_range, value, 0, edited.maximum(stat), label_of(stat, rulebook), stat
            )
        elif value != sheet[stat]:
            low, high = stat_range(stat, rulebook)
            yield partial(check_range, value, low, high, label_of(stat, rulebook), stat)


def _all_stats(edit: SheetEdit, sheet: Sheet) -> dict[Stat, int]:
    return with_grants(sheet, edit.stats) | (
        {} if edit.items is None else counts_in(edit.items, sheet)
    )


def _edited(sheet: Sheet, stats: Mapping[Stat, int]) -> Sheet:
    return replace(sheet, values={**sheet.values, **stats})


def faults_in(edit: SheetEdit, sheet: Sheet) -> list[GameError]:
    """Find every fault but the clashes between names, which show once the sheet is written."""
    checks: list[Callable[[], object]] = [
        partial(_check_aliases, edit.aliases or ()),
        partial(_check_portrait, tidy(edit.portrait_url or "")),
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


def with_grants(sheet: Sheet, stats: Mapping[Stat, int]) -> dict[Stat, int]:
    """To give someone a value in a gauge that they lack is to grant it."""
    lacking = (key for key in sheet.rulebook.gauges if stats.get(key) and not sheet.has(key))
    return {**dict.fromkeys(map(grant_of, lacking), 1), **stats}


def with_first_gauges(blank: Sheet, stats: Mapping[Stat, int]) -> dict[Stat, int]:
    """Return the values of a new character: these, and each other gauge where it starts."""
    stats = with_grants(blank, stats)
    sheet = _edited(blank, stats)
    return {**{key: sheet.at_first(key) for key in sheet.rulebook.gauges}, **stats}


def first_steps(blank: Sheet, stats: Mapping[Stat, int]) -> dict[Stat, Step]:
    return {key: Step(Move.SET, stats[key]) for key in blank.rulebook.gauges}


def create(context: CommandContext, edit: SheetEdit) -> Character:
    """Create a sheet with full gauges and 0 elsewhere, unless the edit says otherwise."""
    empty = Sheet(rulebook=context.rulebook)
    refuse(faults_in(edit if edit.name is not None else SheetEdit(name=""), sheet=empty))
    blank = characters.add_blank(context.db)
    stats = with_first_gauges(empty, _all_stats(edit, empty))
    changes = changes_to_reach(blank, {Detail.ARCHIVED: False, **_details(edit)}, stats)
    return LedgerWriter(context, CommandKind.CREATE).write(
        blank, changes, first_steps(empty, stats)
    )


def update(
    context: CommandContext, character: Character, edit: SheetEdit, reason: str = ""
) -> tuple[Character, list[Change]]:
    stored = character.seen_from(0)
    refuse(faults_in(edit, sheet=stored.sheet))
    given = _all_stats(edit, stored.sheet)
    unset = followed(context.db, stored, _edited(stored.sheet, given))
    stats = {**unset, **given}
    # A file that repeats a gauge's value does not set it.
    steps = {gauge: Step(Move.SET, stats[gauge]) for gauge in unset if stats[gauge] != unset[gauge]}
    changes = changes_to_reach(stored, _details(edit), stats)
    writer = LedgerWriter(context, CommandKind.EDIT, reason)
    return writer.write(character, changes, steps), changes


def tags(_: Rulebook) -> Iterator[TagDefinition]:
    yield SHEET


def edit_sheet(
    context: CommandContext, character_id: int, version: int, edit: SheetEdit, reason: str = ""
) -> Character:
    """Apply a form, which may also rename the sheet, archive it or bring it back."""
    character = context.unchanged_since(character_id, version)
    if character.topic_id is not None:
        raise refusal("This NPC has no sheet. Declare it again in its topic.")
    return update(context, character, edit, reason)[0]
