"""Using the dice button in a browser, as a GM or a player would."""

import re

from playwright.sync_api import expect

from tests.support.forum import GM_NAME, TOPIC_ID


class Composer:
    """It counts the taps. The page's locators see through the button's shadow root."""

    def __init__(self, page):
        self.page, self.taps = page, 0
        self.root = page.locator(":is(#forumbridge-dice, [data-composer]) .composer")

    def tap(self, locator):
        self.taps += 1
        locator.click(timeout=10_000)

    def open(self):
        self.tap(self.page.locator("#forumbridge-dice button.open"))
        expect(self.root).to_be_visible()
        return self

    def choices(self, row):
        return self._row(row).locator("button").all_inner_texts()

    def _row(self, label):
        return self.root.get_by_role("group", name=label, exact=True)

    def pick(self, *steps):
        """Each step is a tab's label, or a row's label and the choices to tap in it."""
        for step in steps:
            row, *choices = (None, step) if isinstance(step, str) else step
            where = self._row(row) if row else self.root.locator(".tabs")
            for choice in choices:
                exact = where.get_by_role("button", name=choice, exact=True)
                self.tap(exact if exact.count() else where.get_by_role("button", name=choice).first)
        return self

    def more(self):
        self.tap(self.root.get_by_role("button", name="Plus d'options"))
        return self

    def write(self, *steps):
        tag = self.pick(*steps).root.locator("output").inner_text()
        self.tap(self.root.locator("button.write"))
        return tag


def visit(page, table, name=GM_NAME, topic_id=TOPIC_ID):
    """Open a topic of the practice board at its last post, under this account."""
    page.goto(f"{table.forum.url}/t{topic_id}-")
    if name not in "".join(page.locator("#logout").all_inner_texts()):
        page.get_by_role("button", name=name, exact=True).click()
        page.wait_for_url("**#quickreply")
    page.goto(f"{table.forum.url}/viewtopic?p={table.board.posts_in(topic_id)[-1].id}")
    return Composer(page)


def send(page, table):
    """Send what is in the editor, let the bot come by, and return its last reply."""
    with page.expect_response(lambda answer: answer.request.method == "POST"):
        page.get_by_role("button", name="Envoyer").click()
    page.wait_for_url(lambda url: "/t1" in url and url[-1].isdigit())
    assert table.poll(minutes=1) == []
    return re.sub(r"\[/?(?:b|color|size|url|spoiler)\b.*?\]", "", table.bot_replies()[-1])
