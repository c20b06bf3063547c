import io
from dataclasses import replace
from datetime import date, datetime
from zipfile import ZipFile

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.files.sheet_export import sheets_csv, sheets_workbook
from forumbridge.language import Language
from storage import characters
from tests.game.campaign import PARTY, Campaign
from tests.support.speed import new_campaign
from tests.support.workbooks import changed, saved, workbook


def sheets_from(data):
    return Campaign(new_campaign(), data).export()["characters"]


@pytest.mark.parametrize("name", ["table.ods", "table.xlsx", "columns.xlsx", "table-mac-roman.csv"])
def test_what_libreoffice_saved_in_french_gives_the_party(name):
    assert sheets_from(saved(name)) == sheets_from(PARTY)


@pytest.mark.parametrize("name", ["table.ods", "table.xlsx"])
def test_all_that_a_workbook_holds_besides_sheets_is_named(campaign, name):
    assert [remark.en for remark in campaign.load(saved(name)).remarks] == [
        "Only the tab “Fiches” is read. Left out: “Lisez-moi”.",
        "Row 7, “Anciens personnages”: left out, as it looks like a heading.",
        "Row 10, “Total groupe”: left out, as it looks like totals.",
    ]


@pytest.mark.parametrize("name", ["error.ods", "error.xlsx"])
def test_a_formula_in_error_is_not_taken_for_an_empty_cell(campaign, name):
    with pytest.raises(GameError, match="Row 2, column “xp”: “#DIV/0"):
        campaign.load(saved(name))


@pytest.mark.parametrize("value", [1.234, 0.5, date(2030, 2, 1), True])
def test_a_value_that_is_no_whole_number_never_becomes_one(campaign, value):
    with pytest.raises(GameError, match="not a whole number"):
        campaign.load(workbook(Fiches=[["nom", "xp"], ["Mira", value]]))


def test_a_sum_of_decimals_that_shows_as_whole_is_whole(campaign):
    campaign.load(workbook(Fiches=[["nom", "pv"], ["Mira", 2.999999999999999 + 5e-16]]))
    assert campaign.hp("Mira") == 3


ODS, XLSX = saved("error.ods"), saved("error.xlsx")
ROW, CELL = "<table:table-row ", '<table:table-cell office:value-type="float"'
MANY_ROWS = (ROW, f'{ROW}table:number-rows-repeated="2000000000" ')
TOO_LARGE = {
    "unpacks past the limit": lambda: changed(XLSX, ("<sheetData>", "<sheetData>" + " " * 2**25)),
    "two far corners": lambda: changed(XLSX, ('r="C2"', 'r="XFD1048576"')),
    "endless rows": lambda: changed(ODS, MANY_ROWS),
    "endless cells": lambda: changed(
        ODS, (CELL, f'{CELL} table:number-columns-repeated="{2**40}"')
    ),
    "endless spaces": lambda: changed(ODS, ("Mira", '<text:s text:c="2000000000"/>')),
    "a long text repeated": lambda: changed(
        ODS, (ROW, f'{ROW}table:number-rows-repeated="9000" '), (">nom<", f">{'a' * 9000}<")
    ),
    "a long text shared": lambda: changed(
        workbook(A=[["nom"] * 100] * 10), (">nom<", f">{'a' * 100_000}<")
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(campaign, name):
    data = TOO_LARGE[name]()
    assert len(data) < 200_000
    with pytest.raises(GameError, match="too large once unpacked"):
        campaign.load(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (XLSX[:-200], "nor a workbook"),
        (changed(XLSX, ("<sheetData>", "<sheetData")), "nor a workbook"),
        (changed(XLSX, ("<v>3</v>", "<v>99</v>")), "nor a workbook"),
        (changed(XLSX, ("<sst ", '<!DOCTYPE sst [<!ENTITY a "a">]><sst ')), "nor a workbook"),
        (changed(XLSX, ("<v>#DIV/0!</v>", "")), "never computed"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old .xls format, or has a password"),
        (workbook(Vide=[]), "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_workbook_is_told_why(campaign, data, cause):
    with pytest.raises(GameError, match=cause):
        campaign.load(data)


@pytest.mark.parametrize("language", Language)
def test_our_workbook_gives_the_same_sheets_back(campaign, language):
    campaign.load(f"nom,type,joueur,archivé,crédits\nLando,PNJ,8,oui,{10**15 - 1}")
    assert sheets_from(sheets_workbook(campaign.db, language)) == campaign.export()["characters"]


TEXTS = [
    "=1+1",
    "{=A1}",
    "'=2",
    "007",
    "1/2",
    "http://a.example",
    "<r>a & b</r>",
    "_x000D_",
    "a\nb",
]


@pytest.mark.parametrize("text", TEXTS)
def test_a_users_text_stays_text_in_our_workbook(campaign, text):
    characters.save(campaign.db, replace(campaign.character("Mira"), note=text), "mira")
    exported = sheets_workbook(campaign.db)
    tab = ZipFile(io.BytesIO(exported)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in tab
    assert b"hyperlink" not in tab
    assert sheets_from(exported)[1]["note"] == text


@pytest.mark.parametrize("export", [sheets_workbook, sheets_csv])
@pytest.mark.parametrize("text", ["a\0b", "a\ufffdb", "a\x1bb", "a\u202eb", "=cmd", "a\uffffb"])
def test_whatever_an_earlier_version_stored_exports_and_imports_again(campaign, export, text):
    stored = replace(campaign.character("Mira"), name=text, aliases=("=Doc",), note=text)
    characters.save(campaign.db, stored, "mira")
    summary = campaign.load(export(campaign.db))
    assert (summary.created, summary.updated, len(summary.unchanged)) == ((), (), 5)


@pytest.mark.parametrize("export", [sheets_workbook, sheets_csv])
@pytest.mark.parametrize(("sign", "note"), [("\0", "ab"), ("\ufffd", "a?b")])
def test_a_stored_note_with_a_stray_sign_also_imports_into_a_new_campaign(
    campaign, export, sign, note
):
    characters.save(campaign.db, replace(campaign.character("Mira"), note=f"a{sign}b"), "mira")
    assert sheets_from(export(campaign.db))[1]["note"] == note


def test_a_date_past_any_calendar_is_refused(campaign):
    data = workbook(Fiches=[["nom", "xp"], ["Tala", datetime(2030, 1, 1)]])  # noqa: DTZ001
    with pytest.raises(GameError):
        campaign.load(changed(data, ("<v>47484</v>", "<v>-1e18</v>")))
