"""Putting a new rulebook in force."""

from collections.abc import Iterator

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.writer import LedgerWriter, changes_to_reach
from forumbridge.game.game import Game
from forumbridge.game.rulebooks.checking import check_rulebook
from rules.gauges import Level, Step, gauges_of, level_of, resizing
from rules.rulebook import Rulebook
from rules.sheet import Stat
from storage import rulebooks
from storage.database import Database, transaction
from storage.origins import Origin, Source
from storage.sheets import characters, gauge_steps
from storage.sheets.characters import Character
from storage.sheets.gauge_steps import GaugeStep
from storage.sheets.ledger import CommandKind


def adopt_rulebook(game: Game, by: str, text: str) -> Rulebook:
    """Raises ``RulebookError`` and changes nothing if the text has faults.

    Each gauge follows its new maximum, in the ledger. No other value is touched, and the text
    that is already in force is not stored again.
    """
    text = check_rulebook(text).text
    with transaction(game.db):
        if text == game.rulebook.text:
            return game.rulebook
        context = CommandContext(game, Origin(game.now, by, Source.PAGE))
        before = concerned(game.db)
        rulebook = rulebooks.add(game.db, context.origin, text)
        writer = LedgerWriter(context, CommandKind.RULEBOOK)
        for character in before:
            reached = {
                gauge: writer.record(GaugeStep(character.id, gauge, step), level).value
                for gauge, level, step in gauge_moves(game.db, character, rulebook)
            }
            if changes := changes_to_reach(character, {}, reached):
                writer.write(context.character(character.id), changes, steps={})
    return rulebook


def concerned(db: Database) -> list[Character]:
    """Every sheet, and the NPCs that are still on the scene."""
    npcs = (npc for npc in characters.all_topic_npcs(db) if not npc.archived)
    return [*characters.all_sheets(db), *npcs]


def gauge_moves(
    db: Database, character: Character, rulebook: Rulebook
) -> Iterator[tuple[Stat, Level, Step]]:
    """Where each gauge is, and its step to this rulebook's maximum.

    A new gauge goes from 0 out of 0 to full. One that comes back is where its story left it.
    """
    old, new = character.sheet, character.sheet.under(rulebook)
    for gauge in gauges_of(new):
        is_there = gauge in old.rulebook.gauges
        level = level_of(old, gauge) if is_there else gauge_steps.replay(db, character.id, gauge)
        step = resizing(gauge, level, new)
        if step.amount or level.value != old[gauge]:
            yield gauge, level, step
