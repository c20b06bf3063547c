"""Changing the admin password."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import PasswordField
from wtforms.validators import InputRequired

from forumbridge.admin.auth import credentials, guard
from forumbridge.admin.auth.passwords import NewPasswordForm, require_password
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, attempt, finish


class ChangePasswordForm(NewPasswordForm):
    present = PasswordField(
        lazy_gettext("Present password"),
        [InputRequired()],
        render_kw={"autocomplete": "current-password"},
    )


def show() -> ResponseReturnValue:
    form = ChangePasswordForm()

    def change() -> Response:
        require_password(form.present)
        credentials.set_password(context.service().home, form.password.data or "")
        guard.log_in()
        message = gettext("The password has been changed, and every other browser logged out.")
        return finish(Done(message, url_for(".index")))

    return attempt(form, change) or render_template("settings/password.html", form=form)
