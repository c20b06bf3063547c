from playwright.sync_api import expect

from tests.browser.conftest import at_both_widths
from tests.support.dice_button import Composer
from tests.support.forum import GM_NAME, TOPIC_ID
from tests.support.setup_steps import go_through_setup

PARTY = "nom;xp;Armes de Tir\nKaël;80;11\nMira;0;6\n".encode("cp1252")


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()


def follow(page, label):
    page.get_by_role("link", name=label, exact=True).first.click()


def import_the_party(page):
    press(page, "Importer un tableur")
    file = {"name": "fiches.csv", "mimeType": "text/csv", "buffer": PARTY}
    page.get_by_label("Classeur ou fichier CSV").set_input_files(file)
    press(page, "Voir l'aperçu")
    expect(page.get_by_text("nouvelle fiche")).to_have_count(2)
    press(page, "Confirmer")
    page.wait_for_url("**/setup/sheets")
    expect(page.get_by_text("Kaël, Mira")).to_be_visible()
    follow(page, "Groupe")


def test_from_an_empty_home_to_a_roll_its_correction_an_award_and_its_undo(page, empty_site, forum):
    go_through_setup(page, empty_site, forum, import_the_party)

    topic = page.context.new_page()
    topic.goto(f"{forum.url}/t{TOPIC_ID}-")
    press(topic, GM_NAME)
    topic.wait_for_url("**#quickreply")
    topic.locator("textarea").fill("[jet Kaël | Armes de Tir | difficile | +2]")
    press(topic, "Envoyer")
    expect(topic.locator(".post", has_text="[jet Kaël")).to_be_visible()
    # The bot's next visit may be a minute and a half away.
    empty_site.app.schedule.wake()
    expect(topic.locator(".post").last).to_contain_text("Seuil 11", timeout=30_000)

    page.bring_to_front()
    follow(page, "Jets")
    follow(page, "Jet n° 1")
    die = page.locator(".die").text_content().split()[-1]
    expect(topic.locator(".post").last).to_contain_text(f"Dé {die}, seuil 11")
    press(page, "Corriger")
    page.get_by_label("Difficulté").select_option("easy")
    page.get_by_label("Motif").fill("La cible était à découvert")
    press(page, "Voir les conséquences")
    expect(page.locator(".preview")).to_contain_text("Seuil 15")
    press(page, "Confirmer")
    expect(page.get_by_role("status")).to_contain_text("Le jet a été corrigé")
    expect(page.locator(".die")).to_have_text(f"Dé {die}")
    topic.bring_to_front()
    expect(topic.locator(".post").last).to_contain_text("Seuil 15", timeout=30_000)
    topic.close()

    follow(page, "Groupe")
    kael = page.locator(".character", has_text="Kaël")
    page.get_by_label("Cocher Kaël").check()
    page.get_by_label("Montant").fill("50")
    page.get_by_role("button", name="Appliquer").dblclick()
    expect(kael).to_contain_text("130/300")
    expect(kael).to_contain_text("3 points de compétence")

    follow(page, "Kaël")
    follow(page, "Historique")
    press(page, "Annuler")
    expect(page.locator(".consequences")).to_contain_text("XP −50")
    press(page, "Confirmer")
    expect(page.get_by_role("status")).to_contain_text("Retour en arrière : ")
    follow(page, "Groupe")
    expect(kael).to_contain_text("80/100")
    expect(kael).not_to_contain_text("points de compétence")
    assert len(forum.bot_posts()) == 2


def test_the_odds_follow_each_choice_and_the_tag_is_copied(gm_page):
    gm_page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    follow(gm_page, "Balises")
    composer = Composer(gm_page).pick(("Qui", "Kaël Dorn"), ("Quoi", "Armes de Tir"))
    composer.pick(("Difficulté", "difficile"))
    expect(gm_page.locator("#odds")).to_contain_text("40 %")
    gm_page.reload()
    expect(gm_page.locator("#odds")).to_contain_text("Seuil 9")
    composer.write()
    gm_page.reload()
    press(gm_page, "Copier")
    expect(gm_page.get_by_text("Copié")).to_be_visible()
    copied = gm_page.evaluate("navigator.clipboard.readText()")
    assert copied == "[jet Kaël Dorn | Armes de Tir | difficile]"


def test_a_roll_is_composed_and_made_on_the_page(table, site, gm_page):
    gm_page.goto(f"{site.url}/rolls/new")
    Composer(gm_page).pick(("Qui", "Mira"), ("Quoi", "Vigilance"), ("Bonus", "+1"))
    expect(gm_page.locator("#odds")).to_contain_text("Seuil 11")
    press(gm_page, "Lancer le dé")
    gm_page.wait_for_url("**/rolls/1")
    assert [(x["character"], x["threshold"]) for x in table.rolls()] == [("Mira", 11)]


@at_both_widths
def test_the_longest_names_and_largest_numbers_fit_on_every_page(table, site, gm_page):
    name, large = "W" * 60, 10**15 - 1
    row = f"{name},{'M' * 100},{large},{large},{large},1000"
    table.import_sheets(f"nom,faction,xp,crédits,points de compétence,for\n{row}".encode())
    table.set("admin.public_pages", True)
    table.gm_posts(f'[jet {name} | Tir | mod +1000000000 | "{"M" * 300}"] [jet {name} | Tir]')
    table.poll()
    sheet = f"/sheets/{table.sheet(name)['id']}"
    tabs = [sheet + tab for tab in ("", "/points", "/loans", "/history", "/texts", "/edit")]
    others = ["/party", "/rolls", "/rolls/2/correct", "/builder/cheat-sheet", "/public/dice"]
    for url in tabs + others:
        assert gm_page.goto(site.url + url).ok
