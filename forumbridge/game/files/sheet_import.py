"""Creating and updating sheets from a CSV file, all or nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.sheets import editing
from forumbridge.game.commands.sheets.editing import SheetEdit
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.files.parsing import SheetFile
from forumbridge.game.files.spreadsheet import read_rows
from forumbridge.game.game import Game
from forumbridge.game.names.roster import names_of
from forumbridge.game.tags.catalogue import EVERY_FIELD
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.phrases import phrase
from storage import characters
from storage.characters import Character, Detail
from storage.database import transaction
from storage.ledger import Change
from storage.origins import Origin, Source


@dataclass(frozen=True)
class ImportSummary:
    created: tuple[str, ...]
    updated: tuple[str, ...]
    unchanged: tuple[str, ...]
    changes: Mapping[str, tuple[Change, ...]]  # of each updated sheet


def import_sheets(game: Game, data: bytes, by: str) -> ImportSummary:
    """An empty cell, like a missing column, leaves the sheet's value as it is."""
    file = SheetFile(*read_rows(data))
    if not file.edits:
        raise refusal("Ce fichier n'a que des en-têtes.", "This file has nothing but headings.")
    context = CommandContext(game, Origin(game.now, by, Source.IMPORT))
    created: list[str] = []
    changes: dict[str, tuple[Change, ...]] = {}
    with transaction(game.db):
        existing = {key_of(sheet.name): sheet for sheet in characters.all_sheets(game.db)}
        newly_named: dict[int, Character] = {}
        for row, edit in _one_row_a_name(file):
            try:
                if known := existing.get(key_of(edit.name or "")):
                    sheet, made = editing.update(context, known, replace(edit, name=None))
                    changes[known.name] = tuple(made)
                    if names_of(sheet) != names_of(known):
                        newly_named[row] = sheet
                else:
                    newly_named[row] = editing.create(context, edit)
                    created.append(newly_named[row].name)
            except GameError as error:
                file.blame(row, error)
        _check_names(file, NameCheck(game.db, EVERY_FIELD), newly_named)
        editing.refuse(file.faults)
    updated = {name: made for name, made in changes.items() if made}
    unchanged = tuple(name for name in changes if name not in updated)
    return ImportSummary(tuple(created), tuple(updated), unchanged, updated)


def _check_names(file: SheetFile, check: NameCheck, newly_named: dict[int, Character]) -> None:
    """Once all is written, since a later row may free an alias that an earlier one takes."""
    for row, character in newly_named.items():
        for clash in check.clashes(character):
            file.blame(row, clash)


def _one_row_a_name(file: SheetFile) -> list[tuple[int, SheetEdit]]:
    first_rows: dict[str, int] = {}
    kept = []
    for row, edit in file.edits:
        key = key_of(edit.name or "")
        first = first_rows.setdefault(key, row)
        if key and first != row:
            text = phrase(
                "Ce nom est déjà à la ligne {row} ; accents et majuscules ne comptent pas.",
                "This name is already on row {row}; accents and capitals do not count.",
                row=str(first),
            )
            file.blame(row, GameError(text, Detail.NAME))
        else:
            kept.append((row, edit))
    return kept
