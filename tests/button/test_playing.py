"""An evening played with the dice button alone, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.dice_button import send, visit
from tests.support.forum import OTHER_PLAYER_NAME, PLAYER_NAME


def test_three_rounds_two_requests_an_undo_and_a_secret_with_nothing_typed(table, page):
    def plays(*tags, name="MJ"):
        composer = visit(page, table, name).open()
        for steps in tags:
            composer.write(*steps)
        return send(page, table)

    foes = "PNJ", ("Nom", "Garde"), ("Nombre", "3"), ("PV", "50"), ("Compétences", "Armes de Tir")
    assert "Garde 1 à Garde 3" in plays([*foes, ("Leur rang", "8")])
    order = "Combat", ("Action", "Initiative"), ("Qui", "Kaël Dorn", "Mira", "Garde tous")
    assert "Tour 1" in plays(order)
    shot = "Jet", ("Qui", "Kaël Dorn"), ("Quoi", "blaster"), ("Sur qui", "Garde 1")
    volley = "Jet", ("Qui", "Garde tous"), ("Quoi", "Armes de Tir"), ("Sur qui", "Mira")
    for number in (2, 3, 4):
        bonus, then = ("Bonus", f"+{number - 1}"), ("Combat", ("Action", "Tour suivant"))
        assert f"Tour {number}" in plays([*shot, bonus], [*volley, ("Dégâts", "2")], then)

    plays([("Quoi", "Vigilance")], name=PLAYER_NAME)
    plays(["Achat", ("Objet", "gilet")], name=OTHER_PLAYER_NAME)
    accept = "Demandes", ("Qui", "Kaël Dorn"), ("Action", "Accepter"), ("Difficulté", "facile")
    reply = plays(accept, ["Demandes", ("Qui", "Mira"), ("Action", "Refuser")])
    assert ("Demande acceptée" in reply, "refusée" in reply) == (True, True)
    assert (table.rolls()[-1]["threshold"], table.sheet("Mira")["credits"]) == (8, 1000)

    plays(["Récompense", ("Qui", "Kaël Dorn", "Mira"), ("XP", "300")])
    assert table.sheet("Mira")["xp"] == 300
    plays(["Annuler", ("Action", "Récompense")])
    assert table.sheet("Mira")["xp"] == 0

    composer = visit(page, table).open().pick(("Qui", "Mira"), ("Quoi", "Vigilance"))
    composer.more().write(("Résultat secret", "oui"))
    assert "Vigilance" not in send(page, table)
    page.goto(f"{table.forum.url}/privmsg?folder=inbox")
    expect(page.locator("body")).to_contain_text(f"Dé {table.rolls()[-1]['die']}")


def test_a_round_of_ten_attacks_takes_at_most_fifty_taps(table, page):
    table.import_sheets(b"nom,objets\nOro,blaster\nT'Ra\xc3\xaf,blaster")
    table.gm_posts("[pnj Trooper x5] [initiative Kaël, Mira, Jax, Oro, T'Raï, Trooper]")
    table.poll()
    before, composer = len(table.rolls()), visit(page, table).open()
    heroes = {"Kaël Dorn": "blaster", "Mira": "grenade", "Jax": "vibrolame", "Oro": "blaster"}
    heroes["T'Raï"] = "blaster"
    for number, hero in enumerate(heroes, 1):
        composer.write(("Qui", f"Trooper {number}"), ("Quoi", "blaster"), ("Sur qui", hero))
        composer.write(("Qui", hero), ("Quoi", heroes[hero]), ("Sur qui", f"Trooper {number}"))
    assert composer.taps <= 50
    reply = send(page, table)
    assert len(table.rolls()) - before + reply.count("ne fait pas de jet") == 10


def test_a_player_gets_their_own_character_alone(table, page):
    composer = visit(page, table, OTHER_PLAYER_NAME).open()
    assert composer.choices("Qui") == ["Mira"]
    assert composer.root.locator(".tabs button").all_inner_texts() == [
        "Jet",
        "Achat",
        "Progression",
        "Fiche",
    ]
    assert composer.choices("Quoi")[:2] == ["grenade", "Télékinésie"]
    composer.write("Fiche")
    assert "10/10 PF" in send(page, table)
    assert "Télékinésie" not in visit(page, table, PLAYER_NAME).open().choices("Quoi")


def test_the_tag_is_written_where_the_cursor_is(table, page):
    composer, box = visit(page, table).open(), page.locator("textarea[name=message]")
    box.fill("Avant. Après.")
    box.evaluate("box => box.setSelectionRange(7, 7)")
    composer.write("Combat", ("Action", "Tour suivant"))
    expect(box).to_have_value("Avant. [tour]\nAprès.")


@pytest.mark.parametrize("path", ["/t1-", "/t1p4-", "/post?t=1&mode=reply"])
def test_the_scene_is_known_from_any_page_and_from_the_full_form(table, page, path):
    table.board.settings.posts_per_page = 2
    for post in ("[pnj Loup | pv 9]", "[mort Loup] [pnj Ours | pv 9]"):
        table.gm_posts(post)
        table.poll()
    table.player_posts("Je recule.")
    table.player_posts("Encore.")
    composer = visit(page, table)
    page.goto(table.forum.url + path)
    assert composer.open().choices("Qui")[0] == "Ours"
