"""What the contract needs of a board, be it real or not.

A stage has ``engine``, ``url``, ``password``, ``section_id`` and the accounts ``bot``, ``gm`` and
``player``. Its people act through ``open_topic``, ``post``, ``fill``, ``sign``, ``lock`` and
``moderated_topic``, and read ``inbox_of``;
``with_flood_control`` and ``wait`` deal with time.
"""

import json

from forumbridge.forum.board import BoardSettings
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.engines import open_board

MOST_TRIES = 130


class Stage:
    def __init__(self, folder):
        self.session_file = folder / "session.json"
        self._boards = []

    @property
    def board(self):
        return self._boards[-1] if self._boards else self.restart()

    def restart(self, **changes):
        """The board as a new run of the bot sees it."""
        given = {"password": self.password, "session_file": self.session_file} | changes
        settings = BoardSettings(self.url, self.bot.name, request_gap_seconds=0, **given)
        self._boards.append(open_board(self.engine, settings))
        return self.board

    def close(self):
        for board in self._boards:
            board.close()

    def expire_login(self):
        """Leaves the bot with cookies that the board does not know."""
        kept = json.loads(self.session_file.read_text())
        for cookie in kept["cookies"]:
            if len(cookie["value"]) > 12:
                cookie["value"] = cookie["value"][:-8] + "0" * 8
        self.session_file.write_text(json.dumps(kept))
        self.restart()

    def row(self, topic_id):
        return next(row for row in self.board.listing(self.section_id).topics if row.id == topic_id)

    def last_page(self, topic_id):
        page = self.board.topic_page(topic_id)
        return self.board.topic_page(topic_id, page.last_address) if page.last_address else page

    def posts_by(self, account, topic_id):
        return [post for post in self.last_page(topic_id).posts if post.author_id == account.id]

    def form(self, topic_id):
        return self.board.reply_form(topic_id, self.last_page(topic_id))

    def try_reply(self, topic_id, bbcode):
        form = self.form(topic_id)
        return form if isinstance(form, Delivery) else self.board.send(form, bbcode)

    def until_settled(self, attempt):
        """The first delivery that is not put off, as by flood control."""
        for _ in range(MOST_TRIES):
            delivery = attempt()
            if delivery.result is not SendResult.NOT_NOW:
                break
            self.wait()
        return delivery

    def reply(self, topic_id, bbcode):
        return self.until_settled(lambda: self.try_reply(topic_id, bbcode))
