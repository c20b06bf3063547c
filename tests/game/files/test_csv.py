import csv
import io

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.files.sheet_export import sheets_csv
from rules.sheet import Tally
from tests.game.campaign import PARTY, Campaign
from tests.support.speed import new_campaign

CLEAN = PARTY.decode()
FRENCH = CLEAN.replace(",", ";").replace("\n", "\r\n")


def sheets_from(data):
    return Campaign(new_campaign(), data).export()["characters"]


def rewritten(change, **format):
    output = io.StringIO()
    csv.writer(output, **format).writerows(map(change, csv.reader(io.StringIO(CLEAN))))
    return output.getvalue()


VARIANTS = {
    "French Excel": FRENCH.replace("1000", "1\u00a0000").encode("cp1252"),
    "byte-order mark": FRENCH.encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "separator line": "sep=;\n" + FRENCH,
    "title and empty rows": "Fiches, saison 2;;\n;;\n" + FRENCH.replace("\r\n", "\r\n;;;\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "any order": rewritten(lambda row: row[::-1], quoting=csv.QUOTE_ALL),
    "margins": rewritten(lambda row: ["", *(f" {cell} " for cell in row), ""]),
    "other headings": CLEAN.replace("nom,alias,xp,crédits", "NAME,Aliases,XP,Credit"),
    "formatted numbers": CLEAN.replace(",1000,", ',"1,000",').replace(",500,", ",500.00,"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_sheets(name):
    assert sheets_from(VARIANTS[name]) == sheets_from(CLEAN)


def test_every_bad_cell_is_named_and_nothing_changes(campaign):
    before = campaign.export()
    with pytest.raises(GameError) as refused:
        campaign.load(
            "Fiches\nnom;pv;Tir;type;Pilotge\nMira;10;1;PJ;2\n\n"
            "Lando;31;1,5;chef\n;3\nMIRA\nDoc\nHan;1;1;PJ;;9"
        )
    places = [line.split(":")[0] for line in refused.value.text.en.splitlines()]
    cells = ["2 Pilotge", "5 Tir", "5 type", "5 pv", "6 nom", "7 nom", "8 nom", "9 6"]
    assert places == ["Row {}, column “{}”".format(*cell.split()) for cell in cells]
    assert "Did you mean Pilotage?" in refused.value.text.en
    assert campaign.export() == before


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No “name” column"),
        (b"xp,pv\n1,2", "No “name” column"),
        (b"nom,xp\n", "nothing but headings"),
        (b"PK\x03\x04\x14\x00", "not a CSV"),
        (b'nom,xp\n"Han,1\nLeia,2', "Row 2: a quote"),
        (b"nom,xp,XP\nHan,1,2", "twice"),
        (b"nom\n" + b"a\n" * 2001, "2,000 sheets"),
        (b"nom\n" + b"a" * 2**21, "2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_told_why(campaign, data, cause):
    with pytest.raises(GameError, match=cause):
        campaign.load(data)


def test_an_import_sets_what_it_gives_and_leaves_the_rest(campaign):
    summary = campaign.load("nom,xp,for,niveau\nmira,600,,4\nJax,1000,1,5\nLando,,2,1")
    assert (summary.created, summary.updated, summary.unchanged) == (
        ("Lando",),
        ("Mira",),
        ("Jax",),
    )
    assert [(c.field, c.applied) for c in summary.changes["Mira"]] == [(Tally.XP, 600)]
    assert campaign.hp("Lando") == 40


def test_an_alias_may_pass_from_one_sheet_to_another(campaign):
    campaign.load("nom,alias\nJax,Doc\nMira,Toubib")
    assert campaign.character("Doc").name == "Jax"


def test_the_export_imports_back_and_holds_no_formula(campaign):
    campaign.load(
        "nom,alias,type,joueur,faction,grade,note,archivé,points de compétence\n"
        '=SUM(A1),"@all, -x",PNJ,8,"a;=1+1",\'s,"+un ""mot"" , et\n=deux",oui,-3'
    )
    exported = sheets_csv(campaign.db)
    assert sheets_from(exported) == campaign.export()["characters"]
    assert campaign.character("=SUM(A1)").note == '+un "mot" , et\n=deux'
    assert campaign.load(exported).updated == ()
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(exported), delimiter=delimiter)
        risky = {cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))}
        assert risky <= {"-3"}
