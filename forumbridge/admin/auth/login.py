"""Logging in and out, and choosing the password from the one-time link."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import PasswordField
from wtforms.validators import InputRequired

from forumbridge.admin.auth import credentials, guard
from forumbridge.admin.auth.passwords import NewPasswordForm, require_password
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, attempt, finish

blueprint = Blueprint("login", __name__)


class LoginForm(AdminForm):
    password = PasswordField(
        lazy_gettext("Password"),
        [InputRequired()],
        render_kw={"autocomplete": "current-password", "autofocus": True},
    )


@blueprint.route("/login", methods=["GET", "POST"])
@guard.public
def index() -> ResponseReturnValue:
    onward = redirect(guard.local_path(request.args.get("next"), url_for("overview.index")), 303)
    if guard.is_logged_in():
        return onward
    # Asking makes the link anew, for a GM who has deleted the password's file.
    if path := credentials.setup_path(context.service().home):
        if guard.is_at_computer():
            return redirect(request.script_root + path, 303)
        return render_template("login/needs_link.html", is_refused="refused" in request.args)
    form = LoginForm()

    def enter() -> Response:
        require_password(form.password)
        guard.log_in()
        return onward

    return attempt(form, enter) or render_template("login/login.html", form=form)


@blueprint.post("/logout")
def logout() -> Response:
    guard.log_out()
    return finish(Done(gettext("You are logged out."), url_for(".index")))


@blueprint.route("/welcome", methods=["GET", "POST"])
@guard.public
def welcome() -> ResponseReturnValue:
    home, token = context.service().home, request.args.get("token", "").strip()
    if not credentials.is_setup_token(home, token):
        return redirect(url_for(".index", refused=request.args.get("typed")), 303)
    form = NewPasswordForm()

    def choose() -> Response:
        if credentials.use_setup_token(home, token, form.password.data or ""):
            guard.log_in()
        first_page = "overview.index" if home.config_file.exists() else "setup.index"
        return redirect(url_for(first_page), 303)

    return attempt(form, choose) or render_template("login/welcome.html", form=form)
