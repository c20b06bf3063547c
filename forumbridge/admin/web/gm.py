"""Acting on the game as the GM: who signs, what the GM is told, and what the topic is told."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import language
from forumbridge.game.context import CommandContext
from forumbridge.game.game import Game
from forumbridge.game.page import run_as
from forumbridge.game.replies import reply
from forumbridge.game.results import Lines, Result, message_of
from forumbridge.phrases import phrase
from forumbridge.worker.replies import queue_notice
from storage.origins import Origin

T = TypeVar("T")
P = ParamSpec("P")

_THE_GM = phrase("GM")
# The summary travels in a cookie.
_LONGEST_SUMMARY = 700
_LONGEST_RECAP = 2_500


def gm_name() -> str:
    """The page has one password, so it cannot tell one GM from another."""
    return _THE_GM.say(context.game().language)


def game_for_reader() -> Game:
    """Return the game in the reader's language. ``context.game()`` speaks that of the topics."""
    return replace(context.game(), language=language())


def run(
    command: Callable[Concatenate[CommandContext, P], T], *arguments: P.args, **options: P.kwargs
) -> T:
    """Run a command of the game as the GM. Give this to ``Preview`` to show it first."""
    return run_as(context.game(), gm_name(), command, *arguments, **options)


def summary(results: Sequence[Result], recap: Lines | None = None) -> str:
    """Tell the GM what was done. ``recap`` stands in for a reply that is too long."""
    text = reply(results, language()).plain().replace("\n\n", "\n")
    if len(text) <= _LONGEST_SUMMARY:
        return text
    if recap:
        return message_of([recap], language()).plain()[:_LONGEST_RECAP]
    return text[:_LONGEST_SUMMARY].rsplit("\n", 1)[0] + "\n…"


def can_tell_topic(played: Origin) -> bool:
    return bool(played.topic_id or played.post_id) and context.config() is not None


def tell_topic(played: Origin, results: Sequence[Result]) -> None:
    """Tell the topic where something was played. Call it inside ``forms.submit``."""
    if can_tell_topic(played):
        campaign = context.campaign()
        message = reply(results, campaign.config.language, campaign.config.replies.style)
        queue_notice(campaign, played.topic_id or 0, message, played.post_id)
