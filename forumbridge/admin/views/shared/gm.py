"""Acting on the game as the GM: who signs, what the GM is told, and what the topic is told."""

from dataclasses import replace

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import language
from forumbridge.game.game import Game
from forumbridge.game.page_actions.notices import Notice
from forumbridge.language import Text
from forumbridge.worker.replies.queueing import queue_notice

_THE_GM = Text("MJ", "GM")
# The summary travels in a cookie.
_LONGEST_SUMMARY = 700
_LONGEST_RECAP = 2_500


def gm_name() -> str:
    """The page has one password, so it cannot tell one GM from another."""
    return _THE_GM.say(context.game().language)


def game_for_reader() -> Game:
    """For what only the reader sees. ``context.game()`` speaks the language of the topics."""
    return replace(context.game(), language=language())


def summary(notice: Notice) -> str:
    text = notice.message.plain().replace("\n\n", "\n")
    if len(text) <= _LONGEST_SUMMARY:
        return text
    if notice.recap:
        return notice.recap.plain()[:_LONGEST_RECAP]
    return text[:_LONGEST_SUMMARY].rsplit("\n", 1)[0] + "\n…"


def can_tell_topic(notice: Notice) -> bool:
    return bool(notice.topic_id or notice.post_id) and context.config() is not None


def tell_topic(notice: Notice) -> None:
    """Call it in the transaction of ``forms.submit``, which then wakes the bot."""
    if can_tell_topic(notice):
        queue_notice(context.campaign(), notice.topic_id or 0, notice.message, notice.post_id)
