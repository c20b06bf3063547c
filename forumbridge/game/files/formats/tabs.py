"""What any format is read into."""

from collections.abc import Iterable
from dataclasses import dataclass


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


def filled_rows(records: Iterable[Iterable[str]]) -> list[Row]:
    stripped = ([cell.strip() for cell in cells] for cells in records)
    return [Row(number, cells) for number, cells in enumerate(stripped, 1) if any(cells)]
