"""CSV files as rows of cells, which is also what a workbook is read into."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from forumbridge.file_system import encoding_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.phrases import phrase


@dataclass(frozen=True)
class Row:
    number: int  # as the spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Tab:
    """One table of a workbook, or the whole of a CSV file."""

    name: str
    rows: list[Row]
    hidden: bool = False


def filled_rows(records: Iterable[Iterable[str]], most: int | None = None) -> list[Row]:
    stripped = ([cell.strip() for cell in cells] for cells in records)
    filled = (Row(number, cells) for number, cells in enumerate(stripped, 1) if any(cells))
    return list(islice(filled, most))


# Also after a semicolon or a line break, where a French spreadsheet may start a cell of its own.
_RISK = r"""(?=[\s"]*[=+\-@'＝＋－＠])"""
_UNGUARDED = re.compile(rf"(^|[;\n]){_RISK}")
_GUARDED = re.compile(rf"(^|[;\n])'{_RISK}")


def guarded(text: str) -> str:
    return _UNGUARDED.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text)


_DELIMITERS = ",;\t|"
_ROWS_TRIED = 60


def read_csv(text: str, merit: Callable[[list[Row]], tuple[int, ...]], most: int) -> list[Row]:
    """Read up to ``most`` rows, with the delimiter that gives the first ones the most ``merit``."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    delimiter = max(_DELIMITERS, key=lambda each: merit(_first_rows(text, each)))
    return filled_rows(_every_record(text, delimiter), most)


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
            "Row {row}: a quote is misplaced, or a cell is far too long.", row=str(number)
        ) from error


# Excel saves CSV in these on a Mac and for MS-DOS. A small file is easily taken for one of them.
_DOUBTFUL = {"mac-roman": "Mac Roman", "cp850": "CP850"}
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")
_SAVE_AGAIN = phrase("Save it as a workbook (.xlsx, .ods), or as CSV with the UTF-8 encoding.")


def decode_table(data: bytes) -> tuple[str, str | None]:
    """Return a CSV file's text, and the name of its encoding if the GM should check the accents."""
    encoding = encoding_of(data, also=_DOUBTFUL)
    text = data.decode(encoding, errors="replace")
    # A note may hold a NUL, but a first line that has one is not text.
    if "\0" in text.partition("\n")[0]:
        raise not_a_spreadsheet()
    if not encoding.startswith("utf") and _UTF8_LETTER.search(data):
        lines = data.decode(errors="replace").splitlines()
        mixed = phrase(
            "This file mixes two encodings: see the accents on row {row}.",
            row=str(next(row for row, line in enumerate(lines, 1) if "\ufffd" in line)),
        )
        raise GameError(mixed + _SAVE_AGAIN)
    return text, _DOUBTFUL.get(encoding)


def not_a_spreadsheet() -> GameError:
    text = phrase("This is not a CSV file, nor a workbook that can be read.")
    return GameError(text + _SAVE_AGAIN)
