"""A whole evening from the topics alone: a recruit, shopping, three rounds and the rewards."""

from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.practice.sample import sample_rulebook
from storage.backup import back_up
from storage.database import transaction
from tests.support.forum import PLAYER_ID, SECTION_ID
from tests.support.table import restore_from_the_board

PRESENTATION = """[center][b]Tyra Voss[/b][/center]
[b]Dex[/b] : 2   [b]For[/b] : 4
Armes de Tir ... 12/18
Lancer ... 14/18"""
SHOPPING = """[crédits Tyra +1k]
[achat Tyra | blaster] [achat Tyra | 2 grenades] [achat Tyra | gilet] [achat Mira | medpac]"""
ROUNDS = (
    """[pnj Trooper x2] [initiative Tyra, Mira, Trooper]
    [jet Tyra | blaster | sur le trooper 1]
    [jet Trooper 2 | blaster | sur Mira | contre esquive]""",
    """[tour] [renforts Trooper x1] [état Mira | étourdie | 1 tour | mod -2]
    [jet Tyra | grenade | TF | sur Trooper] [dégâts Mira | 15]""",
    "[tour] [utiliser Mira | medpac] [jet Tyra | Tir | facile | +2 | sur Trooper 3 | dégâts 40]",
)
REWARDS = "[fin du combat] [xp tous 100] [prime Tyra 500] [grade Tyra | Caporal]"


def test_an_evening_is_played_with_no_form_of_the_admin_page(table):
    adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
    with transaction(table.db):
        table.db.execute("UPDATE dice_secret SET secret = ?", [bytes(32)])
    table.set("replies.style", "compact")
    recruit = table.board.add_topic(SECTION_ID, PLAYER_ID, "Tyra", PRESENTATION).id
    table.gm_posts("Bienvenue ! [valider Tyra Voss]", recruit)
    assert table.poll() == []
    for words in (SHOPPING, *ROUNDS, REWARDS):
        table.player_posts("Tyra avance à couvert, l'arme au poing.")
        table.gm_posts(words)
        assert table.poll(minutes=1) == []

    shop, *rounds, rewards = table.bot_replies()
    assert (len(table.bot_replies(recruit)), table.alerts()) == (1, [])
    assert [f"Tour {number}" in reply for number, reply in enumerate(rounds, 1)] == [True] * 3
    assert ("étourdie" in rounds[1], "Fin du combat" in rewards) == (True, True)
    assert "blaster" in shop
    tyra, mira = table.sheet("Tyra Voss"), table.sheet("Mira")
    assert (tyra["owner_id"], tyra["grade"], tyra["level"]) == (PLAYER_ID, "Caporal", 2)
    assert (tyra["credits"], mira["credits"], mira["xp"]) == (700, 900, 100)
    assert (tyra["items"], mira["items"]) == ({"blaster": 1, "grenade": 1, "gilet": 1}, {})
    assert table.sheet("Kaël Dorn")["xp"] == 120


def test_a_backup_from_the_middle_of_a_fight_leads_to_the_same_end(table, tmp_path):
    adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
    table.gm_posts("[objet Jax | blaster, 2 grenades, gilet] [objet Mira | medpac]")
    for number, words in enumerate(ROUNDS):
        table.gm_posts(words.replace("Tyra", "Jax"))
        assert table.poll(minutes=1) == []
        if number == 0:
            back_up(table.db, tmp_path / "round-1.db")
    replies, sheets = table.bot_replies(), table.export()["characters"]
    dice = [(roll["number"], roll["die"]) for roll in table.rolls()]
    assert "Tour 3" in replies[-1]

    restore_from_the_board(table.home, tmp_path / "round-1.db")
    assert table.poll(hours=1) == []
    assert (table.bot_replies(), table.export()["characters"]) == (replies, sheets)
    assert [(roll["number"], roll["die"]) for roll in table.rolls()] == dice


def test_sixteen_attacks_with_weapons_cost_the_board_four_requests(table):
    adopt_rulebook(table.campaign.game(), "MJ", sample_rulebook())
    table.gm_posts("[objet Kaël | blaster] [pnj Trooper x16] [initiative Kaël, Trooper]")
    table.poll()
    table.poll(minutes=1)
    earlier = len(table.rolls())
    table.gm_posts(" ".join(f"[jet Kaël | blaster | sur Trooper {n}]" for n in range(1, 17)))
    table.forum.requests.clear()
    table.poll()
    assert (len(table.forum.requests), len(table.rolls()) - earlier) == (4, 16)
