"""What each column of a file is taken for: by its heading, or by the GM's choice."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from forumbridge.folding import fold, near_miss
from forumbridge.game.errors import refusal
from forumbridge.game.files.columns import AnyColumn, any_column_of, headings_of
from forumbridge.game.files.spreadsheet import shown
from forumbridge.game.files.tables import Row
from forumbridge.language import Text
from forumbridge.phrases import phrase, quoted
from rules.rulebook import Rulebook
from storage.characters import Detail

# By heading, or by position from 1. None ignores the column.
ColumnChoices = Mapping[str | int, AnyColumn | None]
_EXAMPLES = 3


@dataclass(frozen=True)
class FileColumn:
    position: int  # from 1
    heading: str
    examples: tuple[str, ...]
    column: AnyColumn | None
    is_chosen: bool = False
    fault: Text | None = None

    @property
    def title(self) -> str:
        return self.heading or str(self.position)

    @property
    def is_ignored(self) -> bool:
        return self.is_chosen and self.column is None

    @property
    def is_in_question(self) -> bool:
        """Tell whether the GM has settled this column, or has yet to."""
        return self.is_chosen or bool(self.fault or (self.examples and not self.column))

    def cell_of(self, row: Row) -> str:
        return row.cells[self.position - 1] if self.position <= len(row.cells) else ""


def file_columns(
    headings: Row, rows: list[Row], choices: ColumnChoices, rulebook: Rulebook
) -> list[FileColumn]:
    """Return the columns that have a heading or hold something."""
    examples: dict[int, list[str]] = {x: [] for x, cell in enumerate(headings.cells, 1) if cell}
    for row in rows:
        for x, cell in enumerate(row.cells, 1):
            if cell and len(found := examples.setdefault(x, [])) < _EXAMPLES:
                found.append(shown(cell))
    titles = {x: shown(cell) for x, cell in enumerate(headings.cells, 1) if cell}
    columns = [
        FileColumn(
            x, title := titles.get(x, ""), tuple(examples[x]), any_column_of(title, rulebook)
        )
        for x in sorted(examples)
    ]
    return _with_faults(_with_blank_corner(_as_chosen(columns, choices)), rulebook)


def _as_chosen(columns: list[FileColumn], choices: ColumnChoices) -> list[FileColumn]:
    by_position = {each.position: each for each in columns}
    for key, column in choices.items():
        meant = [
            each
            for each in columns
            if (each.position == key if isinstance(key, int) else fold(each.heading) == fold(key))
        ]
        if not meant:
            raise refusal("This file has no column {name}.", name=quoted(shown(str(key))))
        for each in meant:
            by_position[each.position] = replace(each, column=column, is_chosen=True)
    return list(by_position.values())


def _with_blank_corner(columns: list[FileColumn]) -> list[FileColumn]:
    """People often leave the corner of a table empty, above the names."""
    first, *others = columns
    if first.heading or first.is_chosen or any(each.column is Detail.NAME for each in others):
        return columns
    return [replace(first, column=Detail.NAME), *others]


def _with_faults(columns: list[FileColumn], rulebook: Rulebook) -> list[FileColumn]:
    taken: set[AnyColumn] = set()
    checked = []
    for each in columns:
        if each.column in taken:
            twice = phrase("This column is there twice.")
            each = replace(each, column=None, is_chosen=False, fault=twice)
        elif each.column is not None:
            taken.add(each.column)
        elif each.heading and each.examples and not each.is_chosen:
            each = replace(each, fault=_unknown(each.heading, rulebook))
        checked.append(each)
    return checked


def _unknown(heading: str, rulebook: Rulebook) -> Text:
    text = phrase("Unknown column: say what it holds, or ignore it.")
    if guess := near_miss(heading, headings_of(rulebook)):
        text += phrase("Did you mean {x}?", x=guess)
    return text
