"""Expressions and conditions as trees, and their value for given names."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

MAX_LENGTH = 200
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_EXPLOSIONS = 20
# Any result fits in the database and in a spreadsheet, which keeps 15 digits.
MAX_VALUE = 10**15 - 1

Names = Mapping[str, int]
"""What each name is worth. One that is missing is worth 0."""

OPERATIONS: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}
COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class DiceTerm:
    """Such as ``5d10!kh3``. Its parts hold no dice."""

    position: int  # among the dice terms of its expression
    count: "Node"
    sides: "Node"
    explodes: bool = False
    keep: "Node | None" = None
    keeps_lowest: bool = False
    goal: "Node | None" = None  # the dice that reach it are counted, instead of added up
    counts_lowest: bool = False
    rerolls_under: int = 0  # a die that shows less is thrown once more


Node = int | str | Operation | DiceTerm
"""A number, a name, or a part made of others."""


def held(value: int, low: int = -MAX_VALUE, high: int = MAX_VALUE) -> int:
    return max(low, min(value, high))


def value_of(node: Node, names: Names, rolled: tuple[int, ...] = ()) -> int:
    """``rolled`` is what each dice term gave."""
    if isinstance(node, int):
        return node
    if isinstance(node, str):
        return names.get(node, 0)
    if isinstance(node, DiceTerm):
        return rolled[node.position]
    left, right = value_of(node.left, names, rolled), value_of(node.right, names, rolled)
    return OPERATIONS[node.sign](left, right)


def nodes_in(node: Node | None) -> Iterator[Node]:
    """Yield the nodes in the order in which they are written, each before what it is made of."""
    if node is not None:
        yield node
    if isinstance(node, Operation):
        yield from nodes_in(node.left)
        yield from nodes_in(node.right)
    elif isinstance(node, DiceTerm):
        for part in (node.count, node.sides, node.keep, node.goal):
            yield from nodes_in(part)


@dataclass(frozen=True)
class Expression:
    text: str
    tree: Node

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for n in nodes_in(self.tree) if isinstance(n, str)))

    @cached_property
    def dice(self) -> tuple[DiceTerm, ...]:
        return tuple(node for node in nodes_in(self.tree) if isinstance(node, DiceTerm))

    def value(self, names: Names, rolled: tuple[int, ...] = ()) -> int:
        return held(value_of(self.tree, names, rolled))


@dataclass(frozen=True)
class Comparison:
    sign: str
    left: Node
    right: Node

    def holds(self, names: Names) -> bool:
        return COMPARISONS[self.sign](value_of(self.left, names), value_of(self.right, names))


@dataclass(frozen=True)
class Condition:
    """It holds if all the comparisons of one of its alternatives do."""

    text: str
    alternatives: tuple[tuple[Comparison, ...], ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        sides = (s for group in self.alternatives for c in group for s in (c.left, c.right))
        found = (node for side in sides for node in nodes_in(side))
        return tuple(dict.fromkeys(node for node in found if isinstance(node, str)))

    def holds(self, names: Names) -> bool:
        return any(all(each.holds(names) for each in group) for group in self.alternatives)
