"""A member's profile and character sheet, with their fields.

Nobody has seen a real bar's inputs, nor the answer to a saved character sheet: those are guesses.
"""

import json
import re

from flask import Blueprint, redirect, request
from werkzeug import Response

from forumbridge.phrases import phrase
from forumbridge.practice.members import find_account, require_member
from forumbridge.practice.pages import fragment, page, refuse
from forumbridge.practice.records import Account, FieldType, MemberField
from forumbridge.practice.visit import current_visit

routes = Blueprint("profiles", __name__)

NOT_ALLOWED = phrase("Sorry, but only moderators can edit this sheet.")
NOT_A_NUMBER = phrase("This field takes a whole number.")


@routes.get("/u<int:account_id>")
def profile(account_id: int) -> Response:
    member, account = require_member(), find_account(account_id)
    return page(
        "profile.html",
        account=account,
        fields=_fields(on_sheet=False),
        has_sheet=bool(_fields(on_sheet=True)),
        editable=_may_edit(member, account, on_sheet=False),
        post_count=sum(x.author_id == account.id for x in current_visit().board.posts.values()),
    )


@routes.post("/ajax_profile.php")
def save_field() -> Response:
    """The answer leaves the field out when the edit is not allowed."""
    visit = current_visit()
    account = visit.board.accounts.get(visit.number("user"))
    field = next((x for x in _fields(on_sheet=False) if x.id == visit.number("id")), None)
    answer = {}
    is_genuine = visit.fields.get("tid") == visit.tid
    if account and field and is_genuine and _may_edit(visit.member, account, on_sheet=False):
        values = _sent_values(field)
        if _fits(field, values):
            _save(account, field, values)
            answer[field.id] = fragment("fields.html", "shown", field, values)
        else:
            answer[field.id] = f"error : {NOT_A_NUMBER.say(visit.language)}"
    return Response(f"?({json.dumps(answer)})", content_type="text/javascript")


@routes.get("/u<int:account_id>rpgsheet")
def sheet(account_id: int) -> Response:
    member, account = require_member(), find_account(account_id)
    editable = _may_edit(member, account, on_sheet=True)
    return page("rpg_sheet.html", account=account, fields=_fields(on_sheet=True), editable=editable)


@routes.route("/rpg_sheet_edit", methods=["GET", "POST"])
def edit_sheet() -> Response:
    """A field that a save leaves out is blanked."""
    visit, member, fields = current_visit(), require_member(), _fields(on_sheet=True)
    account = find_account(visit.number("username") or visit.number("u"))
    if not _may_edit(member, account, on_sheet=True):
        refuse(NOT_ALLOWED)
    if request.method == "GET" or visit.fields.get("mode") != "valid":
        return page("rpg_sheet_edit.html", account=account, fields=fields)
    sent = {each.id: visit.fields.getlist(each.input_name) or each.blank for each in fields}
    if not all(_fits(each, sent[each.id]) for each in fields):
        refuse(NOT_A_NUMBER)
    with visit.board.changing():
        for each in fields:
            _save(account, each, sent[each.id])
    return redirect(f"/u{account.id}rpgsheet")


def _fields(on_sheet: bool) -> list[MemberField]:
    return [each for each in current_visit().board.fields.values() if each.on_sheet == on_sheet]


def _may_edit(member: Account | None, account: Account, on_sheet: bool) -> bool:
    if member is None:
        return False
    settings = current_visit().board.settings
    allowed = settings.moderators_edit_sheets if on_sheet else settings.moderators_edit_profiles
    return (
        account.id == member.id
        or member.id in settings.field_editor_ids
        or (member.moderator and allowed)
    )


def _sent_values(field: MemberField) -> list[str]:
    try:
        pairs = json.loads(current_visit().fields.get("content", ""))
        return [str(value) for name, value in pairs if name == field.input_name]
    except (ValueError, TypeError):
        return []


def _fits(field: MemberField, values: list[str]) -> bool:
    numbers = all(re.fullmatch(r"(-?[0-9]{1,9})?", value) for value in values)
    return len(values) == len(field.blank) and (numbers or field.type == FieldType.TEXT)


def _save(account: Account, field: MemberField, values: list[str]) -> None:
    board = current_visit().board
    with board.changing():
        board.set_field(account.id, field.id, *values)
        victim = board.fields.get(board.settings.saving_blanks_field or 0)
        if victim and victim.on_sheet == field.on_sheet:
            board.set_field(account.id, victim.id, *victim.blank)
