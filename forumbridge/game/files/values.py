"""What a cell means in its column."""

import re
from collections.abc import Mapping
from typing import TypeVar

from forumbridge.game.commands.sheets.editing import split_aliases
from forumbridge.game.errors import refusal
from forumbridge.game.files.columns import AnyColumn, Column, Held, any_column_of
from forumbridge.game.files.spreadsheet import shown
from forumbridge.game.limits import MAX_BALANCE
from forumbridge.game.tags.grammar.numbers import whole_number
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import joined, quoted
from rules.rulebook import Rulebook
from storage.sheets.characters import Detail, Kind

T = TypeVar("T")
_KINDS = {"PJ": Kind.PC, "PNJ": Kind.NPC, "PC": Kind.PC, "NPC": Kind.NPC}
_ANSWERS = {
    **{"oui": True, "non": False, "yes": True, "no": False},
    **{"vrai": True, "faux": False, "true": True, "false": False, "1": True, "0": False},
}
# How a cell formatted with decimals shows a whole number. Three zeros would be thousands.
_ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]0{1,2}$")
_UNIT = re.compile(r"(.*[0-9]) ?([^0-9]+)")
_MONEY_SIGNS = ("€", "$", "£", "¤", "cr", "cr.")
_PROFILE_LINK = re.compile(r"(?:/u|[?&]u(?:id)?=)([0-9]{1,15})\b")


def value_of(column: Column, cell: str, rulebook: Rulebook) -> object:
    """For the player's column, an account's number or else its name."""
    if column is Detail.KIND:
        return _one_of(_KINDS, cell)
    if column is Detail.ARCHIVED:
        return _one_of(_ANSWERS, cell)
    if column is Detail.ALIASES:
        return split_aliases(cell)
    if column is Detail.OWNER and (link := _PROFILE_LINK.search(cell)):
        return int(link[1])
    if column is Detail.OWNER:
        return shown(cell) if any(map(str.isalpha, cell)) else number_in(column, cell, rulebook)
    return cell if isinstance(column, Detail | Held) else number_in(column, cell, rulebook)


def number_in(column: AnyColumn, cell: str, rulebook: Rulebook) -> int:
    """A cell's format may add decimals and a unit: ``500,00 €``, ``35 PV``."""
    typed = shown(cell).removeprefix("'")
    match = _UNIT.fullmatch(typed)
    if match and (match[2].lower() in _MONEY_SIGNS or any_column_of(match[2], rulebook) == column):
        typed = match[1]
    return whole_number(_ZERO_DECIMALS.sub("", typed), MAX_BALANCE)


def _one_of(options: Mapping[str, T], cell: str) -> T:
    for spelling, value in options.items():
        if fold(spelling) == fold(shown(cell)):
            return value
    raise refusal(
        "{cell} n'est pas compris. Au choix : {options}.",
        "{cell} is not understood. Choose from: {options}.",
        cell=quoted(shown(cell)),
        options=joined(", ", list(options)[:4]),
    )
