"""From a rulebook's text to its value, with every fault of its shape.

Whether its names can be told apart in a tag is for the game to say.
"""

import re
import tomllib
from dataclasses import replace
from functools import lru_cache

from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.rulebook.faults import Fault, RulebookError
from forumbridge.rulebook.presets import DEFAULT, preset_text
from forumbridge.rulebook.schema import Sections
from forumbridge.rulebook.table import Table
from rules.rulebook import Rulebook

MAX_BYTES = 256 * 1024

# tomllib takes quadratic time on a key of thousands of parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
_TOO_DEEP = phrase("This file is nested too deeply.")


def read_with_faults(text: str) -> tuple[Rulebook | None, list[Fault]]:
    """Read a rulebook and its faults.

    With faults it is only fit for finding more, and with no TOML it is None.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        values = _toml(text)
    except RulebookError as error:
        return None, list(error.faults)
    faults: list[Fault] = []
    top = Table(values, faults)
    rulebook = Sections(top).rulebook()
    top.note_unknown_keys()
    return replace(rulebook, text=text), faults


@lru_cache(maxsize=16)
def read_rulebook(text: str) -> Rulebook:
    rulebook, faults = read_with_faults(text)
    if rulebook is None or faults:
        raise RulebookError(faults)
    return rulebook


def preset(name: str) -> Rulebook:
    return read_rulebook(preset_text(name))


@lru_cache
def default_rulebook() -> Rulebook:
    return preset(DEFAULT)


def _toml(text: str) -> dict[str, object]:
    try:
        if len(text.encode()) > MAX_BYTES:
            cause = phrase("This file is larger than 256 KB.")
        elif _DEEP_KEY.search(text):
            cause = _TOO_DEEP
        else:
            return tomllib.loads(text)
    except RecursionError:
        cause = _TOO_DEEP
    except ValueError as error:
        cause = _not_toml(text, str(error))
    raise RulebookError([Fault("", cause)])


def _not_toml(text: str, detail: str) -> Text:
    lines = text.split("\n")
    place = re.search(r"at line (\d+), column \d+\)$", detail)
    number = int(place[1]) if place else len(lines)
    if re.match("Cannot (declare|overwrite)|Duplicate", detail):
        hint = phrase("This key or section is there twice.")
    elif re.search(r"[=\[,]\s*[“”«‘’]", lines[number - 1]):
        hint = phrase('Quotes must be straight ones: ".')
    elif re.search(r"[^\S \t]", lines[number - 1]):
        hint = phrase("It holds a no-break space: type its spaces again.")
    else:
        hint = phrase("Check its quotes, commas and brackets, and those of the line before.")
    return phrase("Line {number} is not TOML.", number=str(number)) + hint


DEFAULT_RULEBOOK = default_rulebook()
