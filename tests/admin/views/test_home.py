import re
from datetime import timedelta

import pytest

from forumbridge.admin.views.home import ALERTS_A_PAGE
from forumbridge.alert_kinds import AlertKind
from storage import alerts, progress
from storage.alerts import Alert
from tests.support.forum import BOT_ID, BOT_PASSWORD, PLAYER_ID, PLAYER_NAME, TOPIC_ID

TAG = "[jet Kaël | Pilotage]"


def raise_alert(table, kind, subject_id=7, text="Cause"):
    alerts.keep_raised(table.db, Alert(kind, subject_id, text, text, table.clock(), 1, 1))


def hold_a_reply(table):
    table.gm_posts(TAG)
    table.board.lock_topic(TOPIC_ID)
    table.poll()


TOLD_IN_THE_TOPIC = (AlertKind.POST_REFUSED, AlertKind.POST_EDITED)
ON_HOME = [kind for kind in AlertKind if kind not in TOLD_IN_THE_TOPIC]
SCENE = "/scenes/1"


@pytest.mark.parametrize("kind", ON_HOME)
def test_every_kind_of_alert_is_shown_with_its_post_and_working_links(admin, table, kind):
    raise_alert(table, kind, text="<b>Cause</b>")
    page = admin.get("/")
    assert page.texts(".alert > p") == ["<b>Cause</b>"]
    assert page.link("See the post") == table.campaign.board.post_url(1, 1)
    assert page.soup.select(".alert button")
    for link in page.soup.select(".alert .actions a"):
        assert admin.get(link["href"]).status == 200
    is_down = kind.treatment.stops_the_bot or kind is AlertKind.SECTION_UNREADABLE
    banner = "The bot is not answering tags" if is_down else "1 thing needs you"
    assert admin.get("/settings").texts(".banner strong") == [banner]


@pytest.mark.parametrize("kind", [kind for kind in ON_HOME if kind.treatment.dismissal])
def test_an_alert_can_be_dismissed(admin, table, kind):
    raise_alert(table, kind, 0 if kind.treatment.stops_the_bot else 7)
    page = admin.get("/").submit(kind.treatment.dismissal.en)
    assert "Nothing needs you" in page.text
    assert table.alerts() == []


def test_alerts_are_paged_and_a_decision_stays_on_its_page(admin, table):
    for number in range(ALERTS_A_PAGE + 2):
        raise_alert(table, AlertKind.IMITATION, number)
    first = admin.get("/")
    assert len(first.texts(".alert")) == ALERTS_A_PAGE
    assert len(first.follow("Next").submit("Seen").texts(".alert")) == 1
    assert len(admin.get(f"/?page={10**30}").texts(".alert")) == 1


def test_a_held_reply_can_be_copied_or_sent_once(app, admin, table):
    hold_a_reply(table)
    page = admin.get("/")
    assert "Pilotage" in page.soup.textarea.get_text()
    table.board.lock_topic(TOPIC_ID, False)
    app.schedule.next_round_at += timedelta(hours=1)
    for _ in range(2):
        page.submit("Have the bot send it")
        app.schedule.tick()
    assert len(table.bot_replies()) == 1
    assert table.alerts() == []


def test_a_reply_posted_by_hand_is_never_sent(admin, table):
    hold_a_reply(table)
    other_tab = admin.get("/")
    admin.get("/").submit("Posted, or not needed")
    assert "already been settled" in other_tab.submit("Have the bot send it").text
    table.board.lock_topic(TOPIC_ID, False)
    table.poll(minutes=5)
    assert table.bot_replies() == []


def test_a_forgotten_account_is_added_and_its_post_run_once(admin, table):
    table.player_posts(TAG)
    table.poll()
    page = admin.get("/")
    assert page.texts(".alert code") == [TAG]
    assert "is no GM or NPC account" in page.submit("Run the post").text
    page.follow("GM and NPC accounts").submit("Add this account", account=PLAYER_NAME)
    for _ in range(2):
        assert "The post has been run." in page.submit("Run the post").text
    table.poll()
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 1)


def test_a_post_edited_since_the_page_was_shown_is_not_run(admin, table):
    post = table.player_posts(TAG)
    table.poll()
    page = admin.get("/")
    table.board.edit_post(post.id, "[xp Kaël | 500]")
    table.poll(reread_recent=True)
    table.set("forum.gm_ids", [post.author_id])
    assert "This has changed since you saw it" in page.submit("Run the post").text
    assert table.sheet("Kaël Dorn")["xp"] == 120


def test_a_refused_post_runs_once_its_sheet_exists(admin, table):
    table.gm_posts("[jet Zorba | Pilotage]")
    table.poll()
    assert "Nothing needs you" in admin.get("/").text
    assert "The post is refused" in admin.get(SCENE).submit("Run the post").text
    table.import_sheets(b"nom\nZorba\n")
    assert "The post has been run." in admin.get(SCENE).submit("Run the post").text
    assert [roll["character"] for roll in table.rolls()] == ["Zorba"]


def test_an_edit_shows_the_tags_before_and_after(admin, table):
    post = table.gm_posts(TAG)
    table.poll()
    table.board.edit_post(post.id, "[jet Kaël | Pilotage | +5]")
    table.poll(reread_recent=True)
    assert admin.get(SCENE).texts(".tags > div") == [
        f"Before {TAG}",
        "After [jet Kaël | Pilotage | +5]",
    ]


def test_try_again_lets_a_shut_out_bot_log_in(app, admin, table):
    table.board.change_password(BOT_ID, "another")
    table.board.expire_logins()
    app.schedule.tick()
    table.board.change_password(BOT_ID, BOT_PASSWORD)
    page = admin.get("/")
    assert "The bot cannot log in" in page.text
    page.submit("Try again")
    app.schedule.tick()
    assert "The bot is watching the board" in admin.get("/").text


