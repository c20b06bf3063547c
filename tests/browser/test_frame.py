import pytest
from playwright.sync_api import expect

from forumbridge.alert_kinds import AlertKind
from storage import alerts
from storage.alerts import Alert
from tests.browser.conftest import at_both_widths
from tests.support.admin import PASSWORD
from tests.support.browser import DESKTOP, watched_page
from tests.support.forum import TOPIC_ID
from tests.support.setup_steps import go_through_setup


@pytest.mark.parametrize("page", [DESKTOP], indirect=True, ids=["desktop"])
def test_set_up_goes_from_an_empty_home_to_a_watching_bot(page, empty_site, forum):
    go_through_setup(page, empty_site, forum)
    expect(page.get_by_text("Rien ne vous attend")).to_be_visible()


@at_both_widths
def test_every_page_of_the_settings_fits(gm_page, site):
    gm_page.get_by_role("link", name="Réglages").click()
    gm_page.wait_for_url("**/settings")
    links = [a.get_attribute("href") for a in gm_page.locator("a.entry").all()]
    assert len(links) > 10
    for link in [*links[:-1], "/paste", "/setup/sheets"]:
        assert gm_page.goto(site.url + link).ok


def test_long_words_in_any_alert_do_not_widen_the_page(gm_page, table):
    word = "W" * 200
    for kind in AlertKind:
        alert = Alert(kind, 1, word, word, table.clock(), 1, 1, (word,), (word,))
        alerts.keep_raised(table.db, alert)
    gm_page.reload()
    expect(gm_page.locator(".alert")).to_have_count(20)


def test_a_held_reply_is_copied_then_settled(gm_page, table):
    table.gm_posts("[jet Kaël | Pilotage]")
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    gm_page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    gm_page.reload()
    gm_page.get_by_role("button", name="Copier").click()
    expect(gm_page.get_by_role("button", name="Copié")).to_be_visible()
    assert "Pilotage" in gm_page.evaluate("() => navigator.clipboard.readText()")
    gm_page.get_by_role("button", name="Publiée, ou inutile").dblclick()
    expect(gm_page.get_by_text("Rien ne vous attend")).to_be_visible()


def test_the_keyboard_is_enough_and_lands_on_the_faulty_field(page, site):
    page.goto(f"{site.url}/settings/pace")
    expect(page.get_by_label("Mot de passe")).to_be_focused()
    page.keyboard.type(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site.url}/settings/pace")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Aller au contenu")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.wait_for_url("**#content")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Tous les réglages")).to_be_focused()
    expect(page.get_by_role("link", name="Tous les réglages")).to_have_css("outline-style", "solid")
    page.keyboard.press("Tab")
    page.keyboard.type("vite")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Saisissez un nombre de secondes.")
    expect(page.get_by_label("pendant une scène")).to_be_focused()


def test_times_are_in_the_zone_of_the_reader(browser, site, table):
    table.clock.now = table.clock.now.replace(year=2099, hour=3, minute=7)
    table.poll()
    with watched_page(browser, timezone_id="Asia/Tokyo") as page:
        page.goto(site.url)
        page.get_by_label("Mot de passe").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site.url}/")
        assert page.locator("time").get_attribute("title").endswith("12:07")


@pytest.mark.parametrize("html", ["<div style='width: 900px'>a</div>", "<script>oops()</script>"])
def test_the_watch_on_pages_can_fail(browser, tmp_path, html):
    faulty = tmp_path / "faulty.html"
    faulty.write_text(f"<!doctype html>{html}")
    with pytest.raises(AssertionError), watched_page(browser) as page:
        page.goto(faulty.as_uri())
        page.title()


def test_back_and_a_login_that_ends_lose_nothing(gm_page, site, table):
    page, source = gm_page, "[jet Kaël | Pilotage]"
    page.goto(f"{site.url}/builder/draft")
    page.get_by_label("Votre brouillon").fill(source)
    page.get_by_role("button", name="Voir").click()
    page.get_by_role("link", name="Réglages").click()
    page.wait_for_url("**/settings")
    assert page.go_back().ok

    page.goto(f"{site.url}/paste")
    page.locator("textarea[name=source]").fill(source)
    page.context.clear_cookies()
    page.locator("main form button").click()
    page.get_by_label("Mot de passe").fill(PASSWORD)
    page.get_by_role("button", name="Se connecter").click()
    expect(page.locator("textarea[name=source]")).to_have_value(source)
