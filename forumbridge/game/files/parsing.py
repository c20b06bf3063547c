"""From rows of cells to edits of sheets, noting every bad cell on the way."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from forumbridge.game.commands.sheets.editing import SheetEdit, split_aliases
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.files.cells import unguarded
from forumbridge.game.files.columns import HEADINGS, Column, column_of, is_derived
from forumbridge.game.files.spreadsheet import Row
from forumbridge.game.limits import MAX_BALANCE
from forumbridge.game.tags.grammar.numbers import whole_number
from forumbridge.game.text.folding import fold, nearest, tidy
from forumbridge.game.text.phrases import joined, phrase, quoted
from forumbridge.language import Text
from storage.characters import Detail, Kind

T = TypeVar("T")
_KINDS = {"PJ": Kind.PC, "PNJ": Kind.NPC, "PC": Kind.PC, "NPC": Kind.NPC}
_ANSWERS = {"oui": True, "non": False, "yes": True, "no": False}
# How a cell formatted with decimals shows a whole number. Three zeros would be thousands.
_ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]0{1,2}$")
_TOTALS = ("total", "totals", "totaux", "total general", "grand total")
_SHOWN = 60


def _one_of(options: Mapping[str, T], cell: str) -> T:
    for spelling, value in options.items():
        if fold(spelling) == fold(cell[:_SHOWN]):
            return value
    raise refusal(
        "{cell} n'est pas compris. Au choix : {options}.",
        "{cell} is not understood. Choose from: {options}.",
        cell=quoted(tidy(cell[:_SHOWN])),
        options=joined(", ", options),
    )


def _value(column: Column, cell: str) -> object:
    if column is Detail.KIND:
        return _one_of(_KINDS, cell)
    if column is Detail.ARCHIVED:
        return _one_of(_ANSWERS, cell)
    if column is Detail.ALIASES:
        return split_aliases(unguarded(cell))
    if isinstance(column, Detail) and column is not Detail.OWNER:
        return unguarded(cell)
    return whole_number(_ZERO_DECIMALS.sub("", tidy(cell[:_SHOWN]).removeprefix("'")), MAX_BALANCE)


class SheetFile:
    def __init__(self, headings: Row, rows: list[Row]) -> None:
        self._headings = headings
        self._faults: list[tuple[int, GameError]] = []
        self._columns: dict[Column, int] = {}
        used = {index for row in rows for index, cell in enumerate(row.cells) if cell}
        for index, heading in enumerate(headings.cells):
            self._add_column(index, tidy(heading[:_SHOWN]), index in used)
        self.edits = [(row.number, self._edit(row)) for row in rows]

    @property
    def faults(self) -> list[GameError]:
        return [fault for _, fault in sorted(self._faults, key=lambda item: item[0])]

    def blame(self, row_number: int, error: GameError) -> None:
        """Notes an error of the rules against the cell that it came from."""
        for cause in error.causes:
            column = next((c for c in self._columns if c == cause.field), Detail.NAME)
            self._note(row_number, self._heading(column), cause.text)

    def _heading(self, column: Column) -> str:
        return tidy(self._headings.cells[self._columns[column]][:_SHOWN])

    def _note(self, row_number: int, heading: str, cause: Text) -> None:
        text = phrase(
            "Ligne {row}, colonne {column} : {cause}",
            "Row {row}, column {column}: {cause}",
            row=str(row_number),
            column=quoted(heading),
            cause=cause,
        )
        self._faults.append((row_number, GameError(text)))

    def _add_column(self, index: int, heading: str, used: bool) -> None:
        column = column_of(heading)
        if column is not None and column in self._columns:
            text = Text("Cette colonne figure deux fois.", "This column is there twice.")
            self._note(self._headings.number, heading, text)
        elif column is not None:
            self._columns[column] = index
        elif heading and used and not is_derived(heading):
            text = Text(
                "Colonne inconnue : renommez-la ou supprimez-la.",
                "Unknown column: rename it or delete it.",
            )
            if guess := nearest(heading, HEADINGS):
                text += phrase("Vouliez-vous dire {x} ?", "Did you mean {x}?", x=guess)
            self._note(self._headings.number, heading, text)

    def _edit(self, row: Row) -> SheetEdit:
        self._check_stray_cells(row)
        details: dict[str, Any] = {Detail.NAME: ""}
        stats: dict[Any, Any] = {}
        for column, index in self._columns.items():
            if index < len(row.cells) and row.cells[index]:
                try:
                    values = details if isinstance(column, Detail) else stats
                    values[column] = _value(column, row.cells[index])
                except GameError as error:
                    self._note(row.number, self._heading(column), error.text)
        if fold(details[Detail.NAME][:_SHOWN]).rstrip(" :") in _TOTALS:
            text = Text("Supprimez cette ligne de totaux.", "Delete this row of totals.")
            self._note(row.number, self._heading(Detail.NAME), text)
        return SheetEdit(**details, stats=stats)

    def _check_stray_cells(self, row: Row) -> None:
        headings = self._headings.cells
        for index, cell in enumerate(row.cells):
            if cell and not (index < len(headings) and headings[index]):
                text = phrase(
                    "{cell} est dans une colonne sans en-tête.",
                    "{cell} is in a column with no heading.",
                    cell=quoted(tidy(cell[:_SHOWN])),
                )
                self._note(row.number, str(index + 1), text)
                return
