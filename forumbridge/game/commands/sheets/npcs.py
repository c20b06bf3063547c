"""NPCs that one topic knows."""

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import NpcsDeclared
from forumbridge.game.commands.sheets.editing import first_steps, with_full_gauges
from forumbridge.game.commands.writer import LedgerWriter, changes_to_reach
from forumbridge.game.limits import MAX_AMOUNT, check_range, stat_range
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.vocabulary import label_of
from rules.sheet import Stat, Tally
from storage import characters, names
from storage.characters import Character, Detail, DetailValue, Kind
from storage.ledger import CommandKind


def numbered(name: str, count: int | None) -> list[str]:
    return [name] if count is None else [f"{name} {number}" for number in range(1, count + 1)]


def declare(
    context: CommandContext, topic_id: int, name: str, count: int | None, stats: dict[Stat, int]
) -> NpcsDeclared:
    """Replaces the topic's NPCs of the same name."""
    rulebook = context.rulebook
    for stat, value in stats.items():
        low, high = (1, MAX_AMOUNT) if stat == Tally.HP else stat_range(stat, rulebook)
        check_range(value, low, high, label_of(stat, rulebook), stat)
    members = numbered(name, count)
    replaced = _namesakes(context, topic_id, [name, *members])
    batch = name if count else _batch_rejoined(name, replaced)
    writer = LedgerWriter(context, CommandKind.DECLARE)
    for old in replaced:
        writer.write(old, changes_to_reach(old, {Detail.ARCHIVED: True}, {}))
    declared = {}
    for member in members:
        blank = characters.add_blank(context.db, topic_id, batch, stats.get(Tally.HP))
        values = with_full_gauges(blank.sheet, stats)
        details: dict[Detail, DetailValue] = {
            Detail.NAME: member,
            Detail.KIND: Kind.NPC,
            Detail.ARCHIVED: False,
        }
        changes, steps = changes_to_reach(blank, details, values), first_steps(blank.sheet, values)
        declared[key_of(member)] = writer.write(blank, changes, steps)
    successors = tuple((old.id, declared.get(key_of(old.name))) for old in replaced)
    return NpcsDeclared(tuple(members), bool(replaced), successors)


def _namesakes(context: CommandContext, topic_id: int, spellings: list[str]) -> list[Character]:
    found = names.matching(context.db, topic_id, [key_of(spelling) for spelling in spellings])
    bearers = characters.several(context.db, [name.character_id for name in found])
    return [character for character in bearers if character.topic_id is not None]


def _batch_rejoined(name: str, replaced: list[Character]) -> str:
    """Trooper 2, declared again alone, is still one of the Troopers."""
    return next((old.batch for old in replaced if key_of(old.name) == key_of(name)), "")
