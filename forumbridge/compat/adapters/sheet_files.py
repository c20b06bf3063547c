"""Reading a file of sheets without its layout, which the import now needs."""

from forumbridge.game.errors import GameError
from forumbridge.game.files.columns import Computed, any_column_of
from forumbridge.game.files.spreadsheet import NO_NAME_COLUMN, Row, read_spreadsheet
from storage.sheets.characters import Detail


def read_rows(data: bytes) -> tuple[Row, list[Row]]:
    found = read_spreadsheet(data)
    if Detail.NAME not in map(any_column_of, found.headings.cells):
        raise GameError(NO_NAME_COLUMN)
    return found.headings, found.rows


def is_derived(heading: str) -> bool:
    return isinstance(any_column_of(heading), Computed)
