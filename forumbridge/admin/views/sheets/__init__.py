"""One character's pages, and sheets in and out as a spreadsheet."""

from flask import Blueprint
from flask.typing import RouteCallable

from forumbridge.admin.views.sheets import editing, files, money, viewing
from forumbridge.config import LARGEST_ID

blueprint = Blueprint("sheets", __name__)

_SHEET = f"/sheets/<int(max={LARGEST_ID}):character_id>"
_LOAN = f"{_SHEET}/loans/<int(max={LARGEST_ID}):loan_id>"

_PAGES: dict[str, RouteCallable] = {
    f"{_SHEET}/loans": money.loans,
    f"{_SHEET}/history": viewing.history,
    f"{_SHEET}/texts": viewing.texts,
    "/export.csv": files.export,
    "/export.xlsx": files.export_workbook,
}
_FORMS: dict[str, RouteCallable] = {
    _SHEET: viewing.index,
    f"{_SHEET}/points": viewing.points,
    f"{_SHEET}/edit": editing.edit,
    f"{_SHEET}/lend": money.lend,
    f"{_SHEET}/repay": money.repay,
    f"{_SHEET}/transfer": money.transfer,
    f"{_LOAN}/extend": money.extend,
    f"{_LOAN}/write-off": money.write_off,
    f"{_SHEET}/undo/<int(max={LARGEST_ID}):command_id>": viewing.undo,
    "/sheets/new": editing.new,
    "/sheets/presentation": editing.from_presentation,
    "/import": files.import_,
}

for _rule, _page in _PAGES.items():
    blueprint.add_url_rule(_rule, view_func=_page)
for _rule, _form in _FORMS.items():
    blueprint.add_url_rule(_rule, view_func=_form, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_SHEET}/archive", view_func=editing.archive, methods=["POST"])
