"""Set-up in a French browser, as a new GM goes through it."""

from playwright.sync_api import expect

from forumbridge.admin.web.credentials import setup_path
from tests.support import forum as small
from tests.support.admin import PASSWORD, drop_the_request_gap


def go_through_setup(page, site, forum, add_sheets=None):
    """From the ``empty_site`` fixture and the small board to a bot that is watching it.

    ``add_sheets(page)`` starts on the sheets' step, and may end on any page with the banner.
    """

    def press(label):
        page.get_by_role("button", name=label, exact=True).click()

    drop_the_request_gap(site.home)
    page.goto(site.url + setup_path(site.home))
    page.get_by_label("Nouveau mot de passe").fill(PASSWORD)
    page.get_by_label("Confirmation").fill(PASSWORD)
    press("Continuer")

    page.get_by_label("Adresse du forum").fill(forum.url)
    page.get_by_label("Nom du compte du bot").fill(small.BOT_NAME)
    page.get_by_label("Mot de passe du compte du bot").fill(small.BOT_PASSWORD)
    press("Continuer")

    page.get_by_label("Aventures").check()
    press("Continuer")

    for name, role in ((small.GM_NAME, "Maître du jeu"), (small.NPC_NAME, "Compte PNJ")):
        page.get_by_label("Nom du membre").fill(name)
        page.get_by_label(role).check()
        press("Ajouter ce compte")
        expect(page.get_by_role("status")).to_contain_text(name)
    press("Continuer")

    page.wait_for_url("**/setup/sheets")
    if add_sheets:
        add_sheets(page)
        page.get_by_role("link", name="Reprendre").click()
    else:
        press("Continuer")

    press("Lancer le test")
    expect(page.get_by_text("Toutes les étapes ont réussi")).to_be_visible(timeout=30_000)
    press("Terminer")
    page.wait_for_url(f"{site.url}/")
    _wait_for_the_first_round(page)


def _wait_for_the_first_round(page):
    """A tag posted before it would count as old, and never run."""
    for _ in range(150):
        if page.get_by_text("Le bot veille sur le forum").is_visible():
            return
        page.wait_for_timeout(200)
        page.reload()
    raise AssertionError("The bot never read the board.")
