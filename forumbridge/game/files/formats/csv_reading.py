"""The rows of a CSV file, whatever parts its cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from forumbridge.game.errors import refusal
from forumbridge.game.files.formats.cells import unguarded
from forumbridge.game.files.formats.tabs import Row, filled_rows

_DELIMITERS = ",;\t|"
_ROWS_TRIED = 60


def read_csv(text: str, merit: Callable[[list[Row]], tuple[int, ...]]) -> list[Row]:
    """The delimiter is the one that gives the first rows the most ``merit``."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    delimiter = max(_DELIMITERS, key=lambda each: merit(_first_rows(text, each)))
    return filled_rows(_every_record(text, delimiter))


def _records(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _first_rows(text: str, delimiter: str) -> list[Row]:
    records: list[list[str]] = []
    with suppress(csv.Error):
        records.extend(islice(_records(text, delimiter, False), _ROWS_TRIED))
    return filled_rows(records)


def _unpadded(text: str, delimiter: str) -> str:
    """Spaces after a quoted cell are harmless, but the strict reader would stop at them."""
    quoted_cell = rf'(?<![^{delimiter}\r\n]) *+("(?:[^"]++|"")*+") *'
    return re.sub(quoted_cell, r"\1", text)


def _every_record(text: str, delimiter: str) -> Iterator[list[str]]:
    number = 1
    try:
        for cells in _records(_unpadded(text, delimiter), delimiter, True):
            yield [unguarded(cell.strip()) if "'" in cell else cell for cell in cells]
            number += 1
    except csv.Error as error:
        raise refusal(
            "Ligne {row} : un guillemet est mal placé, ou une cellule est bien trop longue.",
            "Row {row}: a quote is misplaced, or a cell is far too long.",
            row=str(number),
        ) from error
