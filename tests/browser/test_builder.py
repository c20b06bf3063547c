from playwright.sync_api import expect


def test_a_name_and_a_rank_are_asked_only_for_someone_with_no_sheet(site, gm_page):
    gm_page.goto(f"{site.url}/builder")
    expect(gm_page.get_by_label("Son rang")).to_be_hidden()
    gm_page.get_by_label("Personnage", exact=True).select_option("")
    expect(gm_page.get_by_label("Son rang")).to_be_visible()
