"""Reads and saves the fields of a profile and of a character sheet."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain

from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.forumactif.writing import SESSION_TOKEN
from forumbridge.forum.http import session
from forumbridge.forum.http.forms import field, fill, find_form, read_form, values_in
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.member_fields import FieldPage, FieldType, MemberField, Place
from forumbridge.phrases import phrase

ADDRESSES = {Place.PROFILE: "u{}", Place.RPG_SHEET: "rpg_sheet_edit?u={}"}

_ELEMENT_ID = re.compile(r"field_id(-?[0-9]{1,9})$")
_SHEET_INPUT = re.compile(r"field_([0-9]{1,9})(?![0-9])")
_TYPES = {"9": FieldType.BAR, "10": FieldType.INTEGER, "13": FieldType.TEXT, "2": FieldType.TEXT}
_VALUE_CLASSES = ("field_uneditable", "field_editable")
_CONTROLS = ("input", "textarea", "select")
# The sheet's picture is saved with its fields, and so could be harmed like one.
_AVATAR = 0
_LONGEST_INTEGER = 12
_ERROR = re.compile(r'"error : ((?:[^"\\]|\\.){0,300})')


def read_fields(page: Page, site: Site, place: Place, account_id: int) -> FieldPage:
    read = _read_profile if place is Place.PROFILE else _read_sheet
    return read(page, site, account_id)


def form_to_save(page: FieldPage, changed: MemberField) -> Form:
    if page.place is Place.PROFILE:
        return fill(page.form, {"id": str(changed.id), "content": json.dumps(changed.inputs)})
    names, typed = {name for name, _ in changed.inputs}, iter(changed.inputs)
    sent = (next(typed) if pair[0] in names else pair for pair in page.form.fields)
    return replace(page.form, fields=tuple(sent))


def judge_save(page: Page) -> Delivery:
    if error := _ERROR.search(page.text):
        try:
            said = parse_page(json.loads(f'"{error[1]}"')).text
        except ValueError:
            said = error[1]
        reason = phrase("The board says: “{said}”", said=str(said))
        return Delivery(SendResult.REFUSED, reason)
    return session.NOT_UNDERSTOOD if page.status >= 400 else Delivery(SendResult.STORED)


def _read_profile(page: Page, site: Site, account_id: int) -> FieldPage:
    """A theme may show each field many times, and name it in only some of them."""
    fields: dict[int, MemberField] = {}
    for node in page.root.find_all():
        number = _ELEMENT_ID.search(node.get("id"))
        if number is None or any(map(_is_value, node.ancestors())):
            continue
        found = _profile_field(node, int(number[1]))
        known = fields.get(found.id, found)
        best = found if found.inputs and not known.inputs else known
        fields[found.id] = replace(best, name=known.name or found.name)
    token = SESSION_TOKEN.search(page.text)
    sent = {"user": str(account_id), "active": "1", "tid": token[1] if token else ""}
    form = Form(f"{site.root}ajax_profile.php?jsoncallback=?", tuple(sent.items()), page.charset)
    return FieldPage(Place.PROFILE, account_id, fields, form)


def _profile_field(node: Node, field_id: int) -> MemberField:
    value, editor = (node.find(class_=name) for name in _VALUE_CLASSES)
    own_name = re.compile(rf"profile_field_([0-9]+)_{field_id}(?![0-9])")
    names = (own_name.match(each.get("name")) for each in editor.find_all()) if editor else ()
    named = next(filter(None, names), None)
    return MemberField(
        field_id,
        _label(node),
        _TYPES.get(named[1], FieldType.OTHER) if named else FieldType.READ_ONLY,
        "" if value is None or value.text == "-" else value.text,
        values_in(editor) if editor and named else (),
        _max_length(list(editor.find_all("input"))) if editor else None,
        # The host's own fields have negative ids: last visit, posts, points.
        is_automatic=field_id < 0 and not named,
    )


def _read_sheet(page: Page, site: Site, account_id: int) -> FieldPage:
    root = page.root
    forms = (x for x in root.find_all("form") if x.find("input", value="valid"))
    node = next(forms, None) or find_form(root, "avatarurl")
    form = read_form(node, page, site, "submit") if node else Form("", ())
    if node is None or field(form, "username") != str(account_id):
        return FieldPage(Place.RPG_SHEET, account_id, {})
    controls: dict[int, list[Node]] = defaultdict(list)
    for each in (each for each in node.find_all() if each.name in _CONTROLS):
        if number := _SHEET_INPUT.match(each.get("name")):
            controls[int(number[1])].append(each)
    fields = {number: _sheet_field(number, each, form) for number, each in controls.items()}
    if (avatar := field(form, "avatarurl")) is not None:
        inputs = (("avatarurl", avatar),)
        fields[_AVATAR] = MemberField(_AVATAR, "Avatar", FieldType.OTHER, avatar, inputs)
    return FieldPage(Place.RPG_SHEET, account_id, fields, form)


def _sheet_field(field_id: int, controls: list[Node], form: Form) -> MemberField:
    """The form does not say of which type a field is, so its inputs must."""
    names = {each.get("name") for each in controls}
    inputs = tuple(pair for pair in form.fields if pair[0] in names)
    shown, longest = "/".join(value for _, value in inputs if value), _max_length(controls)
    kinds = {
        each.get("type").lower() or "text" if each.name == "input" else each.name
        for each in controls
    }
    if not kinds <= {"text", "number", "textarea"} or len(inputs) > 2:
        type_ = FieldType.OTHER
    elif len(inputs) == 2:
        type_ = FieldType.BAR
    elif longest is None and kinds == {"text"}:
        type_ = FieldType.INTEGER if shown.isdecimal() else FieldType.TEXT
    elif kinds == {"number"} or (longest and longest <= _LONGEST_INTEGER and "/" not in shown):
        type_ = FieldType.INTEGER
    else:
        type_ = FieldType.TEXT
    rows = (x for x in controls[0].ancestors() if x.name in ("dl", "tr", "li", "label", "div"))
    label = next(filter(None, map(_label, rows)), "")
    return MemberField(field_id, label, type_, shown, inputs, longest)


def _is_value(node: Node) -> bool:
    return any(map(node.has_class, _VALUE_CLASSES))


def _label(node: Node) -> str:
    return " ".join(" ".join(_words_around_value(node)).split()).strip(" :/*")[:100]


def _words_around_value(node: Node | str) -> list[str]:
    if isinstance(node, str):
        return [node]
    if node.name in _CONTROLS or _is_value(node):
        return []
    return list(chain.from_iterable(map(_words_around_value, node.children)))


def _max_length(controls: list[Node]) -> int | None:
    limits = (each.get("maxlength") for each in controls)
    return min((int(x) for x in limits if re.fullmatch("[0-9]{1,9}", x)), default=None)
