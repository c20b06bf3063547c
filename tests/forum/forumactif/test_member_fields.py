import pytest

from forumbridge.forum.forumactif.member_fields import form_to_save, judge_save, read_fields
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.member_fields import FieldType, MemberField, Place

SITE = Site("https://board.example")


def read(markup, place=Place.PROFILE):
    return read_fields(Page(markup.encode(), "/u4"), SITE, place, 4)


def shown(element_id, label, value, inputs=""):
    editor = inputs and f'<div class="field_editable">{inputs}</div>'
    return f"""<table><tr id="{element_id}"><td>{label}</td>
        <td><div class="field_uneditable">{value}</div>{editor}</td></tr></table>"""


def test_a_field_that_a_theme_repeats_is_read_once_with_its_name():
    box = '<input name="profile_field_10_-7" maxlength="4" value="12">'
    page = read(shown("a_field_id-7", "", 12) + shown("b_field_id-7", "<b>Or</b>&nbsp;: ", 12, box))
    (field,) = page.fields.values()
    assert (field.id, field.name, field.type, field.content) == (-7, "Or", FieldType.INTEGER, "12")
    assert field.holding(9999, None, "9999") and field.holding(10_000, None, "10000") is None


def test_a_members_html_inside_one_field_is_not_taken_for_another():
    imitation = (
        '<p id="field_id8"><i class="field_editable"><input name="profile_field_10_8"></i></p>'
    )
    assert list(read(shown("field_id7", "Devise", imitation)).fields) == [7]


@pytest.mark.parametrize(
    ("drawn", "inputs", "maximum", "expected"),
    [
        ("(5/20)", [("f[]", "5"), ("f[]", "20")], 30, ["26", "30"]),
        ("(5/20)", [("f[]", "20"), ("f[]", "5")], 30, ["30", "26"]),
        ("", [("f[max]", ""), ("f[now]", "")], 30, ["30", "26"]),
        ("(5/99)", [("f[]", "5"), ("f[]", "99")], None, ["26", "99"]),
        ("(5/20)", [("f", "5")], 30, ["26"]),
        ("(5/20)", [("f", "5/20")], 30, ["26/30"]),
    ],
)
def test_a_bar_gets_what_its_inputs_ask_for(drawn, inputs, maximum, expected):
    bar = MemberField(1, "PV", FieldType.BAR, drawn, tuple(inputs)).holding(26, maximum, "")
    assert [value for _, value in bar.inputs] == expected


SHEET = """<table><form action="/rpg_sheet_edit"><input name="avatarurl" value="a.png">
    <tr><td>Vie</td><td><input name="field_1" value="3"></td></tr>
    <tr><td>Camp</td><td><select name="field_10"><option value="x" selected>X</select></td></tr>
    <input type="hidden" name="username" value="{}"><input type="hidden" name="mode" value="valid">
    </form></table>"""


def test_a_character_sheet_goes_back_whole_with_one_field_changed():
    page = read(SHEET.format(4), Place.RPG_SHEET)
    assert [(x.name, x.type) for x in page.fields.values()][:2] == [
        ("Vie", "integer"),
        ("Camp", "other"),
    ]
    sent = form_to_save(page, page.fields[1].holding(26, 30, "26/30"))
    assert dict(sent.fields) == dict(page.form.fields) | {"field_1": "26"}
    assert dict(sent.fields)["field_10"] == "x"


def test_the_form_of_another_members_sheet_is_never_used():
    assert read(SHEET.format(1), Place.RPG_SHEET).fields == {}


def test_the_boards_error_is_passed_on_as_text():
    answer = judge_save(Page(rb'?({"7":"error : <b>Trop \u00e9lev\u00e9<\/b>"})'))
    assert answer.reason.en == "The board says: “Trop élevé”"
