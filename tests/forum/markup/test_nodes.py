"""A whole page is parsed whatever a member's HTML holds, and its forms are read as in a browser."""

import pytest

from forumbridge.forum.http.forms import find_form, values_in
from forumbridge.forum.markup.nodes import parse_page

OVERWORK = {
    "deep": "<div>" * 100_000,
    "formatting left open": "".join(f"<p><b id={n}></p>" for n in range(3_000)) + "<p>x" * 9_000,
    "attributes": "<p " + " ".join(f"a{n}" for n in range(100_000)) + ">",
}


@pytest.mark.parametrize("post", OVERWORK.values(), ids=OVERWORK)
def test_markup_that_would_overwork_the_parser_hides_no_later_link(post):
    root = parse_page(f'{post}<a href="/next">2</a>')
    assert root.find("a").get("href") == "/next"
    assert len(list(root.find_all())) < 20_000


def test_a_form_between_the_rows_of_a_table_keeps_its_fields_as_typed():
    root = parse_page(
        '<table><form><tr><td><input name="t" value="<b>1</b>">'
        '<textarea name="message">\n<i>é&amp;</i></textarea></td></tr></form></table>'
    )
    assert values_in(find_form(root, "message")) == (("t", "<b>1</b>"), ("message", "<i>é&</i>"))
