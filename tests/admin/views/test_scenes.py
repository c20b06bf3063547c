from urllib.parse import urlencode

import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from storage.backup import back_up
from tests.support.armoury import ARMOURY
from tests.support.forum import PLAYER_ID, TOPIC_ID, TOPIC_TITLE
from tests.support.table import restore_from_the_board

SCENE = f"/scenes/{TOPIC_ID}"


@pytest.fixture(autouse=True)
def a_scene(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}\nMira,77\n".encode())
    table.poll()
    table.player_posts("Avant le MJ.")
    table.gm_posts("[pnj Trooper x2 | 20 pv | tir 10] [dégâts Trooper 1 | 5] [dégâts Mira | 1]")
    table.player_posts("Kaël dégaine, et tire ! [jet Kaël | Tir]")
    table.poll()


def test_home_leads_to_the_scene_with_its_cast_and_who_has_posted(table, admin):
    table.set("sync.private_word", True)
    page = admin.get("/").follow(TOPIC_TITLE)
    assert page.texts("#cast li a") == ["Kaël Dorn", "Mira", "Trooper 1", "Trooper 2"]
    assert "15" in page.texts("#cast .levels")[2]
    assert page.texts("#posts li > a") == ["4 words"]
    assert page.texts("#awaited") == ["Yet to post: Mira"]
    table.player_posts("Je hoche la tête.")
    table.gm_posts("La suite.")
    table.poll()
    assert "Private word on its way" in admin.get(SCENE).submit("Send a private word").text
    assert admin.get(SCENE).texts("#awaited") == ["Yet to post: Mira · Kaël Dorn"]


def test_a_request_is_played_from_home_once_however_often_it_is_tapped(table, admin):
    home, scene = admin.get("/"), admin.get(SCENE)
    assert "1 thing needs you" in scene.text
    assert "Played." in home.submit("Play it", difficulty="hard", bonus=2).text
    assert "already been settled" in scene.submit("Play it").text
    assert "already been settled" in scene.submit("Decline").text
    table.poll()
    assert "(difficile, +2)" in table.bot_replies()[-1]
    assert len(table.rolls()) == 1


def test_a_request_that_waits_after_a_restore_says_why_and_keeps_its_ruling(table, admin, tmp_path):
    back_up(table.db, tmp_path / "backup.db")
    table.import_sheets("nom,Armes de Tir\nKaël Dorn,15\n".encode())
    admin.get("/").submit("Play it", difficulty="hard", bonus=2)
    table.poll()
    restore_from_the_board(table.home, tmp_path / "backup.db")
    table.poll(minutes=1)
    home = admin.get("/")
    assert "before the restore" in home.text
    home.submit("Play it")
    table.poll()
    assert "(difficile, +2)" in table.bot_replies()[-1]
    assert [roll["threshold"] for roll in table.rolls()] == [11]


def test_a_ruling_that_the_game_does_not_have_plays_nothing(table, admin):
    for ruling in ({"difficulty": "nonsense"}, {"bonus": 99}):
        assert "no longer reads" in admin.get(SCENE).submit("Play it", **ruling).text
    assert not admin.get(SCENE).submit("Decline").texts(".request")
    assert table.rolls() == []


def test_the_party_lists_npcs_under_their_topic(admin):
    assert admin.get("/party?show=npc").texts(".topic-npcs a") == [
        TOPIC_TITLE,
        "Trooper 1",
        "Trooper 2",
    ]
    assert admin.get("/scenes").texts(".scenes a") == [TOPIC_TITLE]
    assert admin.get("/scenes/999").status == 404


def test_a_fight_shows_its_order_and_states(table, admin):
    adopt_rulebook(table.campaign.game(), "MJ", ARMOURY)
    table.gm_posts(
        "[objet Kaël | grenade] [initiative Kaël, Trooper] [tour] "
        "[état Kaël | étourdi | 2 tours | mod -2]"
    )
    table.poll()
    page = admin.get(SCENE)
    assert (page.texts("#fight h2"), page.texts("#cast li a")) == (["Round 2"], ["Mira"])
    order = [int(each.replace("−", "-")) for each in page.texts("#fight .initiative")]
    assert (len(order), order) == (3, sorted(order, reverse=True))
    assert "étourdi · -2 · 2 rounds" in page.texts("#fight .badge")


@pytest.mark.parametrize("value", ["", "-1", "9" * 5000, "\0%s{0}<["], ids=lambda value: value[:2])
def test_no_value_in_a_field_crashes_the_scene(admin, value):
    page = admin.get(SCENE)
    for name in ("tags", "topic_id"):
        assert admin.get(f"/builder/odds?{urlencode({name: value})}").status == 200, name
    for name in ("tag", "back", "bonus"):
        assert page.submit("Play it", **{name: value}).status == 200, name
