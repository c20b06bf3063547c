"""Coming from ``forumbridge open``, and the new password that this allows."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.auth import credentials, guard
from forumbridge.admin.auth.passwords import NewPasswordForm
from forumbridge.admin.views.service.running import campaign_fault, needs_computer
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, attempt, finish
from forumbridge.background.passes import Pass, use_pass


def arrive() -> Response:
    """A pass that is spent or too old leads to the ordinary login."""
    kind = use_pass(context.service().home, request.args.get("pass", ""))
    if kind is Pass.AT_COMPUTER:
        guard.note_at_computer()
        if campaign_fault():
            return redirect(url_for(".index"), 303)
    elif kind:
        guard.log_in()
        if kind is Pass.PRACTICE_FORUM:
            return redirect(context.campaign().config.forum.url, 303)
    return redirect(url_for("overview.index"), 303)


def new_password() -> ResponseReturnValue:
    if not guard.is_at_computer():
        return needs_computer()
    form = NewPasswordForm()

    def change() -> Response:
        credentials.set_password(context.service().home, form.password.data or "")
        guard.log_in()
        message = gettext("The password has been changed, and every other browser logged out.")
        return finish(Done(message, url_for(".index" if campaign_fault() else "overview.index")))

    return attempt(form, change) or render_template("service/password.html", form=form)
