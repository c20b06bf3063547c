from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import render_template_string
from wtforms.validators import InputRequired

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, WholeNumberField, submit
from storage import progress
from tests.support.admin import admin_app

TEMPLATE = """{% extends "base.html" %}{% block content %}
{% call ui.form(form) %}{{ ui.field(form.amount) }}<button>Add</button>{% endcall %}
{% endblock %}"""


class AmountForm(AdminForm):
    amount = WholeNumberField("Amount", [InputRequired()])


@pytest.fixture
def app(table):
    """With a page that adds to a stored number, and refuses, too late, a negative total."""
    app = admin_app(table.poller, own_routes=True)

    @app.route("/add", methods=["GET", "POST"])
    def add():
        form, db = AmountForm(), context.database()

        def change():
            progress.update(db, failures=total(db) + form.amount.data)
            if total(db) < 0:
                raise Refusal("Not below zero.", "amount")
            return Done("Added.", "/add")

        return submit(form, change) or render_template_string(TEMPLATE, form=form)

    return app


def total(db):
    return progress.get(db).failures


def test_a_double_click_applies_once_and_gets_the_same_answer(admin, table):
    page = admin.get("/add")
    answers = [page.submit("Add", amount=5).texts(".notice") for _ in range(2)]
    assert answers == [["Added."], ["Added."]]
    assert total(table.db) == 5


def test_clicks_at_the_same_instant_apply_once(admin, table):
    page = admin.get("/add")
    form = {name: page.value(name) for name in ("csrf_token", "once")} | {"amount": "5"}
    name = admin.app.config["SESSION_COOKIE_NAME"]
    headers = {"Cookie": f"{name}={admin.http.get_cookie(name).value}"}

    def click(_):
        client = admin.app.test_client(use_cookies=False)
        return client.post("/add", data=form, headers=headers).location

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(click, range(6))) == {"/add"}
    assert total(table.db) == 5


def test_a_form_opened_again_or_typed_differently_applies_again(admin, table):
    page = admin.get("/add")
    page.submit("Add", amount=5).submit("Add", amount=5)
    page.submit("Add", amount="+1 000")
    assert total(table.db) == 1010


def test_a_refusal_changes_nothing_and_does_not_spend_the_token(admin, table):
    page = admin.get("/add")
    refused = page.submit("Add", amount=-3)
    assert (refused.errors, refused.value("amount")) == ({"amount": "Not below zero."}, "-3")
    assert total(table.db) == 0
    admin.get("/add").submit("Add", amount=5)
    page.submit("Add", amount=-3)
    assert total(table.db) == 2


@pytest.mark.parametrize("typed", ["dix", "1.5", '"><b>', "9" * 30])
def test_bad_input_comes_back_as_typed_with_its_cause(admin, typed):
    page = admin.get("/add").submit("Add", amount=typed)
    assert (page.errors, page.value("amount")) == ({"amount": "Enter a whole number."}, typed)
