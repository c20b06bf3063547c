from playwright.sync_api import expect

from tests.browser.test_journey import follow, press
from tests.support.forum import GM_NAME, TOPIC_ID

D20 = ["Soleil", "Pluie", "Orage", "Brume"]
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"/>'


def test_a_die_with_named_faces_is_made_on_a_phone_and_rolled_in_a_topic(table, forum, gm_page):
    page = gm_page
    page.context.route(
        "https://pictures.invalid/*",
        lambda route: route.fulfill(body=SQUARE, content_type="image/svg+xml"),
    )
    assert table.poll() == []
    follow(page, "Balises")
    follow(page, "Les règles du jeu")
    page.get_by_text("Ajouter au jeu").click()
    press(page, "Un dé à faces nommées")
    page.get_by_label("Nom", exact=True).fill("Météo")
    press(page, "Ajouter une face")
    expect(page.locator(".face")).to_have_count(len(D20))
    for name, face in zip(D20, page.locator(".face").all(), strict=True):
        face.get_by_label("Son nom").fill(name)
        face.locator("summary").click()
        face.get_by_label("Image").fill(f"https://pictures.invalid/{name}.svg")
    page.get_by_label("Nb de faces").first.fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#preview")).to_be_visible()
    page.go_back()
    expect(page.locator("#face3-name")).to_have_value(D20[3])
    press(page, "Voir l'aperçu")
    expect(page.locator("#preview > .odds li strong")).to_have_text(["40 %", *["20 %"] * 3])
    expect(page.locator(".odds img").first).to_have_js_property("naturalWidth", 64)
    page.get_by_role("button", name="Enregistrer").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Enregistré.")

    page.goto(f"{forum.url}/t{TOPIC_ID}-")
    press(page, GM_NAME)
    page.wait_for_url("**#quickreply")
    page.locator("textarea").fill("Le jour se lève. [dé Météo]")
    press(page, "Envoyer")
    expect(page.locator(".post", has_text="[dé Météo]")).to_be_visible()
    assert table.poll(minutes=3) == []
    page.reload()
    (roll,) = table.rolls()
    name = D20[max(0, roll["die"] - 2)]
    reply = page.locator(".post").last
    expect(reply).to_contain_text(name)
    expect(reply.locator(f'img[src="https://pictures.invalid/{name}.svg"]')).to_be_visible()
