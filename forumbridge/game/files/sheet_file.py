"""From rows of cells to edits of sheets, noting every bad cell and all that is left out."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from forumbridge.folding import fold, key_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.sheets import SheetEdit, split_aliases
from forumbridge.game.files.columns import AnyColumn, Column, Computed, Held, any_column_of
from forumbridge.game.files.headings import ColumnChoices, FileColumn, file_columns
from forumbridge.game.files.spreadsheet import NO_NAME_COLUMN, Layout, shown
from forumbridge.game.files.tables import Row
from forumbridge.game.limits import MAX_BALANCE, MAX_NAME_LENGTH
from forumbridge.game.tags.numbers import whole_number
from forumbridge.language import Text
from forumbridge.phrases import joined, phrase, quoted
from rules.rulebook import Rulebook
from rules.sheet import Tally, grant_of
from storage.characters import CharacterKind, Detail

_TOTALS = phrase("left out, as it looks like totals.")
_HEADING = phrase("left out, as it looks like a heading.")
_UNWANTED = phrase("left out, as you asked.")
_NAME_ALONE = phrase("this name alone makes a blank sheet. If it is a heading, leave it out.")


@dataclass(frozen=True)
class Choices:
    """The GM's word on how to read a file."""

    tab: str | None = None
    columns: ColumnChoices = field(default_factory=dict)
    # Whether it is a character, by the label in the row's margin: "7", or "C" for a column.
    rows: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class DoubtfulRow:
    label: str
    place: Text
    title: str
    is_kept: bool
    is_chosen: bool


