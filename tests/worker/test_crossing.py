"""Random campaigns on a board: a restore at any point, and all that players can read."""

import re
from base64 import urlsafe_b64decode
from random import Random

import pytest

from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.worker.restore import restore_backup
from storage.backup import back_up
from tests.game.crossing import CAST, OPENING, OTHER_RULES, RULES, any_tag
from tests.support.admin import AdminClient, admin_app
from tests.support.forum import PLAYER_ID, TOPIC_ID
from tests.support.in_step import open_sheets_topic
from tests.support.table import restore_from_the_board


@pytest.fixture
def topics(table):
    adopt_rulebook(table.campaign.game(), "MJ", RULES)
    table.import_sheets(CAST.encode())
    table.import_sheets(f"nom,joueur\nOro,{PLAYER_ID}".encode())
    table.set("replies.style", "compact")
    past = table.new_topic()
    table.gm_posts(OPENING)
    table.gm_posts("[sujet à part]" + OPENING, past)
    table.poll()
    return TOPIC_ID, past


def play(table, chance, topics, turns):
    for _ in range(turns):
        topic = chance.choice(topics)
        if chance.random() < 0.2:
            table.player_posts(chance.choice(["[jet Vigilance]", "[achat medpac]"]), topic)
            table.gm_posts(chance.choice(["[accepter Oro]", "[refuser Oro]"]), topic)
        table.gm_posts(any_tag(chance) + any_tag(chance), topic)
        assert table.poll(minutes=1) == []


def books(table):
    export = table.export()
    rolls = [(x["number"], x["post_id"], x["die"], x["outcome"]) for x in export["rolls"]]
    return rolls, *(export[key] for key in ("characters", "topic_npcs", "fights"))


@pytest.mark.parametrize("seed", range(4))
def test_a_restore_at_any_point_keeps_the_numbers_the_books_and_the_board(
    table, topics, tmp_path, seed
):
    chance, is_all_lost = Random(seed), seed % 3 > 0
    play(table, chance, topics, chance.randrange(6))
    back_up(table.db, tmp_path / "backup.db")
    play(table, chance, topics, 6)
    if not is_all_lost:
        adopt_rulebook(table.campaign.game(), "MJ", chance.choice(OTHER_RULES))
    play(table, chance, topics, 6)
    before, posts = books(table), len(table.board.posts)
    told = restore_backup(table.home, tmp_path / "backup.db", preview=True)
    assert told.account and books(table) == before
    (restore_from_the_board if is_all_lost else restore_backup)(table.home, tmp_path / "backup.db")
    table.poll(minutes=1)
    table.poll(minutes=1)
    assert (books(table), len(table.board.posts)) == (before, posts)
    assert {alert.kind for alert in table.alerts()} <= {"post_refused"}


@pytest.mark.parametrize("seed", range(2))
def test_players_read_no_secret_result_no_npcs_figure_and_no_unseen_name(table, topics, seed):
    sheets = open_sheets_topic(table.board)
    table.set("sync.sheets_topic", sheets)
    table.set("admin.public_pages", True)
    table.set("replies.style", ["compact", "detailed"][seed])
    play(table, Random(seed), topics, 40)
    replies = [reply for topic in (*topics, sheets) for reply in table.bot_replies(topic)]
    records = [x for reply in replies for x in re.findall(r"#fb\.([\w-]+)", reply)]
    visitor = AdminClient(admin_app(table.poller), "fr")
    pages = [visitor.get(f"/public/{path}").text for path in ("", "rolls", "dice")]
    read = [*replies, *pages, *(urlsafe_b64decode(x + "==").decode() for x in records)]
    # A refusal quotes the GM's own tag, which is in the topic already.
    read = re.sub(r"#fb\.[\w-]+|\[jet .*?\]|réf\. \S+|://\S+", "", "\n".join(read))
    assert any(roll["secret"] for roll in table.rolls()) and "Rôdeur 1 perd" in read
    assert re.findall(r"Malgus|7\s?65\d|8\s?[67]\d\d/|/8\s?765|\+70\d|· Intimidation", read) == []
