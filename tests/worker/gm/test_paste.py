"""When the board shuts the bot out, the GM carries posts and replies by hand."""

import pytest

from forumbridge.worker.gm.decisions import dismiss
from forumbridge.worker.gm.paste import BadPaste, paste_post
from storage.alerts import AlertKind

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
