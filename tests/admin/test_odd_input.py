import pytest

from tests.support.desk import play

ODD = ["", "-1", "9" * 18, "9" * 5000, "\0%s{0}<", "[]", "é" * 600]
FORMS = [
    ("/party", "Apply", {"character_ids": 1, "amount": 1}),
    ("/sheets/1/edit", "Save", {}),
    ("/sheets/new", "Create the sheet", {"name": "Tala"}),
    ("/sheets/1/points", "Survival +1 (2 pts)", {}),
    ("/sheets/1/lend", "Grant a loan", {"amount": 1, "rate_percent": 1, "days": 1}),
    ("/sheets/1/transfer", "Transfer credits", {"amount": 1, "payee_id": 2}),
    ("/sheets/1/undo/1", "Confirm", {}),
    ("/import", "Preview", {}),
    ("/rolls", "Show", {}),
    ("/rolls/new", "Roll the die", {}),
    ("/rolls/1/correct", "See the consequences", {"reason": "slip"}),
    ("/builder/draft", "See what it would do", {"source": "[fiche Mira]"}),
    ("/public/rolls", "Show", {}),
]
# The tokens have tests of their own, and all of a sheet's numbers are one kind of field.
SKIPPED = "[name=csrf_token], [name=once], .numbers :not([name=hp], [name=for])"


@pytest.mark.parametrize(("url", "button", "valid"), FORMS, ids=[form[0] for form in FORMS])
def test_no_value_in_any_field_crashes_a_page(table, admin, url, button, valid):
    table.set("admin.public_pages", True)
    play(table, "[jet Kaël | Tir]")
    page = admin.get(url)
    names = {field["name"] for field in page.soup.select(f"main form [name]:not({SKIPPED})")}
    assert names
    for name in sorted(names):
        for value in ODD:
            assert page.submit(button, **valid | {name: value}).status in (200, 400), (name, value)
