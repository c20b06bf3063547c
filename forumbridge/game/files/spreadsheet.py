"""Finding the sheets in a file: in which tab, under which title, and which way round."""

from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from forumbridge.folding import fold, tidy
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.files.columns import any_column_of
from forumbridge.game.files.tables import Row, Tab, decode_table, read_csv
from forumbridge.game.files.workbooks import is_workbook, read_workbook
from forumbridge.language import Text
from forumbridge.phrases import joined, phrase, quoted
from rules.rulebook import Rulebook
from storage.characters import Detail

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_ROWS = 2_000
_TITLE_ROWS = 50
_MARGIN_COLUMNS = 10
_MOST_COLUMNS = 300  # enough for the largest rulebook
_SHOWN = 60
NO_NAME_COLUMN = phrase(
    "No “name” column: the file needs a row of headings, such as name,xp,credits."
)


def shown(cell: str) -> str:
    """Shorten a cell for a message."""
    return tidy(cell[:_SHOWN])


@dataclass(frozen=True)
class Layout:
    """Where the rows were found. A file that has a column for each character is turned round."""

    is_turned: bool = False
    tab: str = ""
    tabs: tuple[str, ...] = ()  # all those that hold something
    remarks: tuple[Text, ...] = ()

    def label(self, number: int) -> str:
        """Return what the spreadsheet writes in the margin of that row."""
        return _letters(number) if self.is_turned else str(number)

    def place(self, number: int) -> Text:
        if self.is_turned:
            return phrase("Column {x}", x=self.label(number))
        return phrase("Row {x}", x=self.label(number))

    def field(self, heading: str) -> Text:
        if self.is_turned:
            return phrase("row {x}", x=quoted(heading))
        return phrase("column {x}", x=quoted(heading))


@dataclass(frozen=True)
class Spreadsheet:
    headings: Row
    rows: list[Row]
    layout: Layout


@dataclass(frozen=True, order=True)
class _Headings:
    """A row or a column that may be the headings. The greatest is the likeliest."""

    has_name: bool = False
    known: int = 0
    filled: int = 0  # counts only where no heading is known
    is_row: bool = True
    minus_number: int = 0
    cells: list[str] = field(default_factory=list, compare=False)


def read_spreadsheet(
    data: bytes, tab: str | None, rulebook: Rulebook, by_position: bool = False
) -> Spreadsheet:
    """Return the headings and the rows under them, less the title and the empty rows.

    With ``by_position``, the GM has said what the columns hold, so there may be no headings.
    """
    if len(data) > MAX_FILE_BYTES:
        raise refusal("This file is larger than 2 MB.")
    tabs, remarks = (read_workbook(data), []) if is_workbook(data) else _read_text(data, rulebook)
    tabs = [each for each in tabs if each.rows]
    if not tabs:
        raise GameError(phrase("This file is empty.") + NO_NAME_COLUMN)
    chosen = _named(tabs, tab) if tab else max(tabs, key=lambda each: _merit_of_tab(each, rulebook))
    if others := [quoted(shown(each.name)) for each in tabs if each is not chosen]:
        remarks.append(
            phrase(
                "Only the tab {tab} is read. Left out: {others}.",
                tab=quoted(shown(chosen.name)),
                others=joined(", ", others),
            )
        )
    layout = Layout(False, chosen.name, tuple(each.name for each in tabs), tuple(remarks))
    if by_position and _has_no_headings(chosen.rows, rulebook):
        _check_size(len(chosen.rows), _width(chosen.rows))
        return Spreadsheet(Row(0, []), chosen.rows, layout)
    return _under_headings(chosen.rows, layout, rulebook)


def _has_no_headings(rows: list[Row], rulebook: Rulebook) -> bool:
    """Unknown headings are told from a first character by being words above numbers."""

    def has_a_number(row: Row) -> bool:
        return any(cell and not any(map(str.isalpha, cell)) for cell in row.cells)

    found = _find_headings(rows, rulebook)
    first = next((row for row in rows if row.number == -found.minus_number), rows[0])
    return not found.known and (has_a_number(first) or not any(map(has_a_number, rows)))


def _read_text(data: bytes, rulebook: Rulebook) -> tuple[list[Tab], list[Text]]:
    text, doubtful_encoding = decode_table(data)
    remarks = []
    if doubtful_encoding:
        remarks.append(
            phrase("The file is read as {encoding}: check the accents.", encoding=doubtful_encoding)
        )
    return [
        Tab("", read_csv(text, lambda rows: _merit(rows, rulebook), MAX_ROWS + _TITLE_ROWS + 2))
    ], remarks


