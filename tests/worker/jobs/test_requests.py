"""Players' requests, from the post to the GM's tap and through a restore."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.game.posts.requests import Ruling
from forumbridge.worker.jobs.posts import run_post
from forumbridge.worker.jobs.requests import decline_request, play_request
from storage import requests
from storage.backup import back_up
from tests.support.forum import GM_ID, PLAYER_ID
from tests.support.table import restore_from_the_board

SHOT = "[jet Kaël | Tir]"
BETTER_SHOT = "nom,Armes de Tir\nKaël Dorn,15\n".encode()
USUAL = Ruling()


@pytest.fixture(autouse=True)
def owned(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}\n".encode())
    table.poll()


def asked(table):
    return [request.tag for request in requests.awaited(table.db, 100)]


def play(table, tag, ruling=USUAL):
    request = next(each for each in requests.awaited(table.db, 100) if each.tag == tag)
    return play_request(table.campaign, request.post_id, request.place, tag, ruling)


def edit(table, post, source):
    table.board.edit_post(post.id, source)
    table.poll(minutes=11)


def test_only_a_readable_tag_about_the_players_own_character_is_a_request(table):
    own = [SHOT, "[achat Kaël | comlink | prix 80]", "[transfert Kaël | vers Mira | 50]"]
    others = ("[transfert Mira | vers Kaël | 50]", "[xp Kaël, Mira | 9]", "[jet Kaël | Zzz]")
    before = table.export()
    table.player_posts(" ".join([*own, *others]))
    table.poll()
    assert asked(table) == own
    assert [(x.kind, x.tags) for x in table.alerts()] == [(AlertKind.UNTRUSTED_TAGS, others)]
    assert (table.bot_replies(), table.export()["characters"]) == ([], before["characters"])


def test_a_tap_plays_it_once_with_the_gms_ruling_and_not_the_players(table):
    tag = "[jet Kaël | très facile | Tir | +1]"
    post = table.player_posts(f"{tag} [fiche Kaël]")
    table.poll()
    assert not play(table, tag, Ruling("hard", 2)).refused
    assert play_request(table.campaign, post.id, 0, tag, USUAL) is None
    table.poll(minutes=3)
    _sheet, result = table.bot_replies()
    assert "Demande acceptée (difficile, +2)." in result
    assert "très facile" not in result
    assert (len(table.rolls()), asked(table), table.alerts()) == (1, [], [])


def test_a_request_that_names_nobody_is_about_the_players_only_character(table):
    tags = ["[jet | difficile | Tir]", "[transfert vers Mira | 80]"]
    table.player_posts(" ".join(tags))
    table.poll()
    assert [play(table, tag).refused for tag in tags] == [False, False]
    assert (table.rolls()[0]["character"], table.sheet("Kaël Dorn")["credits"]) == (
        "Kaël Dorn",
        420,
    )


def test_a_request_that_cannot_run_stays_open_and_the_topic_is_not_told(table):
    tag = "[achat Kaël | comlink | prix 800]"
    table.player_posts(tag)
    table.poll()
    assert "500" in play(table, tag).causes[0].en
    table.poll()
    assert (asked(table), table.bot_replies()) == ([tag], [])


def test_an_edit_asks_again_and_a_tap_on_the_old_words_does_nothing(table):
    post = table.player_posts("[xp Kaël | 5]")
    table.poll()
    assert decline_request(table.campaign, post.id, 0, "[xp Kaël | 5]")
    assert asked(table) == []
    edit(table, post, "[xp Kaël | 5000]")
    assert asked(table) == ["[xp Kaël | 5000]"]
    with pytest.raises(ForumbridgeError, match="edited or withdrawn"):
        play_request(table.campaign, post.id, 0, "[xp Kaël | 5]", USUAL)
    assert table.sheet("Kaël Dorn")["xp"] == 120


def test_what_was_played_is_not_asked_again_nor_run_when_its_author_becomes_a_gm(table):
    post = table.player_posts("[xp Kaël | 5]")
    table.poll()
    play(table, "[xp Kaël | 5]")
    edit(table, post, f"{SHOT} [XP kael | 5]")
    assert asked(table) == [SHOT]
    table.set("forum.gm_ids", [GM_ID, PLAYER_ID])
    run_post(table.campaign, post.id)
    assert (table.sheet("Kaël Dorn")["xp"], len(table.rolls()), asked(table)) == (125, 1, [])


def test_a_deleted_post_takes_its_request_away(table):
    post = table.player_posts(SHOT)
    table.poll()
    table.board.delete_post(post.id)
    table.player_posts("Finalement, non.")
    table.poll()
    assert asked(table) == []


def rolled(table):
    return [(roll["number"], roll["die"], roll["threshold"]) for roll in table.rolls()]


@pytest.mark.parametrize("saved_before_the_post", [True, False])
def test_after_a_restore_requests_are_played_as_before_and_in_the_same_order(
    table, tmp_path, saved_before_the_post
):
    backup, second = tmp_path / "backup.db", "[jet Kaël | Vigilance]"
    back_up(table.db, backup)
    table.player_posts(f"{SHOT} {second}")
    table.poll()
    if not saved_before_the_post:
        back_up(table.db, backup := tmp_path / "later.db")
    for step in (
        lambda: table.gm_posts("[jet Mira | Tir]"),
        lambda: play(table, second, Ruling("hard", 1)),
        lambda: table.gm_posts("[jet Jax | Tir]"),
        lambda: play(table, SHOT),
    ):
        step()
        table.poll(minutes=1)
    before = rolled(table), table.bot_replies()
    assert len(before[0]) == len(before[1]) == 4
    restore_from_the_board(table.home, backup)
    table.poll(minutes=1)
    assert (rolled(table), table.bot_replies()) == before
    assert (asked(table), table.alerts()) == ([], [])


def test_a_tap_between_a_restore_and_the_next_visit_does_not_double_the_reply(table, tmp_path):
    table.player_posts(SHOT)
    table.poll()
    back_up(table.db, tmp_path / "backup.db")
    play(table, SHOT)
    table.poll()
    before = rolled(table), table.bot_replies()
    restore_from_the_board(table.home, tmp_path / "backup.db")
    with pytest.raises(ForumbridgeError, match="since the restore"):
        play(table, SHOT)
    table.poll(minutes=1)
    assert (rolled(table), table.bot_replies()) == before


def played_on_a_sheet_that_a_restore_loses(table, backup, tag, sheet):
    table.player_posts(tag)
    table.poll()
    back_up(table.db, backup)
    table.import_sheets(sheet)
    play(table, tag)
    table.poll()
    before = rolled(table), table.bot_replies()
    restore_from_the_board(table.home, backup)
    table.poll(minutes=1)
    assert (asked(table), table.rolls(), table.bot_replies()) == ([tag], [], before[1])
    return before


@pytest.mark.parametrize(
    ("tag", "sheet"),
    [
        ("[achat Kaël | comlink | prix 800]", "nom,crédits\nKaël Dorn,900\n".encode()),
        (SHOT, BETTER_SHOT),
    ],
)
def test_a_request_whose_replay_would_differ_waits_and_is_silent_once_mended(
    table, tmp_path, tag, sheet
):
    before = played_on_a_sheet_that_a_restore_loses(table, tmp_path / "backup.db", tag, sheet)
    table.import_sheets(sheet)
    play(table, tag)
    table.poll(minutes=1)
    assert (asked(table), rolled(table), table.bot_replies()) == ([], *before)


def test_a_request_played_with_other_figures_is_published_once_with_its_die(table, tmp_path):
    backup = tmp_path / "backup.db"
    ((_, die, _),), _ = played_on_a_sheet_that_a_restore_loses(table, backup, SHOT, BETTER_SHOT)
    play(table, SHOT)
    for _ in range(2):
        table.poll(minutes=1)
        _, replacement = table.bot_replies()
        assert "remplace la précédente" in replacement
        assert (asked(table), rolled(table)) == ([], [(1, die, 11)])
        restore_from_the_board(table.home, backup)
