"""The reply to a post, or the notice of something done on the admin page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from forumbridge.game.features.fights import FightShown
from forumbridge.game.features.gauges import (
    GaugeChanged,
    gauge_changes_in,
    has_left_the_scene,
    state_of_gauges,
)
from forumbridge.game.features.growth import XpChanged
from forumbridge.game.features.money import CreditsChanged
from forumbridge.game.features.npcs import NpcsDeclared
from forumbridge.game.features.rolls import rolling
from forumbridge.game.results import Lines, Result, message_of, strong
from forumbridge.game.vocabulary import label_of
from forumbridge.language import Language, Text
from forumbridge.message import Message, ReplyStyle
from forumbridge.phrases import joined, labelled, phrase, signed
from rules.sheet import Tally
from storage.characters import Character

_WORKING = Text("Détail des jets", "The working")


def reply(
    results: Sequence[Result], language: Language, style: ReplyStyle = ReplyStyle.DETAILED
) -> Message:
    results = list(rolling.with_unmet_guards(results))
    closing = closing_state(results)
    if style is ReplyStyle.DETAILED:
        return message_of([*(result.lines() for result in results), closing], language)
    summaries = [result.compact_lines() for result in results]
    # Rolls stand line under line; anything else keeps a blank line around it.
    runs = groupby(summaries, key=lambda summary: bool(summary[1]))
    blocks: list[Lines] = []
    for is_rolls, run in runs:
        shown = [lines for lines, _ in run]
        blocks += [[parts for lines in shown for parts in lines]] if is_rolls else shown
    working = message_of((working for _, working in summaries), language).blocks
    return Message(message_of([*blocks, closing], language).blocks, working, _WORKING.say(language))


def closing_state(changes: Iterable[Result]) -> Lines:
    """Tell how everyone whose gauges moved now stands. A replaced NPC gives way to its namesake."""
    latest: dict[int, Character] = {}
    for result in changes:
        if isinstance(result, FightShown):
            return []  # it has told of them all
        for change in gauge_changes_in([result]):
            if change.moved and not has_left_the_scene(change.after):
                latest[change.after.id] = change.after
        for replaced, successor in result.successors if isinstance(result, NpcsDeclared) else ():
            if latest.pop(replaced, None) and successor:
                latest[successor.id] = successor
    rows: Lines = [
        [labelled(c.name, state_of_gauges(c))] for c in latest.values() if state_of_gauges(c).fr
    ]
    return [[strong(Text("État", "State"))], *rows] if rows else []


Award = XpChanged | CreditsChanged | GaugeChanged


def _share(award: Award) -> tuple[str, Text]:
    if isinstance(award, CreditsChanged):
        money = label_of(Tally.CREDITS, award.character.sheet.rulebook)
        return award.character.name, joined(" ", [money, signed(award.amount)])
    stat = Tally.XP if isinstance(award, XpChanged) else Tally.HP
    old, new = award.before.sheet, award.after.sheet
    share = joined(" ", [label_of(stat, new.rulebook), signed(new[stat] - old[stat])])
    if new.level != old.level:
        share += phrase("(passage au niveau {n})", "(now level {n})", n=new.level)
    return award.after.name, share


def recap(awards: Sequence[Award]) -> Lines:
    """Sum up an award to many, for the GM alone: it gives what an NPC really lost or regained."""
    names = defaultdict(list)
    for name, share in map(_share, awards):
        names[share].append(name)
    return [[labelled(share, ", ".join(same))] for share, same in names.items()]
