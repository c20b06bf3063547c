"""NPCs that one topic knows."""

from collections import Counter
from collections.abc import Sequence

from forumbridge.game.commands import fighting
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import NpcsDeclared
from forumbridge.game.commands.sheets.editing import first_steps, with_full_gauges
from forumbridge.game.commands.writer import LedgerWriter, changes_to_reach
from forumbridge.game.limits import MAX_AMOUNT, check_range, stat_range
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.vocabulary import label_of
from rules.items import item_stat
from rules.rulebook import NpcTemplate
from rules.sheet import Stat, Tally, stat_named
from storage.sheets import characters, ledger, names
from storage.sheets.characters import Character, Detail, DetailValue, Kind
from storage.sheets.ledger import CommandKind


def numbered(name: str, count: int | None) -> list[str]:
    return [name] if count is None else [f"{name} {number}" for number in range(1, count + 1)]


def declare(
    context: CommandContext, topic_id: int, name: str, count: int | None, stats: dict[Stat, int]
) -> NpcsDeclared:
    """Replaces the topic's NPCs of the same name."""
    members = numbered(name, count)
    replaced = namesakes(context, topic_id, [name, *members])
    batch = name if count else _batch_rejoined(name, replaced)
    writer = LedgerWriter(context, CommandKind.DECLARE)
    for old in replaced:
        writer.write(old, changes_to_reach(old, {Detail.ARCHIVED: True}, {}))
    declared = _create(writer, topic_id, batch, members, stats)
    successors = tuple((old.id, declared.get(key_of(old.name))) for old in replaced)
    return NpcsDeclared(tuple(members), bool(replaced), successors)


def figures_of(template: NpcTemplate) -> dict[Stat, int]:
    own = {Tally.HP: template.hp, Tally.AC: template.ac, **template.stats}
    held = Counter(map(item_stat, template.items))
    return {stat_named(key): value for key, value in own.items() if value} | held


def figures_declared(context: CommandContext, npc: Character) -> dict[Stat, int]:
    """As it came on the scene: with no wound, and with all its items."""
    entries = ledger.entries_of(context.db, ledger.first_command_on(context.db, npc.id))
    own = (entry.change for entry in entries if entry.character_id == npc.id)
    return {change.field: change.applied for change in own if change.applied}


def next_names(batch: str, present: Sequence[Character], count: int) -> list[str]:
    """After the highest number there. One who was declared alone counts as the first."""
    numbers = (each.name.removeprefix(batch).strip() for each in present)
    last = max((int(number) if number.isdecimal() else 1 for number in numbers), default=0)
    return [f"{batch} {last + more}" for more in range(1, count + 1)]


def reinforce(
    context: CommandContext,
    topic_id: int,
    batch: str,
    present: Sequence[Character],
    members: list[str],
    stats: dict[Stat, int],
) -> NpcsDeclared:
    """Those who are ``present`` keep their wounds."""
    new = _create(LedgerWriter(context, CommandKind.DECLARE), topic_id, batch, members, stats)
    fighting.reinforce(context, topic_id, [c.id for c in present], [c.id for c in new.values()])
    return NpcsDeclared(tuple(members), replaced=False)


def _create(
    writer: LedgerWriter, topic_id: int, batch: str, members: list[str], stats: dict[Stat, int]
) -> dict[str, Character]:
    context, declared = writer.context, {}
    for stat, value in stats.items():
        low, high = (1, MAX_AMOUNT) if stat == Tally.HP else stat_range(stat, context.rulebook)
        check_range(value, low, high, label_of(stat, context.rulebook), stat)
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
    return declared


def namesakes(context: CommandContext, topic_id: int, spellings: list[str]) -> list[Character]:
    found = names.matching(context.db, topic_id, [key_of(spelling) for spelling in spellings])
    bearers = characters.several(context.db, [name.character_id for name in found])
    return [character for character in bearers if character.topic_id is not None]


def _batch_rejoined(name: str, replaced: list[Character]) -> str:
    """Trooper 2, declared again alone, is still one of the Troopers."""
    return next((old.batch for old in replaced if key_of(old.name) == key_of(name)), "")
