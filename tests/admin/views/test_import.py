from forumbridge.game.files.campaign_export import campaign_json
from storage.backup import checked_copy
from tests.support.desk import play
from tests.support.disks import full_disk
from tests.support.forum import PLAYER_ID, PLAYER_NAME
from tests.support.workbooks import workbook

FILE = "Ma table\r\nNom;Crédits\r\nKaël Dorn;1 000\r\nTala;50\r\nMira;\r\n".encode("cp1252")


def test_a_file_is_previewed_then_applied_once(table, admin):
    before = table.export()
    page = admin.get("/import").submit("Preview", file=FILE)
    assert table.export() == before
    kael, tala = page.texts(".consequences li")
    assert kael == "Kaël Dorn Credits: 500 → 1,000"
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
    assert (
        page.texts(".consequences li")[0] == "Kaël Dorn Credits: 600 → 1,000 (had changed in play)"
    )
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


def test_the_gm_maps_one_column_and_ignores_another(table, admin):
    page = admin.get("/import").submit("Preview", file=b"name,health,class\nMira,12,medic")
    assert "column “health”: Unknown column" in page.errors["file"]
    assert "Stealth?" not in page.text
    assert "Confirm" not in page.texts("button")
    page = page.submit("Update the preview", **{"column-2": "hp", "column-3": "ignore"})
    assert page.texts(".remarks li") == ["The column “class” is ignored."]
    page.submit("Confirm")
    assert table.sheet("Mira")["hp"] == 12


def test_a_list_changed_after_the_preview_is_previewed_before_it_applies(table, admin):
    page = admin.get("/import").submit("Preview", file=b"name,xp\nMira,12")
    page = page.submit("Confirm", **{"column-2": "credits"})
    assert "Nothing was applied" in page.text
    page.submit("Confirm")
    assert (table.sheet("Mira")["xp"], table.sheet("Mira")["credits"]) == (0, 12)


def test_the_gm_keeps_or_leaves_out_doubtful_and_faulty_rows(admin):
    file = b"name,xp\nTotal Recall,30\nFaucon\nOrin,lots\nTala,5"
    page = admin.get("/import").submit("Preview", file=file)
    page = page.submit("Update the preview", **{"row-2": "keep", "row-3": "skip", "row-4": "skip"})
    assert page.texts(".consequences strong") == ["Total Recall", "Tala"]
    assert "created: 2." in page.submit("Confirm").text


def test_another_tab_is_read_without_the_choices_made_for_the_first(admin):
    file = workbook(PJ=[["nom", "xp"], ["Tala", 1]], PNJ=[["nom", "xp"], ["Orin", 2]])
    page = admin.get("/import").submit("Preview", file=file)
    page = page.submit("Update the preview", tab="PNJ", **{"column-2": "ignore"})
    assert page.texts(".remarks li") == ["Only the tab “PNJ” is read. Left out: “PJ”."]
    assert "XP +2" in page.texts(".consequences li")[0]
    assert "created: 1." in page.submit("Confirm").text


def test_a_player_is_looked_up_on_the_board_at_a_tap(table, admin):
    file = f"nom,joueur\nMira,{PLAYER_NAME.upper()}\nJax,Personne".encode()
    table.forum.requests.clear()
    page = admin.get("/import").submit("Preview", file=file)
    assert (len(page.texts(".remarks li")), len(table.forum.requests)) == (2, 0)
    page = page.submit("Look the players up on the board")
    assert "Not found on the board: Personne." in page.text
    page.submit("Confirm")
    assert (table.sheet("Mira")["owner_id"], table.sheet("Jax")["owner_id"]) == (PLAYER_ID, None)


def test_a_board_that_is_down_does_not_stop_the_import(table, admin):
    page = admin.get("/import").submit("Preview", file=b"nom,joueur,xp\nMira,Nyx,5")
    table.faults.on(times=None).status(503)
    page = page.submit("Look the players up on the board")
    assert "503" in page.texts(".import .notice")[0]
    assert "changed: 1." in page.submit("Confirm").text


def test_the_party_page_offers_a_workbook_that_imports_back_unchanged(admin):
    download = admin.http.get(admin.get("/party").link("Download as a spreadsheet"))
    assert download.headers["Content-Disposition"].endswith(".xlsx")
    page = admin.get("/import").submit("Preview", file=download.data)
    assert page.texts(".consequences li, .remarks li") == ["No sheet changes."]


def test_a_backup_and_a_workbook_download_from_a_full_disk(table, admin, tmp_path):
    with full_disk():
        backup = admin.http.get(admin.get("/party").link("Download a backup")).data
        sheets = admin.http.get("/export.xlsx").data
    assert "5 sheets of the file stay" in admin.get("/import").submit("Preview", file=sheets).text
    (tmp_path / "saved.db").write_bytes(backup)
    with checked_copy(tmp_path / "saved.db") as db:
        assert campaign_json(db) == table.export()
