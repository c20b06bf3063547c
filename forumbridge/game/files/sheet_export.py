"""The sheets as CSV or as a workbook, in the form that the import reads."""

import csv
import io

from forumbridge.game.features.inventory import listed
from forumbridge.game.files.columns import Column, Held, columns_of, heading_of
from forumbridge.game.files.tables import guarded
from forumbridge.game.files.workbooks import write_workbook
from forumbridge.game.vocabulary import KINDS
from forumbridge.language import Language
from forumbridge.phrases import phrase
from rules.sheet import Sheet, Stat
from storage import characters, rulebooks
from storage.characters import Character, Detail
from storage.database import Database

_ANSWERS = {True: phrase("yes"), False: phrase("no")}
_TAB = phrase("Sheets")


def _cell(character: Character, column: Column, language: Language) -> str | int:
    if column is Held.ITEMS:
        return listed(character.sheet, language)
    if not isinstance(column, Detail):
        return _number(character.sheet, column)
    if column is Detail.KIND:
        return KINDS[character.kind].say(language)
    if column is Detail.ARCHIVED:
        return _ANSWERS[character.archived].say(language)
    if column is Detail.ALIASES:
        return ", ".join(character.aliases)
    return getattr(character, column) or ""


def _number(sheet: Sheet, stat: Stat) -> str | int:
    """In a gauge that the GM grants, a plain 0 means that the character does not have it."""
    gauge = sheet.rulebook.gauges.get(stat)
    is_spent = gauge and gauge.granted and sheet.has(stat) and not sheet[stat]
    return f"0/{sheet.maximum(stat)}" if is_spent else sheet[stat]


def _columns(db: Database) -> list[Column]:
    """A campaign that has no items or no portraits has no column for them."""
    rulebook, sheets = rulebooks.current(db), characters.all_sheets(db)
    has_items = rulebook.items or any(each.sheet.items for each in sheets)
    has_portraits = any(each.portrait_url for each in sheets)
    return [
        *columns_of(rulebook),
        *[Held.ITEMS] * bool(has_items),
        *[Detail.PORTRAIT] * has_portraits,
    ]


def _headings(db: Database, language: Language) -> list[str]:
    rulebook = rulebooks.current(db)
    return [heading_of(column, language, rulebook) for column in _columns(db)]


def _rows(db: Database, language: Language) -> list[list[str | int]]:
    sheets, columns = characters.all_sheets(db), _columns(db)
    return [[_cell(sheet, column, language) for column in columns] for sheet in sheets]


def sheets_csv(db: Database) -> str:
    """Write the sheets as CSV. Excel needs it saved as ``utf-8-sig`` to show the accents."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(guarded, _headings(db, Language.FR)))
    for row in _rows(db, Language.FR):
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row)
    return output.getvalue()


def sheets_workbook(db: Database, language: Language = Language.FR) -> bytes:
    """Write the sheets as the bytes of an .xlsx file."""
    headings = _headings(db, language)
    return write_workbook(_TAB.say(language), headings, _rows(db, language))