class SheetFile:
    def __init__(
        self,
        headings: Row,
        rows: list[Row],
        layout: Layout,
        choices: Choices | None,
        known_names: Collection[str],
        rulebook: Rulebook,
    ) -> None:
        """``known_names`` are the keys of the sheets' names: such a row is always a character."""
        self.layout = layout
        self.rulebook = rulebook
        self._choices = choices or Choices()
        self._known_names = known_names
        self._rows = {row.number: row for row in rows}
        self._faults: list[tuple[int, GameError]] = []
        self._remarks = [(0, remark) for remark in self.layout.remarks]
        self._doubts: dict[int, bool] = {}
        # The players given by name, by row: only the campaign knows their accounts.
        self.players: dict[int, str] = {}
        self.columns = file_columns(headings, rows, self._choices.columns, rulebook)
        self._read = {each.column: each for each in self.columns if each.column is not None}
        self._unheaded = [
            each for each in self.columns if not (each.heading or each.column or each.is_chosen)
        ]
        self._check_columns(headings.number)
        self._check_chosen_rows()
        self._has_values = any(sum(map(bool, row.cells)) > 1 for row in rows)
        kept = filter(self._is_character, rows if Detail.NAME in self._read else [])
        self.edits = [(row.number, self._edit(row)) for row in kept]

    @property
    def faults(self) -> list[GameError]:
        return [fault for _, fault in sorted(self._faults, key=lambda item: item[0])]

    @property
    def remarks(self) -> list[Text]:
        """Return what the GM should know, and that stops nothing."""
        return [remark for _, remark in sorted(self._remarks, key=lambda item: item[0])]

    @property
    def doubtful_rows(self) -> list[DoubtfulRow]:
        """Return the rows that may be no character or have a fault.

        The GM may keep or skip each.
        """
        faulty = {number: True for number, _ in self._faults if number in self._rows}
        rows = []
        for number, is_kept in sorted((faulty | self._doubts).items()):
            label, place = self.layout.label(number), self.layout.place(number)
            is_chosen = label in self._choices.rows
            rows.append(DoubtfulRow(label, place, self._title(number), is_kept, is_chosen))
        return rows

    def cell(self, row_number: int, column: AnyColumn) -> str:
        found = self._read.get(column)
        return found.cell_of(self._rows[row_number]) if found else ""

    def blame(self, row_number: int, error: GameError) -> None:
        """Note an error of the rules against the cell that it came from."""
        for cause in error.causes:
            column = next((c for c in self._read if c == cause.field), Detail.NAME)
            self._note(row_number, self._read[column], cause.text)

    def remark(self, row_number: int, text: Text) -> None:
        remark = phrase(
            "{place}, {title}: {text}",
            place=self.layout.place(row_number),
            title=quoted(self._title(row_number)),
            text=text,
        )
        self._remarks.append((row_number, remark))

    def _title(self, row_number: int) -> str:
        first = next(filter(None, self._rows[row_number].cells), "")
        return shown(self.cell(row_number, Detail.NAME) or first)

    def _note(self, row_number: int, column: FileColumn, cause: Text) -> None:
        fault = refusal(
            "{place}, {field}: {cause}",
            place=self.layout.place(row_number),
            field=self.layout.field(column.title),
            cause=cause,
        )
        self._faults.append((row_number, fault))

    def _check_columns(self, row_number: int) -> None:
        if Detail.NAME not in self._read:
            other_way = phrase("Or say which one has the names.")
            self._faults.append((0, GameError(NO_NAME_COLUMN + other_way)))
        for each in self.columns:
            if each.fault:
                self._note(row_number, each, each.fault)
            elif each.is_ignored:
                ignored = phrase("The {field} is ignored.", field=self.layout.field(each.title))
                self._remarks.append((0, ignored))

    def _check_chosen_rows(self) -> None:
        for label in self._choices.rows.keys() - set(map(self.layout.label, self._rows)):
            raise refusal("This file has no sheet at {label}.", label=quoted(shown(label)))

    def _is_character(self, row: Row) -> bool:
        chosen = self._choices.rows.get(self.layout.label(row.number))
        doubt = self._doubt_about(row) if chosen is None else None
        if chosen is False:
            doubt = _UNWANTED
        is_kept = doubt in (None, _NAME_ALONE)
        if doubt:
            self.remark(row.number, doubt)
        if doubt or chosen:
            self._doubts[row.number] = is_kept
        return is_kept

    def _doubt_about(self, row: Row) -> Text | None:
        title = self._title(row.number)
        if key_of(title) in self._known_names:
            return None
        details = (self.cell(row.number, d) for d in Detail if d is not Detail.NAME)
        has_details = any(any(map(str.isalpha, cell)) and shown(cell) != title for cell in details)
        if looks_like_a_total(title) and not has_details:
            return _TOTALS
        filled = list(filter(None, row.cells))
        if len(filled) > 1 or not self._has_values:
            return None
        if looks_like_a_heading(filled[0]):
            return _HEADING
        return _NAME_ALONE if self.cell(row.number, Detail.NAME) else None

    def _edit(self, row: Row) -> SheetEdit:
        self._check_stray_cells(row)
        details: dict[str, Any] = {Detail.NAME: ""}
        stats: dict[Any, Any] = {}
        for column, source in self._read.items():
            cell = source.cell_of(row)
            is_blank = fold(shown(cell)) in _NONE and column not in _TEXTS
            if cell and not (is_blank or isinstance(column, Computed)):
                try:
                    values = details if isinstance(column, Detail | Held) else stats
                    values[column] = value_of(column, cell, self.rulebook)
                    gauge = self.rulebook.gauges.get(column)
                    if gauge and gauge.granted and re.search(r"/ ?[1-9]", cell):
                        stats[grant_of(column)] = 1
                except GameError as error:
                    self._note(row.number, source, error.text)
        if isinstance(details.get(Detail.OWNER), str):
            self.players[row.number] = details.pop(Detail.OWNER)
        return SheetEdit(**details, stats=stats)

    def _check_stray_cells(self, row: Row) -> None:
        for column in self._unheaded:
            if cell := column.cell_of(row):
                text = phrase("{cell} has no heading.", cell=quoted(shown(cell)))
                self._note(row.number, column, text)
                return


