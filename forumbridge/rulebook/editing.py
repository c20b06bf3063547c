"""Changing a rulebook's text, so that the GM's comments, order and layout stay as they are."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Item, Table, Whitespace

from forumbridge.phrases import phrase
from forumbridge.rulebook.faults import Fault, RulebookError
from forumbridge.rulebook.schema import BUILT_IN_NAMES, MAX_KEY_LENGTH, MOST, STORED_KEYS
from rules.dice.parsing import reads_as_dice

Path = tuple[str, ...]
Changes = Mapping[Path, object]
"""The new value at each path, such as ``("skills", "piloting", "max")``. None removes it."""
Values = dict[str, Any]

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_ODD_LAYOUT = phrase(
    "This file is laid out in a way that the form cannot change without harming it. Make this "
    "change in the file itself."
)


def key_for(name: str, taken: Collection[str]) -> str:
    """Make a key that is allowed in any section and is not ``taken``."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_LIGATURES))
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    stem = "_".join(re.findall("[a-z0-9]+", plain))
    if not stem[:1].isalpha() or reads_as_dice(stem):
        stem = f"key_{stem}"
    stem = stem[: MAX_KEY_LENGTH - 5].rstrip("_")
    refused = {*taken, *BUILT_IN_NAMES, *STORED_KEYS}
    keys = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(key for key in keys if key not in refused)


def edited(text: str, changes: Changes) -> str:
    """``text`` is a rulebook that was read. The result has yet to be checked."""
    old, new = tomllib.loads(text), tomllib.loads(text)
    for path, value in changes.items():
        _put(new, path, value)
    if new == old:
        return text
    try:
        document = tomlkit.parse(text.removesuffix("\n") + "\n")
        _rewrite([document], old, new, ())
        written = tomlkit.dumps(document).rstrip("\n") + "\n"
        if tomllib.loads(written) == new:
            return written
    except (TOMLKitError, ValueError):
        pass
    raise RulebookError([Fault("", _ODD_LAYOUT)])


def _put(values: Values, path: Path, value: object) -> None:
    key, *rest = path
    if rest:
        _put(values.setdefault(key, {}), tuple(rest), value)
        value = values[key] or None
    if value is None:
        values.pop(key, None)
    else:
        values[key] = value


def _rewrite(parts: Sequence[Container], old: Values, new: Values, path: Path) -> None:
    """``parts`` make up one table, which a file may write in several places."""
    added = {key: value for key, value in new.items() if key not in old}
    for key in (key for key in old if old[key] != new.get(key)):
        value, found = new.get(key), [(part, item) for part in parts for item in _items(part, key)]
        tables = [item.value for _, item in found if isinstance(item, Table)]
        if tables and isinstance(value, dict):
            _rewrite(tables, old[key], value, (*path, key))
        elif tables or value is None:
            _remove(parts, key)
            added |= {} if value is None else {key: value}
        elif isinstance(rows := found[0][1], Array | AoT) and isinstance(value, list):
            _rewrite_rows(rows, old[key], value, (*path, key))
        else:
            found[0][0][key] = tomlkit.value(_written(value))
    for key, value in added.items():
        _add(parts, (*path, key), value)


def _rewrite_rows(rows: Array | AoT, old: list[Any], new: list[Any], path: Path) -> None:
    notes = _take_notes(rows[-1].value) if isinstance(rows, AoT) else ""
    while len(rows) > len(new):
        del rows[len(rows) - 1]
    for place, value in enumerate(new):
        if isinstance(rows, AoT):
            if place >= len(old):
                rows.append(tomlkit.table())
            _rewrite([rows[place].value], old[place] if place < len(old) else {}, value, path)
        elif place >= len(old):
            rows.append(tomlkit.value(_written(value)))
        elif value != old[place]:
            rows[place] = tomlkit.value(_written(value))
    if notes and new:
        _last_part(rows[-1].value).body.append((None, Whitespace(notes)))


def _items(part: Container, key: str) -> list[Item]:
    return [item for name, item in part.body if name and name.key == key]


def _add(parts: Sequence[Container], path: Path, value: object) -> None:
    """Add a value where a person would.

    tomlkit would put it under the comments that head the next table.
    """
    lines = [item for key, item in parts[0].body if key and not isinstance(item, Table | AoT)]
    if isinstance(value, dict) and len(path) <= (2 if path[0] in MOST else 1):
        last = _last_part(parts[-1])
        notes = _take_notes(last)
        last.body.append((None, Whitespace(_with_heading(path, value) + notes)))
    elif lines and any(isinstance(item, Comment) for _, item in parts[0].body):
        lines[-1].trivia.trail += f"{path[-1]} = {_written(value)}\n"
    else:
        parts[0].append(path[-1], tomlkit.value(_written(value)))


def _remove(parts: Sequence[Container], key: str) -> None:
    for part in (part for part in parts if _items(part, key)):
        notes = {
            place: _take_notes(item.value).lstrip("\n")
            for place, (name, item) in enumerate(part.body)
            if name and name.key == key and isinstance(item, Table)
        }
        part.remove(key)
        for place, text in notes.items():
            part.body[place] = (None, Whitespace(text))


def _last_part(part: Container) -> Container:
    """Return the innermost table that the last line of this one belongs to."""
    item = part.body[-1][1] if part.body else None
    item = item[-1] if isinstance(item, AoT) else item
    return _last_part(item.value) if isinstance(item, Table) else part


def _take_notes(part: Container) -> str:
    """The comments that end a table are about whatever follows, and must stay above it."""
    body, notes = _last_part(part).body, ""
    while body and isinstance(body[-1][1], Comment | Whitespace):
        notes = body.pop()[1].as_string() + notes
    return notes


def _with_heading(path: Path, values: Values) -> str:
    if len(path) == 1 and path[0] in MOST:
        return "".join(_with_heading((*path, key), each) for key, each in values.items())
    lines = (f"{key} = {_written(value)}\n" for key, value in values.items())
    return f"\n[{'.'.join(path)}]\n{''.join(lines)}"


def _written(value: object) -> str:
    """Write a value as the presets do: a table on one line, and a line for each row."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_written(each)}" for key, each in value.items())
        return f"{{ {pairs} }}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {_written(row)},\n" for row in value) + "]"
    return str(tomlkit.item(value).as_string())
