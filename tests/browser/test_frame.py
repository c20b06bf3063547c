from playwright.sync_api import expect


def test_the_gm_logs_in_and_out(gm_page):
    expect(gm_page.get_by_role("link", name="Accueil")).to_have_attribute("aria-current", "page")
    gm_page.get_by_role("button", name="Se déconnecter").click()
    expect(gm_page.get_by_label("Mot de passe")).to_be_focused()