_TOTAL = re.compile(
    r"\W*(sous[- ]?|sub-?|grand )?(total|totals|totaux|somme|sum|moyennes?|averages?)\b.*"
    r"|.*\b(total|totaux)\W*"
)
_GROUP = re.compile(
    r"\b(personnages|persos|joueurs|joueuses|pjs?|pnjs?|anciens|actifs|inactifs|absents|morts"
    r"|archives|allies|ennemis|groupe|equipe|equipage"
    r"|characters|players|pcs|npcs|former|retired|inactive|enemies|party|group|team|crew)\b"
    r"|^les |^[*#] |^[-=*#_~]{2}|:( |$)"
)


def looks_like_a_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(fold(label[:MAX_NAME_LENGTH])))


def looks_like_a_heading(label: str) -> bool:
    """Tell whether a label looks like a heading or a footnote."""
    return len(label) > MAX_NAME_LENGTH or bool(_GROUP.search(fold(label)))


T = TypeVar("T")
_KINDS = {
    "PJ": CharacterKind.PC,
    "PNJ": CharacterKind.NPC,
    "PC": CharacterKind.PC,
    "NPC": CharacterKind.NPC,
}
_ANSWERS = {
    **{"oui": True, "non": False, "yes": True, "no": False},
    **{"vrai": True, "faux": False, "true": True, "false": False, "1": True, "0": False},
}
# What people write for "nothing here". In a text, it may be meant as it is.
_NONE = ("-", "--", "/", "n/a", "na", "nd", "n.d.", "aucun", "aucune", "none", "?")
_TEXTS = (Detail.NAME, Detail.ALIASES, Detail.FACTION, Detail.GRADE, Detail.NOTE, Held.ITEMS)
_OUT_OF = re.compile(r"(.*[0-9]) ?(?:/|sur|of) ?[0-9]{1,15}")

# How a cell formatted with decimals shows a whole number. Three zeros would be thousands.
_ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]0{1,2}$")
_UNIT = re.compile(r"(.*[0-9]) ?([^0-9]+)")
_MONEY_SIGNS = ("€", "$", "£", "¤", "cr", "cr.")
_PROFILE_LINK = re.compile(r"(?:/u|[?&]u(?:id)?=)([0-9]{1,15})\b")


def value_of(column: Column, cell: str, rulebook: Rulebook) -> object:
    """Read a cell. The player's column gives an account's number, or else its name."""
    if column is Detail.KIND:
        return _one_of(_KINDS, cell)
    if column is Detail.ARCHIVED:
        return _one_of(_ANSWERS, cell)
    if column is Detail.ALIASES:
        return split_aliases(cell)
    if column is Detail.OWNER and (link := _PROFILE_LINK.search(cell)):
        return int(link[1])
    if column is Detail.OWNER:
        return shown(cell) if any(map(str.isalpha, cell)) else number_in(column, cell, rulebook)
    return cell if isinstance(column, Detail | Held) else number_in(column, cell, rulebook)


def number_in(column: AnyColumn, cell: str, rulebook: Rulebook) -> int:
    """A cell's format may add decimals and a unit: ``500,00 €``, ``35 PV``, ``28/35``."""
    typed = shown(cell).removeprefix("'")
    match = _UNIT.fullmatch(typed)
    if match and (match[2].lower() in _MONEY_SIGNS or any_column_of(match[2], rulebook) == column):
        typed = match[1]
    if column in rulebook.abilities:
        typed = typed.removesuffix("%").rstrip()
    has_a_top = column in rulebook.abilities or column in rulebook.gauges or column == Tally.XP
    if has_a_top and (match := _OUT_OF.fullmatch(typed)):
        typed = match[1]
    return whole_number(_ZERO_DECIMALS.sub("", typed), MAX_BALANCE)


def _one_of(options: Mapping[str, T], cell: str) -> T:
    for spelling, value in options.items():
        if fold(spelling) == fold(shown(cell)):
            return value
    raise refusal(
        "{cell} is not understood. Choose from: {options}.",
        cell=quoted(shown(cell)),
        options=joined(", ", list(options)[:4]),
    )
