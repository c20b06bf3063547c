"""Reading .xlsx and .ods workbooks as rows of text, and writing .xlsx ones."""

import io
import re
import zlib
from collections.abc import Iterable, Sequence
from datetime import date
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from forumbridge.game.errors import refusal
from forumbridge.game.files.tables import Tab, filled_rows, not_a_spreadsheet
from forumbridge.game.files.workbook_size import MAX_UNPACKED_BYTES, WorkbookSize, too_large

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
# zipfile raises RuntimeError for a locked archive or an unknown compression.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ExpatError)
# calamine reads a cell in error as empty. As text, "#REF!" is named like any wrong value.
_XLSX_ERROR = re.compile(rb'(<(?:\w+:)?c\s[^<>]*\bt=)"e"')
_ODS_ERROR = b' office:string-value="" calcext:value-type="error"'


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_LOCKED))


def read_workbook(data: bytes) -> list[Tab]:
    if data.startswith(_OLD_OR_LOCKED):
        raise refusal(
            "This workbook is in the old .xls format, or has a password. Save it as .xlsx or .ods, "
            "with no password."
        )
    try:
        # Imported here: its library does not load everywhere (Wine 8), and all else must run there.
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError as error:
        raise refusal("Workbooks cannot be read on this computer. Save this one as CSV.") from error
    try:
        with CalamineWorkbook.from_filelike(_measured_copy(data)) as workbook:
            return [
                _tab(
                    each.name,
                    workbook.get_sheet_by_name(each.name).to_python(skip_empty_area=False),
                    each.visible != SheetVisibleEnum.Visible,
                )
                for each in workbook.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet
            ]
    except (*_DAMAGE, CalamineError, ValueError, LookupError, OverflowError) as error:
        raise not_a_spreadsheet() from error
    except BaseException as error:
        # An impossible date makes calamine panic, with an error whose class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise not_a_spreadsheet() from error
        raise


def _measured_copy(data: bytes) -> io.BytesIO:
    """calamine is given only the parts that were measured."""
    copy, size = io.BytesIO(), WorkbookSize()
    with ZipFile(io.BytesIO(data)) as archive, ZipFile(copy, "w") as measured:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large()
        for entry in {entry.filename: entry for entry in archive.infolist()}.values():
            is_xml = entry.filename.lower().endswith((".xml", ".rels"))
            if entry.file_size and (is_xml or entry.filename == "mimetype"):
                with archive.open(entry) as packed:
                    # No further than the size that it declares, which may be false.
                    part = packed.read(entry.file_size)
                if is_xml:
                    size.measure(part)
                part = _XLSX_ERROR.sub(rb'\1"str"', part).replace(_ODS_ERROR, b"")
                measured.writestr(entry.filename, part)
    size.finish()
    if size.has_uncomputed_formula:
        raise refusal(
            "This workbook's formulas were never computed. Open it in a spreadsheet, then save it."
        )
    copy.seek(0)
    return copy


def _tab(name: str, values: Iterable[Iterable[object]], hidden: bool) -> Tab:
    return Tab(name, filled_rows(map(_text, row) for row in values), hidden)


def _text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits. A fourth decimal keeps 1.234 from reading as thousands.
        return re.sub(r"(?<=\.[0-9]{3})$", "0", f"{value:.15g}")
    return value.isoformat() if isinstance(value, date) else str(value)


_WIDEST_COLUMN_PIXELS = 300


def write_workbook(tab: str, headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> bytes:
    # Imported here: it would take 2 MB of a service that seldom writes a workbook.
    from xlsxwriter import Workbook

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