def test_an_overdue_loan_leads_to_the_sheet_of_its_debtor(admin, table):
    table.gm_posts("[prêt Jax | 5000 | 10% | 3 jours]")
    table.poll()
    table.poll(days=4)
    page = admin.get("/").follow("Open the sheet")
    assert page.path.endswith("/loans")
    assert "Jax" in page.texts("h1")[0]


def hold_blows(table, *amounts):
    for amount in amounts:
        table.gm_posts(f"[dégâts Mira | {amount}]")
    table.board.lock_topic(TOPIC_ID)
    table.poll()
    table.board.lock_topic(TOPIC_ID, False)


def gauges(table):
    return [re.search(r"(\d+)/40", reply)[1] for reply in table.bot_replies()]


@pytest.mark.parametrize("markup", ["{}", "Voici : {} (le bot dort)"])
def test_a_reply_posted_by_hand_and_then_sent_appears_once(admin, table, markup):
    hold_blows(table, 1)
    page = admin.get("/")
    table.gm_posts(markup.format(page.soup.textarea.get_text()))
    page.submit("Have the bot send it")
    table.poll()
    assert (table.bot_replies(), table.alerts()) == ([], [])


@pytest.mark.parametrize(
    ("label", "card", "sent"),
    [
        ("Have the bot send it", 2, ["39"]),
        ("Have the bot send it", 3, ["39", "37"]),
        ("Send all 3 of this topic, in order", 2, ["39", "37", "34"]),
    ],
)
def test_held_replies_leave_in_order_whatever_is_tapped(admin, table, label, card, sent):
    hold_blows(table, 1, 2, 3)
    # The first article is the bot's status.
    admin.get("/").submit(label, within=f"article:nth-of-type({card})")
    table.poll()
    assert (gauges(table), len(table.alerts())) == (sent, 3 - len(sent))


def test_a_held_reply_that_a_later_one_has_overtaken_says_so(admin, table):
    hold_blows(table, 1)
    assert "A later reply" not in admin.get("/").text
    table.gm_posts("[dégâts Mira | 2]")
    table.poll()
    assert "A later reply is already in the topic" in admin.get("/").text


def test_a_reply_that_awaits_moderation_is_sent_again_only_past_a_warning(admin, table):
    table.board.moderate_account(BOT_ID)
    table.gm_posts("[dégâts Mira | 1]")
    table.poll()
    page = admin.get("/")
    assert page.texts(".alert button") == ["Seen", "Copy", "Send it again anyway"]
    assert "appear twice" in page.texts(".alert details")[0]
    table.board.moderate_account(BOT_ID, False)
    hold_blows(table, 2)
    admin.get("/").submit("Have the bot send it")
    table.poll()
    assert (gauges(table), len(table.board.pending_posts())) == (["37"], 1)


def test_55_alerts_go_with_one_tap_and_come_back_with_another(admin, table):
    for number in range(55):
        raise_alert(table, AlertKind.UNTRUSTED_TAGS, number)
    page = admin.get("/")
    table.clock.advance(seconds=1)
    raise_alert(table, AlertKind.UNTRUSTED_TAGS, 99)
    page = page.submit(next(x for x in page.texts("button") if x.endswith("(55)")))
    assert "55 alerts dismissed." in page.text
    assert [alert.subject_id for alert in table.alerts()] == [99]
    page.submit("Bring back")
    assert len(table.alerts()) == 56


def test_a_refusal_goes_by_itself_once_it_is_posted_again_mended_or_is_old(table):
    table.gm_posts("[jet Kaël | Pilotge]")
    other = table.gm_posts("[xp Zorba | 50]")
    table.poll()
    table.gm_posts(TAG)
    table.poll(days=1)
    assert [alert.post_id for alert in table.alerts()] == [other.id]
    table.poll(days=30)
    assert table.alerts() == []


def test_the_bot_starts_afresh_at_a_tap(admin, table):
    post = table.gm_posts(TAG)
    progress.update(table.db, highest_on_index=4007)
    table.poll()
    admin.get("/").submit("Yes, start afresh")
    table.poll()
    admin.get("/").submit("Run the post")
    assert [roll["post_id"] for roll in table.rolls()] == [post.id]


def test_a_player_who_asks_a_lot_gets_one_card_for_posts_and_one_for_requests(admin, table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}".encode())
    for _ in range(12):
        table.player_posts("[fiche] [jet Kaël | Tir] [jet Kaël | Pilotage]")
    table.poll()
    page = admin.get("/")
    assert len(page.soup.select(".alert")) == 2
    assert "Nothing needs you" in page.submit("Ignore them all").submit("Decline them all").text
    assert len(table.bot_replies()) == 5


def test_home_stays_red_until_a_reply_of_the_bots_goes_through(admin, table):
    table.board.moderate_account(BOT_ID)
    table.gm_posts(TAG)
    table.poll()
    assert "not answering tags" in admin.get("/").submit("Seen").text
    table.board.moderate_account(BOT_ID, moderated=False)
    table.gm_posts(TAG)
    table.poll()
    assert "is watching the board" in admin.get("/").text


def test_a_wrong_password_is_not_tried_until_the_account_locks(admin, table):
    hold_a_reply(table)
    table.board.change_password(BOT_ID, "another")
    table.board.expire_logins()
    table.forum.requests.clear()
    for _ in range(10):
        table.poll()
        page = admin.get("/").submit("Try again")
    assert table.forum.requests.count(("POST", "/login")) == 3
    assert page.texts(".alert .actions > :not(.outline)")[0] == "Correct the bot's password"
    assert "Post this reply yourself" in page.submit("Have the bot send it").text
    assert table.alerts(AlertKind.REPLY_HELD)
