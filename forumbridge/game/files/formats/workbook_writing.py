"""Rows as an .xlsx workbook, in which text is never a formula, a link or a number."""

import io
from collections.abc import Sequence

from xlsxwriter import Workbook

_WIDEST_COLUMN_PIXELS = 300


def write_workbook(tab: str, headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> bytes:
    output = io.BytesIO()
    # In memory, so that it works on a full disk.
    with Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(tab)
        sheet.write_row(0, 0, headings, workbook.add_format({"bold": True}))
        # Without this format, a text that starts with "=" becomes a formula once it is edited.
        as_text = workbook.add_format({"num_format": "@"})
        as_number = workbook.add_format({"num_format": "0"})
        for y, row in enumerate(rows, 1):
            for x, value in enumerate(row):
                if isinstance(value, int):
                    sheet.write_number(y, x, value, as_number)
                elif value:
                    sheet.write_string(y, x, value, as_text)
        sheet.freeze_panes(1, 1)
        sheet.autofit(_WIDEST_COLUMN_PIXELS)
    return output.getvalue()
