import pytest

from forumbridge.home import Home
from forumbridge.worker.poller import Poller
from tests.support.admin import AdminClient, admin_app
from tests.support.desk import id_of, play, sheet_url

MARKUP = "<i class=typed>x"


def test_a_name_is_enough_to_create_a_sheet(table, admin):
    form = admin.get("/sheets/new")
    for _click in range(2):
        page = form.submit("Create the sheet", name="Tala", **{"for": 2})
    assert page.path == sheet_url(table, "Tala")
    assert (table.sheet("Tala")["hp"], table.sheet("Tala")["kind"]) == (40, "pc")


def test_each_fault_stands_beside_its_field_with_what_was_typed(table, admin):
    before = table.export()
    page = admin.get("/sheets/new").submit("Create the sheet", name="", piloting=19, hp=31)
    assert set(page.errors) == {"name", "piloting", "hp"}
    assert page.value("piloting") == "19"
    assert list(page.submit("Create the sheet", name="mira", piloting="", hp="").errors) == ["name"]
    assert table.export() == before


def test_saving_an_untouched_form_changes_nothing(table, admin):
    table.import_sheets(b'nom,alias,note\nMira,"Doc, La Toubib","one\ntwo"')
    before = table.export()
    assert "saved" in admin.get(sheet_url(table, "Mira", "/edit")).submit("Save").text
    assert table.export() == before


def test_a_renamed_sheet_answers_to_its_new_name_and_its_alias(table, admin):
    admin.get(sheet_url(table, "Mira", "/edit")).submit("Save", name="Myra", aliases="Doc, Toubib")
    play(table, "[jet Myra, Kaël | Survie] [jet Toubib | Survie]")
    assert [roll["character"] for roll in table.rolls()] == ["Myra", "Kaël Dorn", "Myra"]


def test_a_stale_form_keeps_what_was_typed_and_never_undoes_a_wound(table, admin):
    form = admin.get(sheet_url(table, "Kaël Dorn", "/edit"))
    play(table, "[dégâts Kaël | 12] [crédits Kaël | +7]")
    wounded = table.sheet("Kaël Dorn")
    page = form.submit("Save", faction="Empire", credits=1)
    assert table.sheet("Kaël Dorn") == wounded
    assert (page.value("faction"), page.value("hp")) == ("Empire", str(wounded["hp"]))
    assert f"now says {wounded['credits']}" in page.errors["credits"]
    page.submit("Save")
    assert table.sheet("Kaël Dorn") == wounded | {"faction": "Empire", "credits": 1}


def test_a_sheet_is_archived_and_brought_back(table, admin):
    page = admin.get(sheet_url(table, "Mira", "/edit")).submit("Archive the sheet")
    assert "Mira" not in admin.get("/party").texts(".who h2")
    assert admin.get("/party?show=archived").texts(".who h2") == ["Mira"]
    page.submit("Bring it back")
    assert "Mira" in admin.get("/party").texts(".who h2")


def test_points_are_spent_once_and_at_the_cost_shown(table, admin):
    table.import_sheets("nom,Pilotage,points de compétence\nTala,4,9".encode())
    page = admin.get(sheet_url(table, "Tala", "/points"))
    for _click in range(2):
        page.submit("Piloting +1 (2 pts)")
    assert "has changed" in page.submit("Survival +1 (1 pt)").text
    assert (table.sheet("Tala")["skills"]["Pilotage"], table.sheet("Tala")["skill_points"]) == (
        5,
        7,
    )


def test_a_loan_is_granted_repaid_extended_and_written_off(table, admin):
    page = admin.get(sheet_url(table, "Kaël Dorn", "/loans")).follow("Grant a loan")
    assert list(page.submit("Grant a loan", amount=5, rate_percent=10, days=0).errors) == ["days"]
    page = page.submit("Grant a loan", amount=5000, rate_percent=10, days=1)
    page = page.follow("Repay").submit("Repay", amount=500)
    assert "Owes 5,000" in page.text
    table.clock.advance(days=2)
    assert "overdue" in admin.get(page.path).texts(".badge")
    page = page.follow("Extend the loan").submit("Extend the loan", days=10)
    assert "overdue" not in page.texts(".badge")
    page = page.follow("Write off the debt")
    assert "Debt −5,000" in page.text
    assert "No debt." in page.submit("Confirm").text


def test_undoing_a_transfer_shows_both_sides_then_restores_them(table, admin):
    before = table.export()["characters"]
    page = admin.get(sheet_url(table, "Kaël Dorn", "/transfer"))
    assert list(page.submit("Transfer credits", amount=40).errors) == ["payee_id"]
    page = page.submit("Transfer credits", payee_id=id_of(table, "Mira"), amount=40)
    page = page.follow("History").follow("Undo")
    assert page.texts(".consequences li") == ["Kaël Dorn Credits +40", "Mira Credits −40"]
    assert table.export()["characters"] != before
    for _click in range(2):
        history = page.submit("Confirm")
    assert table.export()["characters"] == before
    assert len(history.texts(".undone")) == 1
    assert "already undone" in admin.get(page.path).text


