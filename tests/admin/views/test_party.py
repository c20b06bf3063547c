import pytest

from tests.support.admin import AdminClient
from tests.support.desk import add_sheets, id_of, play


def ticks(table, *names):
    return [id_of(table, name) for name in names]


def test_a_card_shows_wounds_level_credits_and_points(table, admin):
    table.import_sheets("nom,xp,crédits,points de compétence\nTala,120,1500,4".encode())
    play(table, "[dégâts Tala | 16]")
    card = next(text for text in admin.get("/party").texts(".character") if "Tala" in text)
    for fact in ("Level 2", "14/30", "120/300", "1,500 credits", "wounded (−2)", "4 skill points"):
        assert fact in card


def test_the_party_comes_fifty_to_a_page_and_keeps_its_filter(table, admin):
    add_sheets(table, 60)
    first = admin.get("/party?show=pc")
    second = first.follow("Next")
    assert len(first.texts(".character")) == 50
    assert "show=pc" in second.url
    players = [c["name"] for c in table.export()["characters"] if c["kind"] == "pc"]
    assert sorted(first.texts(".who h2") + second.texts(".who h2")) == sorted(players)


def test_a_double_click_awards_those_ticked_once(table, admin):
    before = [table.sheet(name)["xp"] for name in ("Kaël Dorn", "Mira")]
    page = admin.get("/party")
    for _click in range(2):
        done = page.submit("Apply", character_ids=ticks(table, "Kaël Dorn", "Mira"), amount="1 000")
    assert [table.sheet(name)["xp"] - 1000 for name in ("Kaël Dorn", "Mira")] == before
    assert "level" in done.texts(".notice")[0].lower()


def test_an_award_to_many_names_them_all(table, admin):
    names = [f"Éclaireuse {letter}x" for letter in "ABCDEFGHIJKLMNOPQRSTUVWZ"]
    table.import_sheets(("nom,xp\nTala,90\n" + "\n".join(f"{name}," for name in names)).encode())
    done = admin.get("/party").submit(
        "Apply", character_ids=ticks(table, "Tala", *names), amount="50"
    )
    (notice,) = done.texts(".notice")
    assert "XP +50 (now level 2): Tala" in notice
    assert all(name in notice for name in names)


def test_credits_are_split_and_the_total_is_kept(table, admin):
    before = table.sheet("Kaël Dorn")["credits"] + table.sheet("Mira")["credits"]
    both = ticks(table, "Kaël Dorn", "Mira")
    admin.get("/party").submit(
        "Apply", character_ids=both, deed="give_credits", amount=101, split=True
    )
    assert table.sheet("Kaël Dorn")["credits"] + table.sheet("Mira")["credits"] == before + 101


def test_healing_with_no_amount_heals_in_full(table, admin):
    play(table, "[dégâts Kaël | 30]")
    admin.get("/party").submit("Apply", character_ids=ticks(table, "Kaël Dorn"), deed="heal")
    assert table.sheet("Kaël Dorn")["hp"] == table.sheet("Kaël Dorn")["max_hp"]


@pytest.mark.parametrize(
    ("deed", "amount"),
    [("give_xp", ""), ("give_xp", "lots"), ("take_xp", "-5"), ("take_credits", "900000")],
)
def test_a_bad_amount_comes_back_with_the_ticks_and_changes_nothing(table, admin, deed, amount):
    before, mira = table.export(), ticks(table, "Mira")
    page = admin.get("/party").submit("Apply", character_ids=mira, deed=deed, amount=amount)
    assert list(page.errors) == ["amount"]
    assert (page.value("amount"), page.value("character_ids")) == (amount, str(mira[0]))
    assert table.export() == before


def test_with_nobody_ticked_it_says_so(admin):
    page = admin.get("/party").submit("Apply", amount=5)
    assert page.texts(".notice.bad") == ["Choose at least one character."]


def test_the_answer_to_a_large_award_fits_in_a_cookie(table, app):
    add_sheets(table, 50, "Aa")
    admin = AdminClient(app, "fr")
    admin.log_in()
    page = admin.get("/party")
    everyone = [box["value"] for box in page.soup.select("[name=character_ids]")]
    notice = page.submit("Appliquer", character_ids=everyone, amount=5000).texts(".notice")[0]
    assert notice.count("Aa ") == 50
    assert len(notice) < 800
