from tests.support.desk import play

FILE = "Ma table\r\nNom;Crédits\r\nKaël Dorn;1 000\r\nTala;50\r\nMira;\r\n".encode("cp1252")


def test_a_file_is_previewed_then_applied_once(table, admin):
    before = table.export()
    page = admin.get("/import").submit("Preview", file=FILE)
    assert table.export() == before
    kael, tala = page.texts(".consequences li")
    assert kael == "Kaël Dorn Credits +500"
    assert tala.startswith("Tala new sheet")
    assert "1 sheet of the file stays as it is." in page.text
    for _click in range(2):
        assert "created: 1. Sheets changed: 1." in page.submit("Confirm").text
    assert (table.sheet("Kaël Dorn")["credits"], table.sheet("Tala")["credits"]) == (1000, 50)


def test_a_preview_that_the_bot_has_overtaken_is_shown_again_and_not_applied(table, admin):
    page = admin.get("/import").submit("Preview", file=FILE)
    play(table, "[crédits Kaël | +100]")
    before = table.export()
    page = page.submit("Confirm")
    assert table.export() == before
    assert "Nothing was applied" in page.text
    assert page.texts(".consequences li")[0] == "Kaël Dorn Credits +400"
    page.submit("Confirm")
    assert table.sheet("Kaël Dorn")["credits"] == 1000


def test_every_bad_cell_is_named_and_nothing_changes(table, admin):
    before = table.export()
    page = admin.get("/import").submit("Preview", file=b"name,xp\nTala,5\nOrin,<b>\nPax,-3")
    assert "Row 3, column “xp”" in page.errors["file"]
    assert "Row 4, column “xp”" in page.errors["file"]
    assert table.export() == before
    assert page.submit("Preview").errors == {"file": "Choose a file."}


def test_a_file_full_of_faults_gets_a_bounded_answer(admin):
    rows = "".join(f"Figurant {n},lots\n" for n in range(130))
    page = admin.get("/import").submit("Preview", file=f"name,xp\n{rows}".encode())
    assert page.errors["file"].endswith("And 30 more faults.")


def test_the_export_opens_safely_and_imports_back_unchanged(table, admin):
    table.import_sheets(b"nom,faction\nMira,=1+1")
    export = admin.http.get("/export.csv")
    assert export.headers["Content-Disposition"].startswith("attachment")
    assert export.data.startswith(b"\xef\xbb\xbf")
    assert b",'=1+1," in export.data
    page = admin.get("/import").submit("Preview", file=export.data)
    assert page.texts(".consequences li") == ["No sheet changes."]
