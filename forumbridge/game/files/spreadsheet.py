"""From the bytes that a spreadsheet saved to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.files.columns import column_of
from forumbridge.language import Text
from forumbridge.text_files import decode_text
from storage.characters import Detail

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_ROWS = 2_000
_TITLE_ROWS = 50
_MOST_COLUMNS = 200
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_CSV = Text(
    "Ce fichier n'est pas un CSV. Dans votre tableur, enregistrez-le au format CSV.",
    "This is not a CSV file. In your spreadsheet, save it as CSV.",
)


@dataclass(frozen=True)
class Row:
    number: int  # as the spreadsheet shows it
    cells: list[str]


def _decode(data: bytes) -> str:
    text = decode_text(data)
    if "\0" in text or "\ufffd" in text or data.startswith(_WORKBOOKS):
        advice = Text("Choisissez l'encodage UTF-8.", "Choose the UTF-8 encoding.")
        raise GameError(_NOT_CSV + advice)
    return text.lstrip("\ufeff").rstrip("\x1a")


def _records(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _headings(text: str, delimiter: str) -> tuple[int, int]:
    """How many headings the best row of headings has, and minus its number."""
    best = (0, 0)
    with suppress(csv.Error):
        for number, cells in enumerate(islice(_records(text, delimiter, False), _TITLE_ROWS), 1):
            columns = {column_of(cell[:100]) for cell in cells[:_MOST_COLUMNS]} - {None}
            if Detail.NAME in columns:
                best = max(best, (len(columns), -number))
    return best


def _unpadded(text: str, delimiter: str) -> str:
    """Spaces after a quoted cell are harmless, but the strict reader would stop at them."""
    quoted_cell = rf'(?<![^{delimiter}\r\n]) *+("(?:[^"]++|"")*+") *'
    return re.sub(quoted_cell, r"\1", text)


def _rows(text: str, delimiter: str) -> list[Row]:
    rows = []
    number = 0
    try:
        for number, cells in enumerate(_records(_unpadded(text, delimiter), delimiter, True), 1):
            if any(cell.strip() for cell in cells):
                rows.append(Row(number, [cell.strip() for cell in cells]))
    except csv.Error as error:
        raise refusal(
            "Ligne {row} : un guillemet est mal placé, ou une cellule est bien trop longue.",
            "Row {row}: a quote is misplaced, or a cell is far too long.",
            row=str(number + 1),
        ) from error
    return rows


def read_rows(data: bytes) -> tuple[Row, list[Row]]:
    """The headings and the rows under them, less the title and the empty rows."""
    if len(data) > MAX_FILE_BYTES:
        raise refusal("Ce fichier dépasse 2 Mo.", "This file is larger than 2 MB.")
    text = _decode(data)
    (count, minus_number), delimiter = max(
        ((_headings(text, delimiter), delimiter) for delimiter in ",;\t|"), key=lambda x: x[0]
    )
    if not count:
        raise refusal(
            "Aucune colonne « nom » : il faut une ligne d'en-têtes, comme nom,xp,crédits.",
            "No “name” column: the file needs a row of headings, such as name,xp,credits.",
        )
    headings, *rows = [row for row in _rows(text, delimiter) if row.number >= -minus_number]
    if len(rows) > MAX_ROWS or any(headings.cells[_MOST_COLUMNS:]):
        raise refusal(
            "Un fichier compte au plus {rows} fiches et {columns} colonnes.",
            "A file holds at most {rows} sheets and {columns} columns.",
            rows=MAX_ROWS,
            columns=_MOST_COLUMNS,
        )
    return headings, [row for row in rows if row.cells != headings.cells]
