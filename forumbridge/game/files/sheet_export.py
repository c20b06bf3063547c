"""The sheets as CSV, in the form that the import reads."""

import csv
import io

from forumbridge.game.files.cells import guarded
from forumbridge.game.files.columns import COLUMNS, Column, heading_of
from forumbridge.game.text.vocabulary import KINDS
from storage import characters
from storage.characters import Character, Detail
from storage.database import Database


def _cell(character: Character, column: Column) -> str | int:
    if not isinstance(column, Detail):
        return character.sheet[column]
    if column is Detail.KIND:
        return KINDS[character.kind].fr
    if column is Detail.ARCHIVED:
        return "oui" if character.archived else "non"
    if column is Detail.ALIASES:
        return guarded(", ".join(character.aliases))
    return guarded(str(getattr(character, column) or ""))


def sheets_csv(db: Database) -> str:
    """Excel needs it saved as ``utf-8-sig`` to show the accents."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(heading_of, COLUMNS))
    for character in characters.all_sheets(db):
        writer.writerow(_cell(character, column) for column in COLUMNS)
    return output.getvalue()
