"""The reply to a post, or the notice of something done on the admin page."""

from collections.abc import Sequence
from itertools import groupby

from forumbridge.game.commands.results import Result

# Imported for the wording that each of them registers.
from forumbridge.game.wording import (  # noqa: F401
    fights,
    growth,
    health,
    history,
    money,
    presentations,
    rolls,
    things,
    values,
)
from forumbridge.game.wording.compact import summary_of
from forumbridge.game.wording.lines import Lines, lines_of, message_of
from forumbridge.language import Language, Text
from forumbridge.message import Message, ReplyStyle

_WORKING = Text("Détail des jets", "The working")


def reply(
    results: Sequence[Result], language: Language, style: ReplyStyle = ReplyStyle.DETAILED
) -> Message:
    results = list(fights.with_unmet_guards(results))
    closing = health.closing_state(results)
    if style is ReplyStyle.DETAILED:
        return message_of([*map(lines_of, results), closing], language)
    summaries = [summary_of(result) for result in results]
    # Rolls stand line under line; anything else keeps a blank line around it.
    runs = groupby(summaries, key=lambda summary: bool(summary[1]))
    blocks: list[Lines] = []
    for is_rolls, run in runs:
        shown = [lines for lines, _ in run]
        blocks += [[parts for lines in shown for parts in lines]] if is_rolls else shown
    working = message_of((working for _, working in summaries), language).blocks
    return Message(message_of([*blocks, closing], language).blocks, working, _WORKING.say(language))
