"""Other games, played through the practice forum by the bot with its own dice."""

from pathlib import Path

import pytest
from icepool import d6, d10, d20, d100

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.posts.resolving import preview_draft
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.rulebook.presets import preset_text
from rules.checks import odds, percent
from storage import rolls
from tests.support.forum import PLAYER_ID

GAMES = Path(__file__).parents[1] / "cases" / "games"


def adopt(table, text, sheets="nom\nAna"):
    adopt_rulebook(table.campaign.game(), "MJ", text)
    table.import_sheets(f"nom,joueur\nAna,{PLAYER_ID}\nBo,".encode())
    table.import_sheets(sheets.encode())


def band(*lowest):
    """The row of a total, where rows go down from the highest."""
    return lambda total: sum(total < each for each in lowest)


# For each: its sheets, its tag, whether the player posts it, the total from the faces, the same as
# an icepool die, and the row that a total gives.
NINE = {
    "gauge_faces": ("nom\nAna", "Ruade | sur Bo", True, sum, lambda: d6, lambda n: int(n > 1)),
    "hit_or_parry": ("nom\nAna", "Sortilège | sur Bo", True, sum, lambda: d6, band(6, 5, 2)),
    "mastery_dice": ("nom\nAna", "Adepte", True, sum, lambda: d6, lambda n: min(n, 3) - 1),
    "margin_bands": (
        "nom,Adresse\nAna,12",
        "Adresse | mod +1",
        False,
        lambda faces: 13 - faces[0],
        lambda: 13 - d20,
        band(8, 0, -4),
    ),
    "over_the_number": (
        "nom,Agilité,Escalade\nAna,2,3",
        "Escalade | seuil 15",
        False,
        lambda faces: faces[0] + 5,
        lambda: d20 + 5,
        band(15),
    ),
    "under_the_stat": (
        "nom,Combat\nAna,43",
        "Combat",
        False,
        sum,
        lambda: d100,
        lambda n: int(n > 43),
    ),
    "partial_success": (
        "nom,Cran\nAna,1",
        "Cran",
        True,
        lambda faces: sum(faces) + 1,
        lambda: 2 @ d6 + 1,
        band(10, 7),
    ),
    "counted_pool": (
        "nom,Astuce,Enquête\nAna,3,2",
        "Enquête",
        False,
        lambda faces: sum(face >= 6 for face in faces),
        lambda: 5 @ d10.map(lambda face: int(face >= 6)),
        band(4, 1),
    ),
    "roll_and_keep": (
        "nom,Feu,Sabre\nAna,2,2",
        "Sabre | seuil 17",
        False,
        lambda faces: sum(sorted(faces)[-2:]),
        lambda: d10.explode(depth=20).highest(4, 2),
        band(17),
    ),
}


@pytest.mark.parametrize("game", NINE)
def test_a_game_is_played_by_its_own_rules_with_the_odds_of_icepool(table, game):
    sheets, fields, by_player, total_of, die_of, row_of = NINE[game]
    adopt(table, (GAMES / f"{game}.toml").read_text("utf-8"), sheets)
    tag = f"[jet Ana | {fields}]"
    (table.player_posts if by_player else table.gm_posts)(tag * 3)
    assert table.poll() == [] and table.alerts() == []

    (reply,) = table.bot_replies()
    exported = table.rolls()
    assert len(exported) == 3
    for roll, stored in zip(exported, rolls.all_rolls(table.db), strict=True):
        assert roll["total"] == total_of(roll["faces"])
        assert stored.present.judged.row == row_of(roll["total"])
        assert roll["outcome_name"] in reply
    dealt = sum(roll["amount"] or 0 for roll in exported)
    if game == "gauge_faces":
        assert dealt == sum(5 * (roll["die"] - 1) for roll in exported)
        assert table.sheet("Bo")["gauges"] == {"energie": 100 - dealt}
    elif game == "hit_or_parry":
        assert table.sheet("Bo")["hp"] == 50 - sum(
            {5: 10, 6: 15}.get(r["die"], 0) for r in exported
        )

    terms, expected = stored.present.terms, die_of().map(row_of)
    found = odds(terms.check, terms.names, terms.threshold)
    assert not found.estimated
    assert found.rows == pytest.approx([expected.probability(n) for n in range(len(found.rows))])
    draft = preview_draft(table.campaign.game(), tag).message.plain()
    assert f"{percent(found.success if terms.check.can_succeed else found.rows[0])} %" in draft


def test_an_outcomes_picture_is_posted_and_its_words_stay_text(table):
    text = (GAMES / "mastery_dice.toml").read_text("utf-8").replace('"1d6"', '"1d1 + 5"')
    text = text.replace("die ", "total ").replace("Le sort prend", "[url=x]<b>[jet Ana Novice]")
    adopt(table, text)
    table.player_posts("[jet Novice]")
    table.poll()
    table.poll()
    (reply,) = table.forum.bot_posts()
    assert "[img]https://example.org/sort.png?v=2&t=1[/img]" in reply.source
    assert "[url" not in reply.source and "[jet" not in reply.source
    assert "<b>" not in reply.source and len(table.rolls()) == 1


def test_a_player_never_rolls_in_the_default_game(table):
    table.import_sheets(f"nom,joueur\nMira,{PLAYER_ID}".encode())
    table.player_posts("[jet Mira | Vigilance] [dé 2d6] [jet 1d20]")
    table.poll()
    assert (table.bot_replies(), table.rolls()) == ([], [])


def test_a_players_other_fields_and_other_characters_are_left_to_the_gm(table):
    adopt(table, preset_text("2d6"))
    table.player_posts("[jet Ana | Ruse | mod +3] [jet Bo | Ruse] [jet Ana | Ruse | secret]")
    table.poll()
    assert (table.bot_replies(), table.rolls()) == ([], [])
    assert len(table.alerts(AlertKind.UNTRUSTED_TAGS)) == 1


def test_a_player_has_ten_rolls_a_post_and_twenty_replies_an_hour(table):
    adopt(table, preset_text("faces"))
    table.player_posts("[jet Action]" * 11)
    for sides in range(2, 22):
        table.player_posts(f"[dé 1d{sides}]")
    table.poll()
    assert "10 jets au plus" in table.bot_replies()[0]
    assert (len(table.bot_replies()), len(table.rolls())) == (20, 19)
    assert len(table.alerts(AlertKind.TOO_MANY_POSTS)) == 1


def test_an_unclear_sign_is_mended_by_taking_out_its_space(table):
    post = table.gm_posts("[jet Kaël | Tir | sur Mira | dégâts 2d6 +2]")
    table.poll()
    table.board.edit_post(post.id, "[jet Kaël | Tir | sur Mira | dégâts 2d6+2]")
    table.poll(reread_recent=True, minutes=2)
    assert [roll["damage_dice"] for roll in table.rolls()] == ["2d6+2"]
    assert len(table.bot_replies()) == 2
