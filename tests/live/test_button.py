"""The dice button in a real board's editor, run as a userscript."""

from tests.live.stage import member
from tests.live.test_campaign import bot
from tests.live.test_in_step import polls_until, start, turn_on
from tests.support.browser import PHONE
from tests.support.dice_button import Composer

__all__ = ["bot"]
FULL_FORM = {"phpbb": "posting.php?mode=reply&t={}", "mybb": "newreply.php?tid={}"}


def test_the_button_writes_a_tag_that_is_answered(stage, bot, browser, tmp_path):
    sheets_id, topic_id = stage.open_topic("Les fiches"), stage.open_topic()
    turn_on(bot, sheets_topic=sheets_id)
    start(bot, tmp_path)
    polls_until(bot, sheets_id, "Joren")
    bot.answers(topic_id, stage.post(stage.gm, topic_id, "[pnj Loup | pv 9]"))
    gm = member("GM")
    # phpBB ties a session to its browser's name.
    with browser.new_context(viewport=PHONE, user_agent=gm.http.headers["User-Agent"]) as context:
        context.add_cookies(
            [{"name": x.name, "value": x.value, "url": gm.url} for x in gm.http.cookies]
        )
        context.add_init_script(bot.run("script"))
        page = context.new_page()
        page.goto(gm.url + FULL_FORM[stage.engine].format(topic_id))
        composer = Composer(page).open().pick(("Qui", "Mira"), ("Quoi", "Vigilance"))
        composer.write(("Sur qui", "Loup"), ("Bonus", "+2"))
        # Flood control may still count this account's last post.
        page.wait_for_timeout(4000)
        with page.expect_navigation():
            page.locator("input[type=submit]:is([name=post], [name=submit])").first.click()
    assert "seuil 12" in polls_until(bot, topic_id, "Mira\u00a0· Vigilance")
