"""Measuring a workbook before calamine reads it.

calamine lays out each tab as a full rectangle, and aborts the whole process when that cannot be
allocated. Two cells far apart, or one cell repeated, do it from a file of 2 KB.
"""

import re
from xml.parsers import expat

from forumbridge.game.errors import GameError, refusal

MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_CELLS = 1_000_000
_REFERENCE = re.compile(r"\$?([A-Za-z]*)\$?([0-9]*)")
_ODS_CELLS = ("table-cell", "covered-table-cell")


def too_large() -> GameError:
    return refusal(
        "This workbook is too large once unpacked: it is past 20 MB or {cells} cells. Copy the "
        "sheets alone into a new workbook.",
        cells=MAX_CELLS,
    )


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _count(attributes: dict[str, str], name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


class WorkbookSize:
    """Give it each XML part. It raises as soon as their tabs together are past the limits.

    Empty cells count only before a filled one: a formatted column reaches the last row.
    """

    def __init__(self) -> None:
        self.has_uncomputed_formula = False
        self._earlier_cells = self._height = self._width = 0
        self._row = self._column = 0
        self._rows_repeated = self._cells_repeated = 1
        self._characters = 0
        self._open_tag = self._cell_type = self._value = ""
        self._is_formula = False
        # An .xlsx file keeps each text once, and its cells give the text's number.
        self._shared_lengths: list[int] = []
        self._shared_uses: list[int] = []

    def measure(self, part: bytes) -> None:
        self._start_tab()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(part, True)

    def finish(self) -> None:
        self._add_text(sum(self._shared_lengths[number] for number in self._shared_uses))

    def _refuse_entity(self, *_declaration: object) -> None:
        raise ValueError("no spreadsheet declares XML entities")

    def _start_tab(self) -> None:
        self._earlier_cells += self._height * self._width
        self._height = self._width = self._row = self._column = 0

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open_tag = _local(name)
        if name.startswith(("table:", "text:")):
            self._start_in_ods(self._open_tag, attributes)
        else:
            self._start_in_xlsx(self._open_tag, attributes)

    def _start_in_ods(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            self._start_tab()
        elif tag == "table-row":
            self._rows_repeated = _count(attributes, "table:number-rows-repeated")
            self._row, self._column = self._row + self._rows_repeated, 0
        elif tag in _ODS_CELLS:
            self._cells_repeated = _count(attributes, "table:number-columns-repeated")
            self._column += self._cells_repeated
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._fill_cell()
                self._add_repeated_text(len(attributes.get("office:string-value", "")))
        elif tag in ("s", "p"):
            self._add_repeated_text(_count(attributes, "text:c"))

    def _start_in_xlsx(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "c":
            self._go_to(attributes.get("r", ""))
            self._cell_type, self._value, self._is_formula = attributes.get("t", ""), "", False
        elif tag in ("v", "is", "f"):
            self._is_formula |= tag == "f"
            if self._column:
                self._fill_cell()
        elif tag == "si":
            self._shared_lengths.append(0)
        elif tag == "sst" and _count(attributes, "uniqueCount") > MAX_CELLS:
            raise too_large()

    def _go_to(self, reference: str) -> None:
        match = _REFERENCE.fullmatch(reference)
        if not match or len(match[1]) > 3:
            raise ValueError(reference)
        column = 0
        for letter in match[1].upper():
            column = column * 26 + ord(letter) - ord("A") + 1
        self._row, self._column = int(match[2] or self._row), column or self._column + 1

    def _text(self, text: str) -> None:
        if self._open_tag == "v":
            self._value += text
        elif self._open_tag == "t" and self._shared_lengths and not self._column:
            self._shared_lengths[-1] += len(text)
        elif not text.isspace():
            self._add_repeated_text(len(text))

    def _end(self, name: str) -> None:
        tag, self._open_tag = _local(name), ""
        if tag == "table-row":
            self._rows_repeated = self._cells_repeated = 1
        elif tag == "c" and self._cell_type == "s" and self._value:
            self._shared_uses.append(int(self._value))
        elif tag == "c" and self._is_formula and self._cell_type != "str" and not self._value:
            self.has_uncomputed_formula = True

    def _fill_cell(self) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._earlier_cells + self._height * self._width > MAX_CELLS:
            raise too_large()

    def _add_repeated_text(self, length: int) -> None:
        self._add_text(length * self._rows_repeated * self._cells_repeated)

    def _add_text(self, length: int) -> None:
        self._characters += length
        if self._characters > MAX_UNPACKED_BYTES:
            raise too_large()
