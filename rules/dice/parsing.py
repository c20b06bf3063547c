"""From text to an expression or a condition. Nothing is ever given to ``eval``."""

import re
from enum import Enum, auto
from functools import lru_cache

from rules.dice.expressions import (
    COMPARISONS,
    MAX_DICE,
    MAX_LENGTH,
    MAX_SIDES,
    MAX_VALUE,
    Comparison,
    Condition,
    DiceTerm,
    Expression,
    Node,
    Operation,
)

NAME = "[A-Za-z_][A-Za-z0-9_]*"
# The "d" of "d20kh1" and of "d(rank)", and not that of "dex" or of "d6_table".
_DIE = r"[dD](?=\(|[0-9]+(?:ro(?=<)|[kK][hHlL][0-9]*)?(?![A-Za-z0-9_]))"
_COMPARISON = "|".join(COMPARISONS)


class Problem(Enum):
    TOO_LONG = auto()
    UNEXPECTED = auto()
    UNFINISHED = auto()
    TOO_LARGE = auto()
    DIVISOR = auto()
    DICE_COUNT = auto()
    SIDES = auto()
    DICE_NOT_ALLOWED = auto()
    NO_COMPARISON = auto()


class BadExpression(ValueError):
    """``rest`` is the text from where the problem is."""

    def __init__(self, problem: Problem, rest: str = "") -> None:
        super().__init__(f"{problem.name}: {rest}")
        self.problem = problem
        self.rest = rest


def reads_as_dice(word: str) -> bool:
    return re.match(_DIE, word + "(") is not None


@lru_cache(maxsize=1024)
def parse_expression(text: str, *, dice: bool = False) -> Expression:
    parser = _Parser(text, dice)
    tree = parser.sum()
    parser.finish()
    return Expression(text.strip(), tree)


def parse_condition(text: str) -> Condition:
    parser = _Parser(text, dice=False)
    alternatives = [[parser.comparison()]]
    while word := parser.take(r"\s*(and|or)\b"):
        if word == "or":
            alternatives.append([])
        alternatives[-1].append(parser.comparison())
    parser.finish()
    return Condition(text.strip(), tuple(map(tuple, alternatives)))


class _Parser:
    """By recursive descent. A pattern that may follow spaces says so, as a dice term has none."""

    def __init__(self, text: str, dice: bool) -> None:
        if len(text) > MAX_LENGTH:
            raise BadExpression(Problem.TOO_LONG)
        self._rest = text
        self._dice_allowed = dice
        self._terms = 0
        self._dice = 0

    def take(self, pattern: str) -> str:
        match = re.match(pattern, self._rest)
        if match is None:
            return ""
        self._rest = self._rest[match.end() :]
        return match[0].strip()

    def _expect(self, pattern: str) -> str:
        if found := self.take(pattern):
            return found
        rest = self._rest.strip()
        raise BadExpression(Problem.UNEXPECTED if rest else Problem.UNFINISHED, rest)

    def finish(self) -> None:
        if rest := self._rest.strip():
            raise BadExpression(Problem.UNEXPECTED, rest)

    def comparison(self) -> Comparison:
        left = self.sum()
        if sign := self.take(rf"\s*({_COMPARISON})"):
            return Comparison(sign, left, self.sum())
        raise BadExpression(Problem.NO_COMPARISON, self._rest.strip())

    def sum(self) -> Node:
        node = self._product()
        while sign := self.take(r"\s*[+-]"):
            node = Operation(sign, node, self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while sign := self.take(r"\s*[*/%]"):
            rest, right = self._rest.strip(), self._signed()
            if sign != "*" and not (isinstance(right, int) and right):
                raise BadExpression(Problem.DIVISOR, rest)
            node = Operation(sign, node, right)
        return node

    def _signed(self) -> Node:
        if self.take(r"\s*[+-]?\s*") != "-":
            return self._term()
        term = self._term()
        return -term if isinstance(term, int) else Operation("-", 0, term)

    def _term(self) -> Node:
        if self.take(_DIE):
            return self._dice_term(1)
        if function := self.take(r"(min|max)(?=\s*\()"):
            self._expect(r"\s*\(")
            left = self.sum()
            self._expect(r"\s*,")
            right = self.sum()
            self._expect(r"\s*\)")
            return Operation(function, left, right)
        if name := self.take(NAME):
            return name
        terms_before, part = self._terms, self._part()
        if not self.take(_DIE):
            return part
        if self._terms > terms_before:
            raise BadExpression(Problem.DICE_NOT_ALLOWED)
        return self._dice_term(part)

    def _part(self) -> Node:
        """Read a number, or an expression in parentheses."""
        if self.take(r"\("):
            node = self.sum()
            self._expect(r"\s*\)")
            return node
        digits = self._expect("[0-9]+")
        if int(digits) > MAX_VALUE:
            raise BadExpression(Problem.TOO_LARGE, digits)
        return int(digits)

    def _dice_term(self, count: Node) -> DiceTerm:
        if not self._dice_allowed:
            raise BadExpression(Problem.DICE_NOT_ALLOWED)
        self._dice_allowed = False
        sides = self._part()
        low = int(self._expect("[0-9]{1,4}")) if self.take("ro<") else 0
        explodes = bool(self.take("!"))
        keeping = self.take("[kK][hHlL]").lower()
        keep = self._part() if keeping else None
        counting = self.take("[<>]=")
        goal = self._part() if counting else None
        self._dice_allowed = True

        if isinstance(count, int):
            self._dice += count
            if count < 1 or self._dice > MAX_DICE:
                raise BadExpression(Problem.DICE_COUNT)
        if isinstance(sides, int) and not 1 <= sides <= MAX_SIDES:
            raise BadExpression(Problem.SIDES)
        self._terms += 1
        return DiceTerm(
            self._terms - 1,
            count,
            sides,
            explodes,
            keep,
            keeping == "kl",
            goal,
            counting == "<=",
            low,
        )
