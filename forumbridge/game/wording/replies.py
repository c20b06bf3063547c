"""The reply to a post, or the notice of something done on the admin page."""

from collections.abc import Sequence

from forumbridge.game.commands.results import Result

# Imported for the wording that each of them registers.
from forumbridge.game.wording import growth, health, history, money, rolls  # noqa: F401
from forumbridge.game.wording.lines import lines_of, message_of
from forumbridge.language import Language
from forumbridge.message import Message


def reply(results: Sequence[Result], language: Language) -> Message:
    return message_of([*map(lines_of, results), health.closing_state(results)], language)
