"""After an amendment, a gauge is what it would be had the story been right from the start.

An amendment changes which steps count, then writes what the replay changes as a new entry.
"""

from rules.gauges import resizing
from rules.sheet import Stat
from storage.database import Database
from storage.sheets import gauge_steps
from storage.sheets.characters import Character
from storage.sheets.gauge_steps import GaugeStep


def replayed_shift(db: Database, character: Character, gauge: Stat) -> int:
    """How far the gauge must move to be where its replay ends."""
    level = gauge_steps.replay(db, character.id, gauge)
    # Where a maximum is no plain sum, an undo may leave it elsewhere than its steps do.
    step = resizing(gauge, level, character.sheet)
    if step.amount and gauge in character.sheet.rulebook.gauges:
        level = step.taken_from(level)
        moment = gauge_steps.add_moment(db, None, None)
        gauge_steps.add(db, moment, GaugeStep(character.id, gauge, step), level)
    return level.value - character.sheet[gauge]
