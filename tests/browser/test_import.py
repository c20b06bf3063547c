from playwright.sync_api import expect

from tests.browser.test_journey import press
from tests.support.workbooks import workbook

ROWS = [
    ["Héros", "Santé", "Classe", "Joueur", "Niveau"],
    ["Mira", 12, "Médecin", "Nyx", 4],
    ["Anciens personnages"],
    ["Tala", 20, "Pilote"],
    ["Total groupe", 32],
]


def test_the_gm_maps_and_ignores_the_columns_of_a_workbook(table, site, gm_page):
    gm_page.goto(f"{site.url}/import")
    file = {"name": "fiches.xlsx", "mimeType": "application/zip", "buffer": workbook(Fiches=ROWS)}
    gm_page.get_by_label("Classeur ou fichier CSV").set_input_files(file)
    press(gm_page, "Voir l'aperçu")
    for heading, meaning in {"Héros": "Nom", "Santé": "PV", "Classe": "Ignorer"}.items():
        gm_page.get_by_label(heading).select_option(label=meaning)
    press(gm_page, "Actualiser l'aperçu")
    expect(gm_page.locator(".remarks li")).to_have_count(5)
    press(gm_page, "Confirmer")
    gm_page.wait_for_url("**/party")
    assert (table.sheet("Mira")["hp"], table.sheet("Tala")["hp"]) == (12, 20)
