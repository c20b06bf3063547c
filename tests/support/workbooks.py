"""Workbooks for tests: made from rows, or by changing one that LibreOffice saved.

Those of ``cases/libreoffice`` are ``cases/party.csv``, saved by LibreOffice 7.4 set to French.
"""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook


def saved(name):
    return (Path(__file__).parents[1] / "cases" / "libreoffice" / name).read_bytes()


def workbook(**tabs):
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True, "default_date_format": "dd/mm"}) as book:
        for name, rows in tabs.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return output.getvalue()


def changed(data, *replacements):
    """Each is a pair: some of its XML, and what stands in its place."""
    with ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in replacements:
        name = next(name for name, part in parts.items() if old.encode() in part)
        parts[name] = parts[name].replace(old.encode(), new.encode(), 1)
    output = io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return output.getvalue()
