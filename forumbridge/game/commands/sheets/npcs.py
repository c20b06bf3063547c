"""NPCs that one topic knows."""

from forumbridge.game.commands.results import NpcsDeclared
from forumbridge.game.commands.writer import Books, Writing, setting
from forumbridge.game.limits import MAX_AMOUNT, check_range, stat_range
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.vocabulary import FIELDS
from rules.sheet import Stat, Tally
from storage import characters, names
from storage.characters import Character, Detail, DetailValue, Kind
from storage.ledger import CommandKind


def numbered(name: str, count: int | None) -> list[str]:
    return [name] if count is None else [f"{name} {number}" for number in range(1, count + 1)]


def declare(
    books: Books, topic_id: int, name: str, count: int | None, stats: dict[Stat, int]
) -> NpcsDeclared:
    """Replaces the topic's NPCs of the same name."""
    check_range(stats[Tally.HP], 1, MAX_AMOUNT, FIELDS[Tally.HP], Tally.HP)
    for stat, value in stats.items():
        check_range(value, *stat_range(stat), FIELDS[stat], stat)
    members = numbered(name, count)
    replaced = _namesakes(books, topic_id, [name, *members])
    batch = name if count else _batch_rejoined(name, replaced)
    writing = Writing(books, CommandKind.DECLARE)
    for old in replaced:
        writing.write(old, setting(old, {Detail.ARCHIVED: True}, {}))
    for member in members:
        blank = characters.add_blank(books.db, topic_id, batch, stats[Tally.HP])
        details: dict[Detail, DetailValue] = {
            Detail.NAME: member,
            Detail.KIND: Kind.NPC,
            Detail.ARCHIVED: False,
        }
        writing.write(blank, setting(blank, details, stats))
    return NpcsDeclared(tuple(members), bool(replaced))


def _namesakes(books: Books, topic_id: int, spellings: list[str]) -> list[Character]:
    found = names.matching(books.db, topic_id, [key_of(spelling) for spelling in spellings])
    bearers = characters.several(books.db, [name.character_id for name in found])
    return [character for character in bearers if character.topic_id is not None]


def _batch_rejoined(name: str, replaced: list[Character]) -> str:
    """Trooper 2, declared again alone, is still one of the Troopers."""
    return next((old.batch for old in replaced if key_of(old.name) == key_of(name)), "")
