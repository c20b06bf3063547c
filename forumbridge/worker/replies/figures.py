"""The figures of a reply: its dice, thresholds, outcomes and amounts, whatever words they get.

They are read from the results' data, so a new kind of result is covered as it is. Names, dates,
ids and roll numbers are left out, and so are running totals, which lost page changes may shift.
Replies on boards carry a digest of this: a change to what it gives for an existing result makes
their posts wait for the GM after a restore.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, singledispatch

from forumbridge.game.commands.results import Result
from forumbridge.game.fight import Fight
from rules.rulebook import Rulebook
from rules.sheet import Sheet
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Roll
from storage.origins import Origin
from storage.sheets.characters import Character

_IS_AN_ID = re.compile(r"(.*_)?(ids?|numbers?)|version|place|undoes|reverses|successors")


def figures_of(results: Iterable[Result]) -> str:
    return json.dumps([list(_figures(result)) for result in results])


@singledispatch
def _figures(value: object) -> Iterator[object]:
    """Zero and False give nothing, so that a field added with such a default changes no digest."""
    if is_dataclass(value):
        yield from _moves(getattr(value, "before", None), getattr(value, "after", None))
        for name in _counted_fields(value.__class__):
            if (part := getattr(value, name)) is not None:
                yield from _figures(part)
    elif isinstance(value, tuple | list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _figures(item)
    elif isinstance(value, Enum):
        yield value.value
    elif isinstance(value, int) and value:
        yield value


@_figures.register
def _nothing(_: Character | Fight | Sheet | Origin | Rulebook | Terms) -> Iterator[object]:
    """What the figures came from. A roll keeps its threshold beside its dice."""
    return iter(())


@_figures.register
def _of_a_roll(roll: Roll) -> Iterator[object]:
    """Its earlier versions were the figures of earlier replies."""
    return _figures(roll.present)


@cache
def _counted_fields(record: type) -> list[str]:
    return [field.name for field in fields(record) if not _IS_AN_ID.fullmatch(field.name)]


def _moves(before: object, after: object) -> Iterator[int]:
    if isinstance(before, Character) and isinstance(after, Character):
        old, new = before.sheet, after.sheet
        moves = (new[stat] - old[stat] for stat in sorted({*old.values, *new.values}))
        yield from filter(None, moves)
