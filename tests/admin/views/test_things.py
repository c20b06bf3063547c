"""Items and presentations on the admin page."""

from tests.support.desk import play, sheet_url


def test_the_form_sets_the_inventory_and_the_sheet_shows_it(table, admin):
    play(table, "[objet Mira | 2 cordes]")
    form = admin.get(sheet_url(table, "Mira", "/edit"))
    assert form.value("items").strip() == "cordes x2"
    assert list(form.submit("Save", items='un "sabre"').errors) == ["items"]
    page = form.submit("Save", items="corde\r\n<b>carte</b> x3")
    assert table.sheet("Mira")["items"] == {"cordes": 1, "<b>carte</b>": 3}
    assert "<b>carte</b>" in page.texts(".ranks dt")


def test_the_players_pages_show_the_inventory(table, admin):
    table.set("admin.public_pages", True)
    play(table, "[objet Mira | 2 cordes]")
    assert admin.get("/public/").follow("Mira").texts(".inventory dt") == ["cordes"]


def test_a_stale_form_does_not_take_away_what_was_given_since(table, admin):
    form = admin.get(sheet_url(table, "Mira", "/edit"))
    play(table, "[objet Mira | corde]")
    form.submit("Save", faction="Empire").submit("Save")
    assert (table.sheet("Mira")["items"], table.sheet("Mira")["faction"]) == (
        {"corde": 1},
        "Empire",
    )


def test_a_pasted_presentation_is_previewed_then_made_a_sheet_once(table, admin):
    form, before = admin.get("/sheets/new").follow("From a presentation"), table.export()
    text = "[b]Tyra Voss[/b]\r\nÂge : 24\r\n[size=12]Dex[/size] : 2\r\nTir\tPilotage\r\n5\t8/18"
    wrong = form.submit("Read the presentation", name="Tyra Voss", text=text + "\nSurvie : 19")
    assert "0 to 18" in wrong.errors["text"]
    preview = form.submit("Read the presentation", name="Tyra Voss", text=text, owner_id=12)
    assert "Âge : 24" in preview.text and table.export() == before
    for _click in range(2):
        page = preview.submit("Create the sheet")
    tyra = table.sheet("Tyra Voss")
    assert (tyra["owner_id"], tyra["attributes"]["dex"], tyra["skills"]["Pilotage"]) == (12, 2, 8)
    assert page.path == sheet_url(table, "Tyra Voss")
