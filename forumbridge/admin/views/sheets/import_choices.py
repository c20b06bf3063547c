"""The lists of an import's preview, with which the GM says how to read the file."""

from flask import abort, request

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import say
from forumbridge.game.files.columns import AnyColumn, all_columns_of, label_of
from forumbridge.game.files.headings import ColumnChoices
from forumbridge.game.files.parsing import Choices

_IGNORE = "ignore"


def column_options() -> list[tuple[str, str]]:
    rulebook = context.rulebook()
    return [(str(column), say(label_of(column, rulebook))) for column in all_columns_of(rulebook)]


def choices_sent() -> Choices:
    """An empty list stands for no choice: the file is then read as the bot would by itself."""
    tab = request.form.get("tab")
    if tab != request.form.get("tab_shown"):
        # The other lists were about the tab that the GM is leaving.
        return Choices(tab)
    meanings: dict[str, AnyColumn | None] = {str(c): c for c in all_columns_of(context.rulebook())}
    meanings[_IGNORE] = None
    try:
        columns: ColumnChoices = {
            int(position): meanings[value] for position, value in _sent("column-").items()
        }
    except (KeyError, ValueError):
        abort(400)
    rows = {label: value == "keep" for label, value in _sent("row-").items()}
    return Choices(tab, columns, rows)


def _sent(prefix: str) -> dict[str, str]:
    fields = request.form.items()
    return {k.removeprefix(prefix): value for k, value in fields if value and k.startswith(prefix)}
