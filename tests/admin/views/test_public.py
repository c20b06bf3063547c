from contextlib import closing
from math import comb

import pytest

from forumbridge.game.features.rolls import amending
from forumbridge.game.page import run_as
from forumbridge.game.published import DiceTally
from rules.rulebook import Outcome
from tests.support.admin import AdminClient, admin_app
from tests.support.desk import add_sheets, play
from tests.support.table import GamingTable

PAGES = ["/public/", "/public/rolls", "/public/dice", "/public/sheet?name=Mira"]
PROBES = [
    *(f"/public/rolls?outcome={outcome}" for outcome in Outcome),
    *(f"/public/rolls?skill={skill}" for skill in ("stealth", "survival", "piloting")),
    *(f"/public/{page}?name={name}" for page in ("sheet", "rolls") for name in ("Vex", "Nyx")),
    "/public/rolls?up_to=2",
    "/public/?show=npc",
]


@pytest.fixture
def player(table, stranger):
    table.set("admin.public_pages", True)
    return stranger


def test_the_pages_do_not_exist_until_the_gm_opens_them(table, stranger, admin):
    assert {who.get(url).status for url in PAGES for who in (stranger, admin)} == {404}
    table.set("admin.public_pages", True)
    assert {stranger.get(url).status for url in PAGES} == {200}


def test_the_log_is_gapless_with_its_corrections_and_voids(table, player):
    play(table, "[jet Kaël | Tir] [jet Mira | Discrétion | secret] [jet Kaël | Survie]")
    play(table, '[corriger 1 | difficile] [annuler 3 | "doublon"]')
    void, secret, corrected = player.get("/public/rolls").texts(".roll")
    assert "Voided doublon" in void
    assert secret == "? Roll no. 2 secret"
    assert "Threshold 9" in corrected
    assert "Before: Kaël Dorn · Ranged Weapons · Threshold 11" in corrected
    run_as(table.campaign.game(), "MJ", amending.reveal, 2, "")
    assert "Stealth" in player.get("/public/rolls").texts(".roll")[1]


def all_that_a_player_sees(table):
    player, seen, waiting = AdminClient(admin_app(table.poller)), {}, PAGES + PROBES
    while waiting:
        if (url := waiting.pop()) not in seen:
            page = player.get(url)
            seen[url] = page.status, page.html
            waiting += [link["href"] for link in page.soup.select("a[href^='/public']")]
    return seen


def test_secret_dice_npc_sheets_and_notes_make_no_difference_to_players(forum, tmp_path):
    def campaign(npcs, note, secret_roll, secret_die):
        party = f"nom,type,note,xp\n{npcs}\nKaël,PJ,{note},5\nMira,PJ,,9".encode()
        with closing(GamingTable(forum, tmp_path / note, party)) as table:
            table.clock.now = table.clock.now.replace(2030, 1, 1, 0, 0, 0, 0)
            table.set("admin.public_pages", True)
            play(table, f"[pnj Garde | pv {20 + secret_die}]", post_id=1)
            play(table, "[jet Kaël | Survie | +3 | sur Garde | dégâts 15]", 2, post_id=2)
            play(table, f"[jet {secret_roll} | secret]" * 30, secret_die, post_id=3)
            play(table, "[jet Mira | Pilotage]" * 55, 12, post_id=4)
            play(table, f'[corriger 2 | facile] [annuler {3 + secret_die} | "{note}"]', post_id=5)
            return all_that_a_player_sees(table)

    one = campaign("Vex,PNJ,,900", "traitor", "Kaël | Discrétion", 1)
    other = campaign("Nyx,PNJ,,0\nOrin,PNJ,,7", "heir", "Nyx | Survie", 20)
    assert {"/public/rolls?up_to=36", "/public/rolls?name=Mira&up_to=36"} <= set(one)
    assert one == other


def test_player_sheets_are_paged(table, player):
    add_sheets(table, 50)
    assert "Mira" in player.get("/public/").follow("Next").texts(".who h2")


def test_the_chart_has_a_bar_and_a_figure_for_each_face(table, player):
    assert "No die" in player.get("/public/dice").text
    play(table, "[jet Kaël | Tir]" * 3, die=7)
    page = player.get("/public/dice")
    assert len(page.soup.select("svg[role=img][aria-label] .bar")) == 20
    assert "Face 7 3" in page.texts(".faces div")
    assert "say nothing about the die" in page.text
    for die in (1, 2):
        play(table, "[jet Kaël | Tir]" * 100, die)
    assert "between 4 and 16" in player.get("/public/dice").text


@pytest.mark.parametrize("dice", [200, 333, 1000, 4000])
def test_a_fair_die_stays_in_the_band_about_19_times_out_of_20(dice):
    low, high = DiceTally({1: dice}).usual_range
    inside = sum(comb(dice, count) * 19 ** (dice - count) for count in range(low, high + 1))
    assert 0.945 < inside / 20**dice < 0.985
