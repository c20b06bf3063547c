"""All that the bot writes shares one flood clock."""

from forumbridge.alert_kinds import AlertKind
from tests.support.forum import TOPIC_ID

ROLL = "[jet Kaël | Pilotage]"


def sendings(table):
    return table.forum.requests.count(("POST", "/post"))


def test_a_stated_wait_is_heeded(table):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").notice("Flood control: wait 42 seconds.")
    for seconds in (0, 20, 20):
        table.poll(seconds=seconds)
    assert sendings(table) == 1
    table.poll(seconds=3)
    assert len(table.bot_replies(TOPIC_ID)) == 1


def test_the_sheets_topic_is_posted_between_replies_with_no_alert(table):
    table.board.settings.flood_seconds = 15
    table.set("sync.sheets_topic", sheets := table.new_topic())
    for _ in range(4):
        table.gm_posts(ROLL)
        for _ in range(4):
            table.poll(seconds=5)
    table.poll(seconds=20)
    assert (len(table.bot_replies()), len(table.bot_replies(sheets))) == (4, 1)
    assert (sendings(table) <= 9, table.alerts()) == (True, [])


def test_a_captcha_in_answer_to_a_reply_holds_it_with_that_cause(table):
    form = '<form><input name="post_confirm"><input name="message"><input name="mode"></form>'
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post", times=None).notice(form)
    table.poll()
    (alert,) = table.alerts(AlertKind.REPLY_HELD)
    assert (sendings(table), "captcha" in alert.en) == (1, True)
