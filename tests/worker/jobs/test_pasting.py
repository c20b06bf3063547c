"""When the board shuts the bot out, the GM carries posts and replies by hand."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker.decisions import dismiss
from forumbridge.worker.jobs.pasting import BadPaste, paste_post

SOURCE = '[quote="Mira"][xp Mira | 500][/quote][b]Feu ![/b] [jet Kaël | Tir] [xp Mira | 50]'


def paste(table, post, source=None):
    link = f"{table.forum.url}/t1-la-cantina#{post.id}"
    return paste_post(table.campaign, link, source or post.source, "MJ")


def test_a_pasted_post_runs_once_and_not_again_when_the_bot_reads_it(table):
    post = table.gm_posts(SOURCE)
    (reply,) = paste(table, post)
    assert paste(table, post) == [reply]
    table.gm_posts(reply.bbcode_by_hand)
    dismiss(table.campaign, AlertKind.REPLY_HELD, reply.id)
    table.poll()
    table.poll(minutes=5, reread_recent=True)
    (roll,) = table.rolls()
    assert roll["die"] == table.campaign.game().dice(str(post.id), 0)
    assert (table.sheet("Mira")["xp"], table.bot_replies(), table.alerts()) == (50, [], [])


def test_the_examples_in_a_refusal_posted_by_the_gm_are_not_run(table):
    post = table.gm_posts("[jet Kaël | Pilotge]")
    (reply,) = paste(table, post)
    table.gm_posts(reply.bbcode_by_hand)
    table.poll()
    assert (table.rolls(), table.bot_replies()) == ([], [])


def test_pasting_a_post_that_the_bot_has_answered_rolls_nothing(table):
    post = table.gm_posts(SOURCE)
    table.poll()
    paste(table, post)
    assert (len(table.rolls()), table.alerts()) == (1, [])


def test_other_tags_under_the_same_link_are_refused(table):
    post = table.gm_posts(SOURCE)
    paste(table, post)
    with pytest.raises(BadPaste, match="no die is rolled again"):
        paste(table, post, "[jet Kaël | Tir | facile]")
    assert len(table.rolls()) == 1


def test_a_paste_that_differs_from_the_real_post_is_flagged(table):
    post = table.gm_posts("[jet Kaël | Tir | difficile]")
    paste(table, post, "[jet Kaël | Tir | facile]")
    table.poll()
    assert (len(table.rolls()), len(table.alerts(AlertKind.POST_EDITED))) == (1, 1)


@pytest.mark.parametrize(
    ("link", "source", "field"),
    [("", SOURCE, "link"), ("/t1-la-cantina", SOURCE, "link"), ("/t1-x#2", "Rien.", "source")],
)
def test_a_bad_paste_names_its_field_and_changes_nothing(table, link, source, field):
    with pytest.raises(BadPaste) as refusal:
        paste_post(table.campaign, table.forum.url + link, source, "MJ")
    assert (refusal.value.field, table.rolls()) == (field, [])


def paste_at(table, post_id, source):
    link = table.campaign.board.post_url(1, post_id)
    (*_, reply) = paste_post(table.campaign, link, source, "MJ")
    dismiss(table.campaign, AlertKind.REPLY_HELD, reply.id)


def kinds(table):
    return [(alert.kind, alert.post_id) for alert in table.alerts()]


def test_a_mended_paste_leaves_only_its_result_to_post(table):
    post = table.gm_posts("[jet Kaël | Pilotge]")
    paste(table, post)
    (reply,) = paste(table, post, "[jet Kaël | Pilotage]")
    assert "Seuil" in reply.bbcode
    assert [alert.subject_id for alert in table.alerts()] == [reply.id]


@pytest.mark.parametrize(
    "posted", ["[jet Kaël | Pilotage | facile]", "[jet personne au hasard | x]"]
)
def test_a_tag_mended_only_in_the_paste_is_told_only_to_the_gm(table, posted):
    post = table.gm_posts(posted)
    paste_at(table, post.id, "[jet Kaël | Pilotage]")
    table.poll()
    assert (kinds(table), table.bot_replies()) == ([(AlertKind.POST_EDITED, post.id)], [])
    table.board.edit_post(post.id, "[xp Mira | 50] [jet Mira | Survie]")
    table.poll(reread_recent=True)
    assert (len(table.rolls()), table.bot_replies()) == (1, [])


def test_a_post_that_was_pasted_as_it_is_is_then_like_any_other(table):
    post = table.gm_posts("[xp Mira | 50]")
    paste_at(table, post.id, post.source)
    table.gm_posts(post.source)
    table.poll()
    table.board.edit_post(post.id, "[jet Kaël | Pilotage]")
    table.poll(reread_recent=True)
    assert (table.sheet("Mira")["xp"], table.rolls()) == (100, [])
    assert "aucun dé n'est relancé" in table.bot_replies()[1]


@pytest.mark.parametrize("above", ["Je tire !", "[jet Kaël | Pilotage]"])
def test_a_post_pasted_with_the_link_of_the_post_above_waits(table, above):
    wrong = table.gm_posts(above) if "[" in above else table.player_posts(above)
    post = table.gm_posts("[xp Mira | 50]")
    paste_at(table, wrong.id, post.source)
    table.poll()
    assert (table.sheet("Mira")["xp"], kinds(table)) == (50, [(AlertKind.POST_WAITING, post.id)])
    assert len(table.rolls()) == len(table.bot_replies()) == above.count("[")
    table.gm_posts(post.source)
    table.poll()
    assert table.sheet("Mira")["xp"] == 100


@pytest.mark.parametrize("polled_between", [True, False])
def test_a_post_whose_id_a_paste_has_taken_runs_with_dice_of_its_own(table, polled_between):
    post = table.gm_posts("[jet Kaël | Pilotage]")
    paste_at(table, post.id + 1, post.source)
    if polled_between:
        table.poll()
    table.board._contents.last_post_id = post.id
    to_come = table.gm_posts("[jet Mira | Vigilance]")
    table.poll()
    assert kinds(table) == [(AlertKind.POST_WAITING, post.id)]
    dice = table.campaign.game().dice
    assert [roll["die"] for roll in table.rolls()] == [dice(str(to_come.id), n) for n in (0, 1)]
    assert len(table.bot_replies()) == 1
