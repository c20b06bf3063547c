"""What a ``Sheet`` follows when a program makes one without a rulebook, as version 1.0.0 let it.

The product always gives a sheet its campaign's. A test holds this equal to the default game.
"""

from rules.dice.parsing import parse_condition, parse_expression
from rules.rulebook import DEFAULT_HP_NAME, HP, Gauge, Label, Levels, Rulebook, State

_STATES = (
    State(parse_condition("4 * value <= max"), Label("gravement blessé", "badly wounded"), -4),
    State(parse_condition("2 * value <= max"), Label("blessé", "wounded"), -2),
)
_LEVELS = ("50 * level * (level - 1)", "3", "1 - level % 2", "(rank + 3) / 4")

RELEASED = Rulebook(
    name=Label("1.0.0", "1.0.0"),
    checks={},
    gauges={HP: Gauge(HP, DEFAULT_HP_NAME, max=parse_expression("30 + 5 * for"), states=_STATES)},
    levels=Levels(*map(parse_expression, _LEVELS)),
)
