"""Logging in and out, and choosing the password."""

import logging
import math

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext, ngettext
from werkzeug import Response
from wtforms import PasswordField
from wtforms.validators import EqualTo, InputRequired, Length

from forumbridge.admin.web import context, credentials, guard
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, attempt, finish
from forumbridge.admin.web.guard import known_device

log = logging.getLogger(__name__)

SHORTEST, LONGEST = 10, 200


class NewPasswordForm(AdminForm):
    password = PasswordField(
        lazy_gettext("New password"),
        [InputRequired(), Length(min=SHORTEST), Length(max=LONGEST)],
        description=lazy_gettext(
            "At least %(count)d characters. A few words make a good one.", count=SHORTEST
        ),
        render_kw={"autocomplete": "new-password"},
    )
    again = PasswordField(
        lazy_gettext("The same again"),
        [InputRequired(), EqualTo("password", lazy_gettext("The two passwords differ."))],
        render_kw={"autocomplete": "new-password"},
    )


def require_password(field: PasswordField) -> None:
    """Refuse a wrong password, and any password from someone who has tried too many."""
    service, address, device = context.service(), request.remote_addr or "", known_device()
    if wait := service.throttle.admit(address, device, context.now()):
        message = ngettext(
            "Too many tries. Try again in %(num)d minute.",
            "Too many tries. Try again in %(num)d minutes.",
            math.ceil(wait.total_seconds() / 60),
        )
        raise Refusal(message, field.name)
    if not credentials.is_password(service.home, field.data or ""):
        log.warning("Wrong admin password from %r.", address[:50])
        raise Refusal(gettext("Wrong password."), field.name)
    service.throttle.forgive(address, device)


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