def _named(tabs: list[Tab], name: str) -> Tab:
    for tab in sorted(tabs, key=lambda each: each.name != name):
        if fold(tab.name) == fold(name):
            return tab
    raise refusal("This file has no tab {name}, or that tab is empty.", name=quoted(shown(name)))


def _merit(rows: list[Row], rulebook: Rulebook) -> tuple[int, ...]:
    headings = _find_headings(rows, rulebook)
    return headings.has_name, headings.known, headings.filled


def _merit_of_tab(tab: Tab, rulebook: Rulebook) -> tuple[int, ...]:
    has_name, *others = _merit(tab.rows, rulebook)
    return has_name, not tab.hidden, *others


def _as_headings(cells: list[str], number: int, is_row: bool, rulebook: Rulebook) -> _Headings:
    read = cells[:_MOST_COLUMNS]
    known = {any_column_of(cell, rulebook) for cell in read if cell} - {None}
    filled = 0 if known else sum(map(bool, read))
    return _Headings(Detail.NAME in known, len(known), filled, is_row, -number, cells)


def _find_headings(rows: list[Row], rulebook: Rulebook) -> _Headings:
    across = (_as_headings(row.cells, row.number, True, rulebook) for row in rows[:_TITLE_ROWS])
    best_row = max(across, default=_Headings())
    # Beside other headings, "name" heads a column, even if a character is called Pilotage.
    if best_row.has_name and best_row.known > 1:
        return best_row
    first = rows[:_MOST_COLUMNS]
    down = (_as_headings(_column(first, x), x + 1, False, rulebook) for x in range(_MARGIN_COLUMNS))
    best_column = max(down)
    has_characters = any(any(row.cells[-best_column.minus_number :]) for row in first)
    return max(best_row, best_column) if best_column.known > 1 and has_characters else best_row


def _column(rows: list[Row], index: int) -> list[str]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def _width(rows: list[Row]) -> int:
    return max(x for row in rows for x, cell in enumerate(row.cells, 1) if cell)


def _turned(rows: list[Row]) -> list[Row]:
    """Empty rows stay as empty cells, so that a cell's position is still its row's number."""
    width = _width(rows)
    _check_size(width - _MARGIN_COLUMNS, rows[-1].number)
    by_number = {row.number: row for row in rows}
    whole = [by_number.get(y, Row(y, [])) for y in range(1, rows[-1].number + 1)]
    return [Row(x + 1, cells) for x in range(width) if any(cells := _column(whole, x))]


def _under_headings(rows: list[Row], layout: Layout, rulebook: Rulebook) -> Spreadsheet:
    found = _find_headings(rows, rulebook)
    if not found.is_row:
        rows, layout = (
            _turned(_without_title(rows, found, rulebook)),
            replace(layout, is_turned=True),
        )
    above = [row for row in rows if row.number < -found.minus_number]
    headings, *under = rows[len(above) :]
    _check_size(len(under), _width([headings, *under]))
    # One cell is a title. More may be sheets that have ended up above the headings.
    skipped = [layout.place(row.number) for row in above if sum(map(bool, row.cells)) > 1]
    if skipped:
        remark = phrase(
            "What comes before the headings is left out: {places}.", places=joined(", ", skipped)
        )
        layout = replace(layout, remarks=(*layout.remarks, remark))
    return Spreadsheet(headings, [row for row in under if row.cells != headings.cells], layout)


def _without_title(rows: list[Row], headings: _Headings, rulebook: Rulebook) -> list[Row]:
    """Drop the title above headings that run down, which is a lone cell."""
    start = next(y for y, cell in enumerate(headings.cells) if any_column_of(cell, rulebook))
    return [row for y, row in enumerate(rows) if y >= start or sum(map(bool, row.cells)) > 1]


def _check_size(sheets: int, columns: int) -> None:
    if sheets > MAX_ROWS or columns > _MOST_COLUMNS:
        raise refusal(
            "A file holds at most {rows} sheets and {columns} columns.",
            rows=MAX_ROWS,
            columns=_MOST_COLUMNS,
        )


def _letters(number: int) -> str:
    before, last = divmod(number - 1, len(ascii_uppercase))
    return (_letters(before) if before else "") + ascii_uppercase[last]