@pytest.mark.parametrize("tell", [True, False])
def test_the_gm_chooses_whether_the_topic_hears_of_an_undo(table, admin, tell):
    table.gm_posts("[xp Kaël | 10]")
    table.poll()
    admin.get(sheet_url(table, "Kaël Dorn", "/history")).follow("Undo").submit("Confirm", tell=tell)
    table.poll()
    assert len(table.bot_replies()) == 1 + tell


def test_the_history_is_paged(table, admin):
    play(table, "[xp Kaël | 1]" * 60)
    first = admin.get(sheet_url(table, "Kaël Dorn", "/history"))
    assert [len(page.texts(".history li")) for page in (first, first.follow("Older"))] == [50, 11]


def test_the_texts_to_copy_hold_no_note_and_link_to_a_private_message(table, admin):
    table.import_sheets(b"nom,joueur,note,faction\nMira,5,traitor,[b]Rebels")
    page = admin.get(sheet_url(table, "Mira", "/texts"))
    profile, note = page.texts("textarea")
    assert "Rebels" in profile
    assert "[b]Rebels" not in profile
    assert "traitor" not in page.html
    assert "Mira" in note
    url = page.link("Write to the player on the board")
    assert url == table.campaign.board.private_message_url(5)


def test_the_npc_of_a_topic_has_a_history_but_nothing_to_edit(table, admin):
    play(table, "[pnj Garde | pv 20] [dégâts Garde | 5]")
    page = admin.get(sheet_url(table, "Garde"))
    assert "15/20" in page.text
    assert page.texts(".tabs a") == ["Sheet", "History"]
    assert admin.get(sheet_url(table, "Garde", "/edit")).status == 404


def test_what_users_type_stays_text_on_every_page(table, admin):
    typed = dict.fromkeys(("name", "faction", "grade", "note"), MARKUP)
    sheet = admin.get("/sheets/new").submit("Create the sheet", **typed)
    sheet.submit("Apply", amount=5, reason=MARKUP)
    admin.get("/rolls/new").submit("Roll the die", tags=f"[dé 1d6 | « {MARKUP} »]")
    table.set("admin.public_pages", True)
    pages = [sheet.path + tab for tab in ("", "/edit", "/history", "/texts", "/transfer")]
    for url in [*pages, "/party", "/rolls", "/rolls/1/correct", "/public/rolls"]:
        page = admin.get(url)
        assert MARKUP in page.text, url
        assert not page.soup.select(".typed"), url


def test_the_game_can_be_kept_before_any_board_is_configured(tmp_path):
    admin = AdminClient(admin_app(Poller(Home(tmp_path, reads_environment=False))))
    admin.log_in()
    assert (
        admin.get("/sheets/new").submit("Create the sheet", name="Tala").path.startswith("/setup")
    )
    page = admin.get("/import").submit("Preview", file=b"name\nOrin")
    assert page.submit("Confirm").path.startswith("/setup")
    page = admin.get("/rolls/new").submit("Roll the die", tags="[jet Tala | Tir]").follow("Void")
    assert "voided" in page.submit("See the consequences", reason="test").submit("Confirm").text
    tabs = [f"/sheets/1{tab}" for tab in ("", "/points", "/loans", "/history", "/texts", "/edit")]
    for url in [*tabs, "/party", "/rolls", "/builder", "/builder/draft", "/export.csv"]:
        assert admin.get(url).status == 200, url
    assert admin.get("/public/").status == 404


def test_archiving_keeps_what_was_typed_and_the_sheet_offers_no_loan(table, admin):
    admin.get(sheet_url(table, "Mira", "/edit")).submit("Archive the sheet", note="Partie.")
    assert (table.sheet("Mira")["archived"], table.sheet("Mira")["note"]) == (True, "Partie.")
    assert "Grant a loan" not in admin.get(sheet_url(table, "Mira", "/loans")).text


def test_a_loans_forms_take_numbers_as_tags_do_and_show_the_debt_with_its_date(table, admin):
    page = admin.get(sheet_url(table, "Kaël Dorn", "/lend"))
    page = page.submit("Grant a loan", amount="1.000", rate_percent="10 %", days=30)
    for shown in (page, page.follow("Repay"), page.follow("Extend the loan")):
        assert "Owes 1,100" in shown.text
        assert shown.soup.select("main time[data-local]")


def test_a_point_spent_comes_back_to_its_row(table, admin):
    page = admin.get(sheet_url(table, "Kaël Dorn", "/points"))
    spent = page.submit("Survival +1 (2 pts)")
    assert spent.response.history[-1].location.endswith("#survival")
    assert spent.soup.find(id="survival")
