"""The reply to a post, or the notice of something done on the admin page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from forumbridge.game.features.fights import FightShown
from forumbridge.game.features.gauges import (
    GaugeChanged,
    bar,
    gauge_changes_in,
    has_left_the_scene,
    moved_gauges,
    state_of_gauges,
)
from forumbridge.game.features.growth import XpChanged
from forumbridge.game.features.money import CreditsChanged
from forumbridge.game.features.npcs import NpcsDeclared
from forumbridge.game.features.rolls import rolling
from forumbridge.game.features.rolls.amending import RollAmended
from forumbridge.game.features.rolls.contests import contest_lines, contests_of
from forumbridge.game.features.rolls.rolling import Rolled
from forumbridge.game.features.rolls.wording import roll_lines, roll_title
from forumbridge.game.results import Lines, Result, heading, is_a_remark, message_of, ornament
from forumbridge.game.vocabulary import label_of
from forumbridge.language import Language, Text
from forumbridge.message import Message, ReplyStyle
from forumbridge.phrases import joined, labelled, phrase, signed
from rules.sheet import Tally
from storage import rolls
from storage.characters import Character
from storage.database import Database
from storage.rolls import Roll

_WORKING = phrase("The working")


_RULE = "───────── ✦ ─────────"


def reply(
    results: Sequence[Result], language: Language, style: ReplyStyle = ReplyStyle.DETAILED
) -> Message:
    results, blocks, working = list(rolling.with_unmet_guards(results)), list[Lines](), Lines()
    is_detailed = style is ReplyStyle.DETAILED
    for (_, are_rows), run in groupby(results, key=lambda each: (type(each), each.is_a_row)):
        told = [(x.lines(), []) if is_detailed else x.compact_lines() for x in run]
        working += (parts for _, lines in told for parts in lines)
        blocks += [_as_rows([lines for lines, _ in told])] if are_rows else (x for x, _ in told)
    blocks = [lines for lines in (*blocks, closing_state(results)) if lines]
    if style is ReplyStyle.ORNATE and blocks:
        blocks = [[[ornament(_RULE)]], *blocks, [[ornament(_RULE)]]]
    shown, folded = (message_of(each, language).blocks for each in (blocks, [working]))
    return Message(shown, folded, _WORKING.say(language))


def _as_rows(told: Sequence[Lines]) -> Lines:
    """Put the lines one under the other. A reason that the next row shares is said there."""
    rows: Lines = []
    for lines, following in zip(told, [*told[1:], []], strict=True):
        is_shared = len(lines) > 1 and lines[-1:] == following[-1:] and is_a_remark(lines[-1])
        rows += lines[:-1] if is_shared else lines
    return rows


def closing_state(changes: Sequence[Result]) -> Lines:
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
    moved = moved_gauges(gauge_changes_in(changes))
    states = ((each, state_of_gauges(each, moved.get(each.id, ()))) for each in latest.values())
    rows: Lines = [[*bar(each), labelled(each.name, state)] for each, state in states if state.fr]
    title = phrase("State")
    if any(each.sheet.apart for each in latest.values()):
        title = phrase("State in the side story")
    return [heading(title), *rows] if rows else []


Award = XpChanged | CreditsChanged | GaugeChanged


def _share(award: Award) -> tuple[str, Text]:
    if isinstance(award, CreditsChanged):
        money = label_of(Tally.CREDITS, award.character.sheet.rulebook)
        return award.character.name, joined(" ", [money, signed(award.amount)])
    stat = Tally.XP if isinstance(award, XpChanged) else Tally.HP
    old, new = award.before.sheet, award.after.sheet
    share = joined(" ", [label_of(stat, new.rulebook), signed(new[stat] - old[stat])])
    if new.level != old.level:
        share += phrase("(now level {n})", n=new.level)
    return award.after.name, share


def recap(awards: Sequence[Award]) -> Lines:
    """Sum up an award to many, for the GM alone: it gives what an NPC really lost or regained."""
    names = defaultdict(list)
    for name, share in map(_share, awards):
        names[share].append(name)
    return [[labelled(share, ", ".join(same))] for share, same in names.items()]


def secret_results(db: Database, results: Sequence[Result]) -> Lines:
    """Tell the secret rolls among these results in full. It is for the GM alone."""

    def shown(roll: Roll) -> Roll:
        return replace(roll, versions=(replace(roll.present, hidden=False),))

    told = (each.roll for each in results if isinstance(each, Rolled | RollAmended))
    lines: Lines = []
    for roll in (each for each in told if each.present.hidden and not each.present.void):
        lines += roll_lines(shown(roll), roll_title(roll.number))
        if roll.present.terms.opposers or roll.present.terms.defends:
            contests = contests_of(shown(roll), list(map(shown, rolls.with_key(db, roll.key))))
            lines = [x for x in lines if x not in contest_lines(contests)] + contest_lines(contests)
    return lines
