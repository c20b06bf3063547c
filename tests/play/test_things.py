"""Items, and sheets from the topic, through the practice forum."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.worker.jobs.posts import run_post
from storage.backup import back_up
from tests.game.features.test_items import SHOP
from tests.support import forum as small
from tests.support.table import restore_from_the_board

PRESENTATION = (
    "[center][size=24][b]Tyra Voss[/b][/size][/center]\n[b]Âge :[/b] 24 ans\n"
    "[color=#cc0000]★ Dex[/color] : 2\n[list][*][i]Pilotage[/i] ... 8/18[/list]\n"
    "[table][tr][td]Tir[/td][td]5[/td][/tr][/table]"
)


def play(table, *posts, topic_id=small.TOPIC_ID):
    """The replies to these posts, from one poll."""
    earlier = len(table.bot_replies(topic_id))
    for post in posts:
        table.gm_posts(post, topic_id)
    assert table.poll(minutes=1) == []
    return "\n".join(table.bot_replies(topic_id)[earlier:]).replace("\u00a0", " ")


def test_the_party_goes_shopping(table):
    adopt_rulebook(table.campaign.game(), "MJ", SHOP)
    reply = play(
        table,
        "[objet Kaël | +2 | grenade] [achat Kaël | blaster] [achat Kaël | 2 grenades] "
        "[achat Kaël | comlink | prix 80] [vente Kaël | blaster | prix 200] "
        "[objet Kaël | blaster] [transfert Kaël | vers Mira | blaster] [inventaire Kaël]",
    )
    assert "comlink, grenade ×4" in reply
    kael, mira = table.sheet("Kaël Dorn"), table.sheet("Mira")
    assert (kael["items"], kael["credits"]) == ({"comlink": 1, "grenade": 4}, 220)
    assert mira["items"] == {"blaster": 1}


def test_a_medpac_is_spent_on_another_and_comes_back_if_its_roll_is_voided(table):
    adopt_rulebook(table.campaign.game(), "MJ", SHOP)
    reply = play(table, "[objet Mira | medpac] [utiliser Mira | medpac | sur Jax]")
    (roll,) = table.rolls()
    assert "medpac" in reply and len(roll["faces"]) == 2
    assert (table.sheet("Jax")["hp"], table.sheet("Mira")["items"]) == (8 + roll["total"], {})
    play(table, "[annuler 1]")
    assert (table.sheet("Jax")["hp"], table.sheet("Mira")["items"]) == (8, {"medpac": 1})


def test_an_owner_may_ask_for_the_inventory_and_may_not_fill_it(table):
    table.import_sheets(f"nom,joueur,objets\nKaël Dorn,{small.PLAYER_ID},2 cordes".encode())
    table.player_posts("[objet Kaël | sabre] [inventaire Kaël] [inventaire Mira]")
    reply = play(table)
    assert "cordes ×2" in reply and "Mira" not in reply
    assert table.sheet("Kaël Dorn")["items"] == {"cordes": 2}


def test_a_sheet_is_changed_from_the_topic(table):
    mana = '\n[gauges.mana]\nname = "mana"\nmax = 10\n'
    adopt_rulebook(table.campaign.game(), "MJ", SHOP + mana)
    table.import_sheets(b"nom\nAna")
    reply = play(
        table,
        "[pv Kaël -5] [mana Ana = 3] [ca Kaël 4] [grade Kaël | Sergent] [faction Jax | Alliance] "
        "[PV Kaël : 35] [Vente de Kaël aux Hutts] [Valider la mission] [Action Kaël]",
    )
    kael = table.sheet("Kaël Dorn")
    assert (kael["hp"], kael["ac"], kael["grade"]) == (30, 4, "Sergent")
    assert (table.sheet("Ana")["gauges"], table.sheet("Jax")["faction"]) == (
        {"mana": 3},
        "Alliance",
    )
    assert "Sergent" in reply and "Alliance" in reply


@pytest.fixture
def recruit(table):
    """The presentation, which the bot has seen."""
    table.poll()
    topic = table.board.add_topic(small.SECTION_ID, small.PLAYER_ID, "Tyra", PRESENTATION)
    table.poll(minutes=1)
    return table.board.posts[max(table.board.posts)], topic.id


def names(table):
    return [sheet["name"] for sheet in table.export()["characters"]]


def test_a_presentation_on_an_earlier_page_becomes_its_authors_sheet(table):
    table.board.settings.posts_per_page = 2
    table.poll()
    topic = table.board.add_topic(small.SECTION_ID, small.PLAYER_ID, "Tyra", PRESENTATION)
    for _ in range(3):
        table.forum.post("Bienvenue ! Pilotage : 18", small.OTHER_PLAYER_ID, topic.id)
    table.poll(minutes=1)
    reply = play(table, "[valider Tyra Voss] [crédits Tyra | +100]", topic_id=topic.id)
    tyra = table.sheet("Tyra Voss")
    assert (tyra["owner_id"], tyra["attributes"]["dex"], tyra["credits"]) == (
        small.PLAYER_ID,
        2,
        100,
    )
    assert {k: n for k, n in tyra["skills"].items() if n} == {"Pilotage": 8, "Armes de Tir": 5}
    assert "Pilotage 8" in reply and "Âge : 24 ans" in reply


def test_a_presentation_edited_since_the_gms_post_waits_for_the_gm(table, recruit):
    first, topic_id = recruit
    post = table.gm_posts("[valider Tyra Voss]", topic_id)
    table.board.edit_post(first.id, PRESENTATION.replace("8/18", "17/18"))
    assert play(table, topic_id=topic_id) == ""
    assert "Tyra Voss" not in names(table) and len(table.alerts(AlertKind.POST_WAITING)) == 1
    run_post(table.campaign, post.id)
    assert table.sheet("Tyra Voss")["skills"]["Pilotage"] == 17


def test_an_edit_that_a_reply_has_followed_holds_nothing_up(table, recruit):
    first, topic_id = recruit
    table.board.edit_post(first.id, PRESENTATION.replace("8/18", "7/18"))
    table.player_posts("C'est corrigé.", topic_id)
    table.poll(minutes=1)
    assert "Pilotage 7" in play(table, "[valider Tyra Voss]", topic_id=topic_id)


def test_a_refused_presentation_is_offered_again_once_it_is_mended(table):
    table.poll()
    wrong = PRESENTATION.replace("8/18", "19/18")
    topic = table.board.add_topic(small.SECTION_ID, small.PLAYER_ID, "Tyra", wrong)
    first_id = max(table.board.posts)
    assert "va de 0 à 18" in play(table, "[valider Tyra Voss]", topic_id=topic.id)
    table.board.edit_post(first_id, PRESENTATION)
    assert play(table, topic_id=topic.id) == ""
    (alert,) = table.alerts(AlertKind.POST_WAITING)
    run_post(table.campaign, alert.subject_id)
    assert table.sheet("Tyra Voss")["skills"]["Pilotage"] == 8


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_restore_gives_the_same_sheet_or_waits(table, tmp_path, is_edited):
    table.poll()
    back_up(table.db, tmp_path / "before.db")
    topic = table.board.add_topic(small.SECTION_ID, small.PLAYER_ID, "Tyra", PRESENTATION)
    first_id = max(table.board.posts)
    play(table, "[valider Tyra Voss] [objet Tyra | 2 rations]", topic_id=topic.id)
    before = table.sheet("Tyra Voss")
    if is_edited:
        table.board.edit_post(first_id, PRESENTATION.replace("Pilotage", "Survie"))
    restore_from_the_board(table.home, tmp_path / "before.db")
    table.poll(hours=1)
    assert len(table.bot_replies(topic.id)) == 1
    assert len(table.alerts(AlertKind.POST_WAITING)) == is_edited
    assert "Tyra Voss" not in names(table) if is_edited else table.sheet("Tyra Voss") == before
