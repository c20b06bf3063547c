"""One table of a rulebook's TOML, read key by key.

A wrong value is noted and gives a harmless stand-in, so that one reading finds every fault.
"""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from forumbridge.language import Text
from forumbridge.message import PICTURE_ADDRESS
from forumbridge.phrases import phrase
from forumbridge.rulebook.faults import Fault, choices, expression_fault, shown
from rules.dice.expressions import Condition, Expression
from rules.dice.parsing import BadExpression, parse_condition, parse_expression
from rules.rulebook import Label

T = TypeVar("T")
Parsed = TypeVar("Parsed", Expression, Condition)

MAX_NUMBER = 1_000_000_000
MAX_NAME_LENGTH = 60
MAX_ADDRESS_LENGTH = 300
MAX_FAULTS = 100

_KINDS: dict[type, Text] = {
    str: phrase("This must be text in quotes."),
    int: phrase("This must be a whole number, unquoted."),
    bool: phrase("This must be true or false, unquoted."),
    list: phrase("This must be a list in brackets."),
    dict: phrase("This must be a section, with its keys."),
}
# What a phone or a word processor makes of the signs.
_AS_TYPED = str.maketrans({"–": "-", "−": "-", "×": "*", "≤": "<=", "≥": ">="})
_EMOJI_JOINER = "\u200d"


def _visible(text: str) -> str:
    """Put text on one line, with no control character and none that reverses the text around it."""
    kept = (
        c
        for c in text
        if c.isspace() or c == _EMOJI_JOINER or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


class Table:
    def __init__(self, values: dict[str, object], faults: list[Fault], path: str = "") -> None:
        self.values = values
        self._faults = faults
        self._path = path
        self._asked: dict[str, None] = {}
        self._inner: list[Table] = []

    def path_to(self, key: str) -> str:
        return ".".join(filter(None, [self._path, shown(key)]))

    def fault(self, key: str, cause: Text) -> None:
        if len(self._faults) < MAX_FAULTS:
            self._faults.append(Fault(self.path_to(key), cause))

    def _unknown(self, key: str, cause: Text, typed: str, known: Collection[str]) -> None:
        # Looking for near misses is slow, and a file can hold thousands of faults.
        if len(self._faults) < MAX_FAULTS:
            self.fault(key, cause + choices(typed, known))

    def note_unknown_keys(self) -> None:
        """Note the keys that nothing asked for, here and in the tables within.

        Call it once all is read.
        """
        for key in self.values:
            if key not in self._asked:
                self._unknown(key, phrase("Unknown key."), key, self._asked)
        for table in self._inner:
            table.note_unknown_keys()

    def get(self, key: str, kind: type[T], required: bool = False) -> T | None:
        self._asked[key] = None
        value = self.values.get(key)
        if value is None and required:
            self.fault(key, phrase("This key is required."))
        elif value is not None and type(value) is not kind:
            self.fault(key, _KINDS[kind])
        return value if isinstance(value, kind) and type(value) is kind else None

    def number(
        self, key: str, low: int = 0, high: int = MAX_NUMBER, required: bool = False
    ) -> int | None:
        value = self.get(key, int, required)
        if value is None or low <= value <= high:
            return value
        cause = phrase("This must be from {low} to {high}.", low=str(low), high=str(high))
        self.fault(key, cause)
        return None

    def one_of(self, key: str, known: Collection[str]) -> str | None:
        value = self.get(key, str)
        return value if value is not None and self.is_known(key, value, known) else None

    def is_known(self, key: str, value: str, known: Collection[str]) -> bool:
        if value not in known:
            cause = phrase("“{value}” is unknown here.", value=shown(value))
            self._unknown(key, cause, value, known)
        return value in known

    def _line(self, key: str, text: str, longest: int) -> str:
        line = _visible(text)
        if not 0 < len(line) <= longest:
            cause = phrase("This takes 1 to {longest} characters.", longest=longest)
            self.fault(key, cause)
        return line[:longest]

    def label(
        self, key: str, longest: int = MAX_NAME_LENGTH, required: bool = False
    ) -> Label | None:
        """Read one string, or ``{ fr, en }``, where one language stands in for the other."""
        value = self.values.get(key)
        if isinstance(value, dict) and (both := self.table(key)):
            given = ((code, both.get(code, str, required=not value)) for code in ("fr", "en"))
            lines = [both._line(code, text, longest) for code, text in given if text is not None]
        else:
            text = self.get(key, str, required)
            lines = [] if text is None else [self._line(key, text, longest)]
        return Label(lines[0], lines[-1]) if lines else None

    def _items(self, key: str, kind: type[T], most: int, required: bool) -> Iterator[tuple[str, T]]:
        found = self.get(key, list, required) or []
        self.check_count(key, len(found), most)
        for number, value in enumerate(found[:most], 1):
            if isinstance(value, kind):
                yield f"{key}[{number}]", value
            else:
                self.fault(f"{key}[{number}]", _KINDS[kind])

    def check_count(self, key: str, count: int, most: int) -> None:
        if count > most:
            cause = phrase("There are {count}, and the limit is {most}.", count=count, most=most)
            self.fault(key, cause)

    def lines(self, key: str, most: int) -> tuple[str, ...]:
        found = self._items(key, str, most, False)
        return tuple(self._line(place, text, MAX_NAME_LENGTH) for place, text in found)

    def _within(self, key: str, values: dict[str, object]) -> "Table":
        self._inner.append(Table(values, self._faults, self.path_to(key)))
        return self._inner[-1]

    def table(self, key: str, required: bool = False) -> "Table | None":
        values = self.get(key, dict, required)
        return None if values is None else self._within(key, values)

    def rows(self, key: str, most: int, required: bool = False) -> list["Table"]:
        return [self._within(*row) for row in self._items(key, dict, most, required)]

    def picture(self, key: str) -> str | None:
        address = self.get(key, str)
        if address is None or (
            len(address) <= MAX_ADDRESS_LENGTH and PICTURE_ADDRESS.fullmatch(address)
        ):
            return address
        cause = phrase(
            "This must be a picture's address, such as https://example.org/face.png, with no space "
            "or special sign, and of {max_address_length} characters at most.",
            max_address_length=MAX_ADDRESS_LENGTH,
        )
        self.fault(key, cause)
        return None

    def expression(
        self, key: str, names: Collection[str], dice: bool = False, required: bool = False
    ) -> Expression | None:
        number = self.values.get(key)
        if type(number) is int:
            text = str(self.number(key, -MAX_NUMBER) or 0)
            return parse_expression(text)
        return self._parsed(key, lambda text: parse_expression(text, dice=dice), names, required)

    def condition(
        self, key: str, names: Collection[str], required: bool = False
    ) -> Condition | None:
        return self._parsed(key, parse_condition, names, required)

    def _parsed(
        self, key: str, parse: Callable[[str], Parsed], names: Collection[str], required: bool
    ) -> Parsed | None:
        text = self.get(key, str, required)
        try:
            parsed = None if text is None else parse(text.translate(_AS_TYPED))
        except BadExpression as error:
            self.fault(key, expression_fault(error))
            return None
        for name in parsed.names if parsed else ():
            self.is_known(key, name, names)
        return parsed
