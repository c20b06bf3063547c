"""Reading an origin from a row, which ``storage.records`` now does for any record."""

from storage.origins import Origin
from storage.records import from_row
from storage.rows import Row


def origin_in(row: Row) -> Origin:
    return from_row(Origin, row)
